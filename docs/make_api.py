"""Write the API reference into docs/api.md, from the docstrings of the public names.

python docs/make_api.py
"""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from numpydoc.docscrape import NumpyDocString, Parameter

import irvis
from irvis.docs import fill

PAGE = Path(__file__).with_name("api.md")
GROUPS = {
    "The outlier paper": [
        "IRVIS",
        "Explanation",
        "outlier_factor",
        "compare",
        "DetectorComparison",
    ],
    "The DTization paper": ["DTization", "compare_scalers", "ScalerComparison"],
    "For both papers": ["load_dataset", "Dataset", "PaperTable", "FriedmanTest", "InputError"],
    "Batch runs": ["load_runs", "load_verdicts"],
    "Beyond the papers": ["JointOutlierFactor", "CellOutlierFactor", "OutlierFactor", "read_table"],
}
LIST_SECTIONS = ["Parameters", "Attributes", "Returns", "Raises", "Warns"]


def reference() -> str:
    """Return the reference as Markdown: an index, and then an entry for each public name."""
    lines = []
    for group, names in GROUPS.items():
        lines += ["", f"**{group}**", ""]
        for name in names:
            summary = " ".join(parsed(getattr(irvis, name))["Summary"])
            lines.append(f"- [`{name}`](#{anchor(name)}): {summary}")

    documented_at: dict[object, str] = {}
    for group, names in GROUPS.items():
        lines += ["", f"## {group}"]
        for name in names:
            lines += entry(name, getattr(irvis, name), heading="###")
            lines += member_entries(name, documented_at)
    return "\n".join(lines).strip()


def member_entries(class_name: str, documented_at: dict[object, str]) -> Iterator[str]:
    """Yield the entries of a class's members, or links for those that an earlier class shares.

    `documented_at` maps each member that has an entry to its heading, and is added to.
    """
    links = []
    for name, member in public_members(getattr(irvis, class_name)).items():
        if member in documented_at:
            links.append(f"[`{name}`](#{anchor(documented_at[member])})")
        else:
            documented_at[member] = f"{class_name}.{name}"
            yield from entry(documented_at[member], member, heading="####")
    if links:
        yield from ["", f"`{class_name}` also has {', '.join(links)}, as described above."]


def public_members(public: object) -> dict[str, object]:
    """Return the methods and properties that irvis gives a class, but for its listed Attributes."""
    if not inspect.isclass(public):
        return {}
    listed = ", ".join(attribute.name for attribute in parsed(public)["Attributes"]).split(", ")
    members = {}
    for base in public.__mro__:
        if not base.__module__.startswith("irvis"):
            continue
        for name, member in vars(base).items():
            is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
            if is_code and not name.startswith("_") and name not in listed:
                members.setdefault(name, member)
    return members


def entry(title: str, thing: object, heading: str) -> Iterator[str]:
    """Yield the lines for one function, class, method or property."""
    docstring = parsed(thing)
    yield from ["", f"{heading} `{title}`", ""]
    is_made_by_users = not inspect.isclass(thing) or docstring["Parameters"]
    function = thing.__func__ if isinstance(thing, classmethod) else thing
    if callable(function) and is_made_by_users:
        yield from ["```text", f"{title}{plain_signature(function)}", "```", ""]
    yield from docstring["Summary"]
    if docstring["Extended Summary"]:
        yield from ["", *docstring["Extended Summary"]]
    for section in LIST_SECTIONS:
        if docstring[section]:
            yield from ["", f"**{section}**", "", *map(list_item, docstring[section])]
    if docstring["Notes"]:
        yield from ["", *docstring["Notes"]]
    yield from examples(docstring["Examples"])


def list_item(item: Parameter) -> str:
    """Return a parameter, attribute, result or error as an item of a Markdown list."""
    label = f"`{item.name}` ({item.type})" if item.name else f"*{item.type}*"
    description = "\n  ".join(item.desc)
    return f"- {label}: {description}" if description else f"- {label}"


def examples(lines: list[str]) -> Iterator[str]:
    """Yield the paragraphs of an Examples section, with the code among them fenced."""
    for paragraph in "\n".join(lines).split("\n\n"):
        if paragraph.startswith(">>>"):
            yield from ["", "```pycon", paragraph, "```"]
        elif paragraph:
            yield from ["", paragraph]


def plain_signature(function: Callable) -> str:
    """Return the arguments and their defaults in brackets, without `self` and without types."""
    arguments = [
        argument.replace(annotation=inspect.Parameter.empty)
        for argument in inspect.signature(function).parameters.values()
        if argument.name not in ("self", "cls")
    ]
    return str(inspect.Signature(arguments))


def parsed(thing: object) -> NumpyDocString:
    """Return the sections of a docstring."""
    return NumpyDocString(inspect.getdoc(thing) or "")


def anchor(title: str) -> str:
    """Return the anchor that GitHub and the book give a heading."""
    return title.lower().replace(".", "")


if __name__ == "__main__":
    fill(PAGE, "reference", reference())
