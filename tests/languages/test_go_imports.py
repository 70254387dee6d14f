import random

import pytest
from reading import imports, matches, rule

from repolaw.languages import trees
from repolaw.languages.go import scanner as go
from repolaw.languages.statements import Scan


def using(*names):
    return "package m\n" + "".join(f'import "{name}"\n' for name in names)


MODULE = {"go.mod": "module x.io/app // ours\n", "db/db.go": "package db"}
TWO = {"a/go.mod": "module x.io/a", "b/go.mod": "module y.io/b", "b/lib/l.go": "package lib"}

LAYOUTS = {
    "our own package": ({"m.go": using("x.io/app/db", "fmt"), **MODULE}, ["db/", "pkg:fmt"]),
    "the root package": ({"cmd/m.go": using("x.io/app"), "app.go": "package app", **MODULE}, ["./"]),
    "a name that only starts as ours": ({"m.go": using("x.io/app-utils"), **MODULE}, ["pkg:x.io/app-utils"]),
    "a package that is gone": ({"m.go": using("x.io/app/gone"), **MODULE}, ["!x.io/app/gone", "gone/"]),
    "a build tag": ({"m.go": "//go:build integration\n\n" + using("x.io/app/db"), **MODULE}, ["db/"]),
    "go.work on one line": ({"a/m.go": using("y.io/b/lib"), "go.work": "use (./a ./b)", **TWO}, ["b/lib/"]),
    "go.work in a block": (
        {"a/m.go": using("y.io/b/lib"), "go.work": "use (\n\t./a\n\t./b // b\n)", **TWO},
        ["b/lib/"],
    ),
    "replace by a folder": (
        {"a/m.go": using("z.io/c/lib"), **TWO, "a/go.mod": "module x.io/a\nreplace (\n z.io/c v1.0.0 => ../b\n)"},
        ["b/lib/"],
    ),
    "replace by a module": (
        {"m.go": using("z.io/c"), "go.mod": "module x.io/a\nreplace z.io/c => z.io/d v1.0.0"},
        ["pkg:z.io/c"],
    ),
    "a nested module": (
        {
            "m.go": using("x.io/app/sdk/v2/k"),
            "sdk/go.mod": "module x.io/app/sdk/v2",
            "sdk/k/k.go": "package k",
            **MODULE,
        },
        ["sdk/k/"],
    ),
    "a required module below our name": (
        {"m.go": using("x.io/app/api/v1"), "go.mod": "module x.io/app\nrequire x.io/app/api v1.0.0"},
        ["pkg:x.io/app/api/v1"],
    ),
    "a module with no dot": (
        {"m.go": using("app/db", "net/http"), **MODULE, "go.mod": 'module "app"'},
        ["db/", "pkg:net/http"],
    ),
    "no go.mod": ({"m.go": using("x.io/app/db")}, ["pkg:x.io/app/db", "unread go.mod"]),
    "syntax that the grammar lacks": ({"m.go": using("fmt") + "var x = new(1+2)", **MODULE}, ["pkg:fmt"]),
    "an open block": ({"m.go": 'package m\nimport (\n"fmt"\nfunc f() {}', **MODULE}, ["?", "pkg:fmt", "unread m.go"]),
}


@pytest.mark.parametrize("situation", LAYOUTS)
def test_layout(repo, situation):
    files, expected = LAYOUTS[situation]
    assert imports(repo, files) == expected


def test_go_uber_org_is_not_the_standard_library(repo):
    repo.policy(rule("not imports.standard(file, target)", "  message: ${target}", "import"))
    repo.write({"m.go": using("go/ast", "go.uber.org/zap"), **MODULE})
    assert [(match.message, match.line) for match in matches(repo.load().check())] == [("pkg:go.uber.org/zap", 3)]


def test_a_package_is_in_the_groups_of_its_files_but_not_of_its_tests(repo):
    repo.policy(
        rule("layer(target, L)", "  message: ${L}", "import"),
        "groups: {layer: {a: [db.go], b: [sql.go], c: ['*_test.go']}}",
    )
    repo.write({"m.go": using("x.io/app/db"), "db/sql.go": "package db", "db/db_test.go": "package db", **MODULE})
    assert sorted(match.message for match in matches(repo.load().check())) == ["a", "b"]


def test_the_header_scanner_agrees_with_the_syntax_tree():
    pick = random.Random(1).choice

    def spec():
        return pick(["", "_ ", ". ", "é ", "z", '/* "no" */ ']) + pick(['"fmt"', "`a.io/b`", '"a.io/c-d/v2"'])

    def end():
        return pick(["\n", ";", "\r\n\n", ' // import "no" )\n', '\n/*\nimport "no"\n*/\n'])

    def declaration():
        block = "".join(spec() + end() for _ in range(pick(range(4))))
        return "import " + pick([spec(), f"({block})", f"(\n{block}{spec()})"]) + end()

    for _ in range(300):
        text = pick(["", "// package no\n", "/* a */"]) + "package m" + end()
        text += "".join(declaration() for _ in range(pick(range(4)))) + pick(["", 'var s = `\nimport "no"`\n'])
        expected = []
        for node in trees.parse(text, "go").find_all(kind="import_spec"):
            path = node.field("path")
            expected.append((path.text()[1:-1], trees.line_of(path), 0, ["*"] if node.find(kind="dot") else ()))
        assert go.scan(text.encode()) == Scan(expected), text
