"""Imports point one way, and the package keeps its shape."""

import ast
import graphlib
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "streamseg"
# A package may import those after it. The top-level modules come last of all.
ORDER = "cli api experiments views results engine log metrics learners stimuli corpus jit".split()  # noqa: SIM905
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path.parent != PACKAGE or not path.name.startswith("__")
}


def imports(module):
    """The package's modules that it imports, inside functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in (n.removeprefix("streamseg.") for n in names if n.startswith("streamseg.")):
            yield from {name if name in MODULES else name.rpartition(".")[0]} & MODULES.keys()


def rank(module):
    top = module.partition(".")[0]
    return ORDER.index(top) if top in ORDER else len(ORDER)


def test_a_module_imports_only_from_its_own_package_and_those_below():
    assert [(m, other) for m in MODULES for other in imports(m) if rank(other) < rank(m)] == []


def test_there_is_no_cycle():
    order = graphlib.TopologicalSorter({module: set(imports(module)) for module in MODULES})
    assert set(order.static_order()) == set(MODULES)


def test_no_package_is_left_out_of_the_order():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(ORDER)


def test_one_module_imports_numbas_private_parts_and_none_llvmlites():
    def importers(library):
        pattern = re.compile(rf"^\s*(from|import) {library}\b", re.MULTILINE)
        return {name for name, path in MODULES.items() if pattern.search(path.read_text("utf-8"))}

    assert importers(r"numba\.\w+") == {"jit.compiler"}
    assert importers("numba") == {"jit.compiler", "jit.arguments"}
    assert {name.partition(".")[0] for name in importers("llvmlite")} == {"jit"}
    assert not importers(r"llvmlite\.binding\.\w+")  # its public names are all in `binding`
