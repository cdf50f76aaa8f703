"""`python -m irvis`."""

from irvis.cli import program

raise SystemExit(program())
