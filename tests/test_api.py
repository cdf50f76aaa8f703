"""The public names: their docstrings, the reference made from them, and the version."""

import inspect
import re

import make_api
import make_imports
import pytest
import yaml

import irvis
from irvis.cli import main
from irvis.paths import ROOT

NAMES = {name: getattr(irvis, name) for name in irvis.__all__}
MEMBERS = {
    f"{class_name}.{name}": getattr(public, name)
    for class_name, public in NAMES.items()
    for name in make_api.public_members(public)
}
PUBLIC = NAMES | MEMBERS
FUNCTIONS = {
    name: thing
    for name, thing in PUBLIC.items()
    if inspect.isfunction(thing) or inspect.ismethod(thing)
}
MADE_BY_USERS = ["IRVIS", "DTization", "OutlierFactor", "JointOutlierFactor", "CellOutlierFactor"]


def test_the_reference_holds_every_public_name_and_is_up_to_date():
    assert sorted(name for names in make_api.GROUPS.values() for name in names) == sorted(NAMES)
    page = make_api.PAGE.read_text("utf-8")
    assert f"-->\n{make_api.reference()}\n<!--" in page, "run python docs/make_api.py"


def test_every_name_that_a_notebook_imports_is_in_the_manual():
    page = make_imports.PAGE.read_text("utf-8")
    assert "- `settings_of`: Return, for a caption," in page
    assert f"-->\n{make_imports.reference()}\n<!--" in page, "run python docs/make_imports.py"


@pytest.mark.parametrize("name", [*FUNCTIONS, *MADE_BY_USERS])
def test_a_docstring_describes_each_argument(name):
    documented = []
    for parameter in make_api.parsed(PUBLIC[name])["Parameters"]:
        assert parameter.desc, parameter.name
        documented += [each.strip("*\\ ") for each in parameter.name.split(",")]
    arguments = set(inspect.signature(PUBLIC[name]).parameters) - {"self"}
    assert set(documented) == arguments


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_says_what_comes_out(name):
    function = FUNCTIONS[name]
    returns_nothing = inspect.signature(function).return_annotation is None
    assert returns_nothing or make_api.parsed(function)["Returns"]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_has_an_example(name):
    assert any(line.startswith(">>>") for line in make_api.parsed(PUBLIC[name])["Examples"])


def test_the_version_is_the_same_everywhere(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.split() == ["irvis", irvis.__version__]
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert citation["version"] == irvis.__version__
    releases = re.findall(r"^## (\d\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
    assert releases[0] == irvis.__version__
