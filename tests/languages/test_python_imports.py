import ast
import random
import sysconfig
import warnings
from pathlib import Path

import pytest
from reading import imports

from repolaw.languages.python import scanner as python_scan
from repolaw.languages.statements import DYNAMIC

PACKAGE = dict.fromkeys(["p/__init__.py", "p/a.py", "p/b.py", "p/sub/__init__.py", "p/sub/x.py"], "")

SOURCES = {
    "a module": ("import p.a as z, os.path", ["p/a.py", "pkg:os.path"]),
    "modules and names from a package": ("from p import a, name", ["p/__init__.py", "p/a.py"]),
    "a star": ("from p.sub import *", ["p/sub/__init__.py"]),
    "brackets with comments": ("from p import (  # (why)\n    a,  # b\n)", ["p/a.py"]),
    "continued lines": ("from \\\n  p \\\n  import a, \\\n  b", ["p/a.py", "p/b.py"]),
    "after a semicolon or a colon": ("x = 1; import p.a\nif x: from p import b", ["p/a.py", "p/b.py"]),
    "no spaces": ("from.import a\nfrom.b import(c)", ["p/a.py", "p/b.py"]),
    "strings and comments": ('"""\nimport p.a\n"""\n# import p.a\nx = "import p.a"; reimport = important = 1', []),
    "windows line breaks": (b"import p.a\r\nimport p.b\r\n", ["p/a.py", "p/b.py"]),
    "a module of ours that is gone": ("from p.gone import f", ["!p.gone", "p/gone.py"]),
    "above the root": ("from .... import x", ["!....x"]),
    "type-only through an alias": (
        "import typing as t\nif t.TYPE_CHECKING: import p.a",
        ["p/a.py type-only", "pkg:typing"],
    ),
    "the else of TYPE_CHECKING": (
        "if TYPE_CHECKING:\n    import p.a\n# note\n    import q\nelse:\n    import p.b",
        ["p/a.py type-only", "p/b.py", "pkg:q type-only"],
    ),
    "not TYPE_CHECKING": (
        "if not TYPE_CHECKING:\n    import p.a\nif TYPE_CHECKING or x:\n    import p.b",
        ["p/a.py", "p/b.py"],
    ),
    "TYPE_CHECKING as the last operand": ("if x and TYPE_CHECKING:\n    import p.a", ["p/a.py type-only"]),
    "TYPE_CHECKING after an or": ("if x or y and TYPE_CHECKING:\n    import p.a", ["p/a.py"]),
    "import_module": ('importlib.import_module("p.a")\n__import__("p.b")', ["p/a.py dynamic", "p/b.py dynamic"]),
    "a relative import_module": (
        'import_module(".a", __package__)\nimport_module(".x", package="p.sub")',
        ["p/a.py dynamic", "p/sub/x.py dynamic"],
    ),
    "import_module of a package by its dots alone": (
        'import_module(".", "p.sub")\nimport_module("..", "p.sub")',
        ["p/__init__.py dynamic", "p/sub/__init__.py dynamic"],
    ),
    "a computed name": ('import_module("p." + name)', ["!?"]),
    "latin-1 with a coding line": (b"# coding: latin-1\nimport caf\xe9\n", ["pkg:café"]),
    "utf-16": ("import p.a\n".encode("utf-16"), ["p/a.py"]),
    "newer syntax": (
        "class A[T = int]: ...\nlazy import p.a\nlazy from p import b\ntype X[T] = t'{T}'",
        ["p/a.py", "p/b.py"],
    ),
    "nested f-string quotes": ('x = f"{d["import"]} {d["#"]}"\nimport p.a', ["p/a.py"]),
    "an error that hides nothing": ("import p.a\ndef f(:\n", ["p/a.py", "unread p/m.py"]),
    "an error that could hide an import": ("import p.a\nfrom p import (b\n", ["?", "p/a.py", "unread p/m.py"]),
    "deep nesting": ("x = " + "(" * 50_000 + ")" * 50_000 + "\nimport p.a", ["p/a.py"]),
}

LAYOUTS = {
    "a folder with no __init__": ({"p/ns/h.py": "import p.a"}, ["p/a.py"]),
    "a module in such a folder": ({"m.py": "from p.ns import h", "p/ns/h.py": ""}, ["p/ns/h.py"]),
    "a namespace over two roots": (
        {"a/src/org/x.py": "import org.y, org.z", "b/src/org/y.py": ""},
        ["b/src/org/y.py", "pkg:org.z"],
    ),
    "a src layout": ({"tests/test_db.py": "import app.db", "src/app/db.py": ""}, ["src/app/db.py"]),
    "relative from a package": (
        {"p/new/__init__.py": "from . import x\nfrom .. import a", "p/new/x.py": ""},
        ["p/a.py", "p/new/x.py"],
    ),
    "three dots": ({"p/c/d/m.py": "from ...a import f"}, ["p/a.py"]),
    "a script and its neighbour": ({"tools/run.py": "import common", "tools/common.py": ""}, ["tools/common.py"]),
    "no implicit relative import": ({"p/m.py": "import a"}, ["pkg:a"]),
    "a module named as a standard one": ({"p/m.py": "import json", "p/json.py": ""}, ["pkg:json"]),
    "a script named as its library": ({"redis.py": "import redis"}, ["pkg:redis"]),
    "the nearest project first": (
        {"two/t.py": "import app", "two/pyproject.toml": "", "two/app/__init__.py": "", "one/app/__init__.py": ""},
        ["two/app/__init__.py"],
    ),
    "a stub alone": ({"m.py": "import p.fast", "p/fast.pyi": ""}, ["p/fast.pyi"]),
}


@pytest.mark.parametrize("situation", SOURCES)
def test_statement(repo, situation):
    source, expected = SOURCES[situation]
    assert imports(repo.write(PACKAGE), {"p/m.py": source}) == expected


@pytest.mark.parametrize("situation", LAYOUTS)
def test_layout(repo, situation):
    files, expected = LAYOUTS[situation]
    assert imports(repo.write(PACKAGE), files) == expected


def standard_library():
    return sorted(
        path for path in Path(sysconfig.get_path("stdlib")).rglob("*.py") if "site-packages" not in path.parts
    )


def both_readings(data):
    """The imports by the scanner and by `ast`, or None if this is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
    except (SyntaxError, ValueError):
        return None
    expected = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            expected += [(alias.name, node.lineno, []) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            expected.append(("." * node.level + (node.module or ""), node.lineno, [each.name for each in node.names]))
    scan = python_scan.scan(data)
    found = [(module, line, list(names)) for module, line, flags, names in scan.statements if not flags & DYNAMIC]
    return (sorted(found), scan.fault), (sorted(expected), "")


def test_the_scanner_agrees_with_ast_on_the_standard_library():
    readings = {path: both_readings(path.read_bytes()) for path in random.Random(1).sample(standard_library(), 60)}
    assert sum(map(bool, readings.values())) > 50
    assert {path: pair for path, pair in readings.items() if pair and pair[0] != pair[1]} == {}
