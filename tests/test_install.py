"""What is declared agrees with what is imported, pinned and given to conda."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = {r.name: r for r in map(Requirement, PROJECT["dependencies"])}
OPTIONAL = {Requirement(line).name for line in PROJECT["optional-dependencies"]["dask"]}
# Needed without an import: as the kernel, as a command, by the book's settings, or by pandas.
NOT_IMPORTED = {"ipykernel", "jupyterlab", "myst-nb", "nbconvert", "sphinx-book-theme", "tabulate"}


def imported(file):
    """Yield the top-level name of each module that a file imports."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_declared_packages_are_the_imported_ones():
    files = [*ROOT.glob("irvis/**/*.py"), *ROOT.glob("notebooks/*.py")]
    modules = {module for file in files for module in imported(file)}
    modules -= {"irvis", *sys.stdlib_module_names}
    owners = packages_distributions()
    packages = {canonicalize_name(owners.get(module, [module])[0]) for module in modules}
    assert packages - OPTIONAL == DECLARED.keys() - NOT_IMPORTED


def test_each_package_has_a_lower_bound_and_pins_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    for name, requirement in DECLARED.items():
        assert ">=" in {bound.operator for bound in requirement.specifier}, name
        versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        assert versions, name
        assert all(version in requirement.specifier for version in versions), name


def test_conda_gets_the_same_bounds():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    python, *packages, pip, rest = listed
    assert python.startswith("python" + PROJECT["requires-python"])
    assert pip == "pip"
    assert rest == {"pip": ["-e ."]}
    for line in packages:
        requirement = Requirement(line.replace("matplotlib-base", "matplotlib"))
        assert requirement == DECLARED[requirement.name]
