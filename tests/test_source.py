"""What holds for all the source, so that a stranger can read it."""

import ast
import graphlib
import re
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
RELEASED_MIGRATIONS = re.compile(r"v000[1-4]_")
FILES = sorted(
    file
    for package in ("bot", "cogs")
    for file in (ROOT / package).rglob("*.py")
    if not RELEASED_MIGRATIONS.match(file.name)
)


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside a function or under TYPE_CHECKING count too."""
    graph = grimp.build_graph("bot", "cogs", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # It raises CycleError, which names the circle.
    assert order.index("bot.tables.table") < order.index("bot.modes") < order.index("bot.tables.store")


def test_no_module_of_ours_is_imported_by_its_name_as_text():
    """That would hide it from the test above. Only the `dicejack` command does so, to start quickly."""
    hiding = [
        file
        for file in FILES
        if "cli" not in file.parts and re.search(r"import_module\(f?.bot\b", file.read_text("utf-8"))
    ]
    assert len(FILES) > 200 and hiding == []


def test_a_functions_docstring_opens_with_what_it_does():
    """Its first line is a whole sentence, which begins with a verb such as "Returns"."""
    not_verbs = {"As", "Its", "This", "Thus", "Unless", "Always", "Perhaps", "Others", "Seconds", "Was"}
    fragments = []
    for file in FILES:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and (text := ast.get_docstring(node)):
                opening = re.fullmatch(r"([A-Z][a-z-]*s),? .*[.:]\"?", text.splitlines()[0])
                if not opening or opening[1] in not_verbs:
                    fragments.append(f"{file.relative_to(ROOT)}: {node.name}: {text.splitlines()[0]}")
    assert fragments == []
