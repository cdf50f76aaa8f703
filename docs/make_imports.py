"""Write into docs/notebooks.md what the notebooks use of irvis beyond its public names.

python docs/make_imports.py
"""

import ast
import inspect
import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from irvis.docs import fill
from irvis.study import contents

PAGE = Path(__file__).with_name("notebooks.md")


def reference() -> str:
    """Return Markdown with a paragraph for each module, and a line for each name that is used."""
    names_by_module = defaultdict(set)
    for script in contents.scripts():
        for module, name in used_names(script):
            names_by_module[module].add(name)
    lines = []
    for module, names in sorted(names_by_module.items()):
        lines += ["", f"**`{module}`**", ""]
        lines += [f"- `{name}`: {summary(module, name)}" for name in sorted(names)]
    return "\n".join(lines).strip()


def used_names(script: Path) -> Iterator[tuple[str, str]]:
    """Yield (module, name) for each name that a script imports, or reaches through a module."""
    nodes = list(ast.walk(ast.parse(script.read_text("utf-8"))))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    for statement in imports:
        if not statement.module.startswith("irvis."):
            continue
        for alias in statement.names:
            path = f"{statement.module}.{alias.name}"
            if isinstance(pkgutil.resolve_name(path), ModuleType):
                local_name = alias.asname or alias.name
                reached = [
                    each.attr for each in attributes if ast.unparse(each.value) == local_name
                ]
                yield from ((path, name) for name in reached)
            else:
                yield statement.module, alias.name


def summary(module: str, name: str) -> str:
    """Return the first line of a docstring or, for a constant, the comment `#:` above it."""
    thing = pkgutil.resolve_name(f"{module}.{name}")
    if inspect.isroutine(thing) or inspect.isclass(thing):
        return inspect.getdoc(thing).partition("\n")[0]
    source = inspect.getsource(pkgutil.resolve_name(module))
    comment = re.search(rf"((?:^#:.*\n)+){name}\b", source, re.MULTILINE)
    if not comment:
        raise SystemExit(f"A notebook uses {module}.{name}, so it needs a comment `#:` above it.")
    return " ".join(comment[1].replace("#:", "").split())


if __name__ == "__main__":
    fill(PAGE, "imports", reference())
