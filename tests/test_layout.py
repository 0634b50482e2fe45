"""The rules of the code's layout that ruff and import-linter do not hold."""

import ast
from collections import Counter

from tests.support import ROOT

PACKAGES = ("editor", "fire", "resources", "streaming", "world")
SOURCE_SUFFIXES = {".py", ".gd", ".vert", ".frag", ".glsl", ".gdshader", ".gdshaderinc"}
SOURCES = [path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.suffix in SOURCE_SUFFIXES]


def test_no_folder_has_more_than_fifteen_source_files():
    counts = Counter(path.parent for path in SOURCES if path.name != "__init__.py")
    assert {folder: count for folder, count in counts.items() if count > 15} == {}


def test_no_class_name_occurs_twice():
    modules = (ast.parse(path.read_bytes()) for path in SOURCES if path.suffix == ".py")
    nodes = (node for module in modules for node in ast.walk(module))
    counts = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []
