import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "woakelm"
# Each may import only from itself and from those before it.
LAYERS = [
    *("arrays", "errors", "capacity", "progress", "serving", "shield", "workers"),
    *("data", "models", "optimizers", "tuning", "evaluation", "comparison", "voting"),
    *("workflows", "plots", "export", "cli"),
]
MODULES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or not path.name.startswith("__")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def loaded_by(code):
    listing = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"])
    return set(listing.decode().split())


def test_imports_run_one_way():
    def layer(name):
        return LAYERS.index(name.removesuffix(".py"))

    backwards = [
        (path, name)
        for path in MODULES
        for name in imports(path)
        if name.startswith("woakelm.")
        and layer(name.split(".")[1]) > layer(path.relative_to(PACKAGE).parts[0])
    ]
    assert backwards == []


@pytest.mark.parametrize("package", ["streamlit", "pages"])
def test_the_package_knows_nothing_of_the_dashboard(package):
    assert [path for path in MODULES if any(name.split(".")[0] == package for name in imports(path))] == []


def test_help_imports_nothing_heavy():
    assert not loaded_by("import woakelm.cli.main") & {"numpy", "pandas", "scipy", "sklearn", "streamlit"}
