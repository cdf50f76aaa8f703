"""Facts about the DTization paper's data sets."""

from irvis.study.datasets import REGISTRY

# In the paper's tables, "credit-card" is the whole file and not our sample of it.
TITLES = {name: entry.title for name, entry in REGISTRY.items()} | {"credit-card": "Credit card"}
FRAUDS = 492  # in the whole credit-card file, as its makers state
