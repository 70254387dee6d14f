import json

import pytest
from reading import imports


def options(**options):
    return json.dumps({"compilerOptions": options})


def using(*names):
    return "".join(f'import "{name}";\n' for name in names)


SOURCES = {
    "type-only": (
        "m.ts",
        'import {type A} from "x"; import {type A, b} from "y"; export type {T} from "z"; import type B from "w"',
        ["pkg:w type-only", "pkg:x type-only", "pkg:y", "pkg:z type-only"],
    ),
    "a binding named type": (
        "m.ts",
        'import type from "x"; import {type} from "y"; import a, {type B} from "z"',
        ["pkg:x", "pkg:y", "pkg:z"],
    ),
    "re-exports": (
        "m.js",
        'export * from "x"; export * as n from "y"; export {a as b} from "z"; export default "no"',
        ["pkg:x", "pkg:y", "pkg:z"],
    ),
    "require": ("m.cjs", 'const a = require("x").a; other.require("no"); require(name)', ["!?", "pkg:x"]),
    "import equals": ("m.ts", 'import a = require("x"); import type b = require("y")', ["pkg:x", "pkg:y type-only"]),
    "dynamic": (
        "m.js",
        'import(`./a`); import(/* chunk */ "x"); import(`./${n}`)',
        ["!?", "a.ts dynamic", "pkg:x dynamic"],
    ),
    "import in a type": (
        "m.ts",
        'let a: import("x").A; type B = typeof import("y")',
        ["pkg:x type-only", "pkg:y type-only"],
    ),
    "strings and comments": ("m.js", '// import "x"\nconst s = `import "y"`, r = /require("z")/', []),
    "export type star": ("m.ts", "export type * from 'x'", ["pkg:x type-only"]),
    "attributes on an export": ("m.ts", "export {a} from 'x' with {type: 'json'}\nimport 'y'", ["pkg:x", "pkg:y"]),
    "typeof import as a type argument": ("m.ts", "f<typeof import('x')>()", ["pkg:x type-only"]),
    "an ampersand in an attribute": ("m.tsx", 'import "x"\nconst a = <a href="?a=1&b=2">b</a>', ["pkg:x"]),
    "jsx": ("m.tsx", "const a = <p>it's</p>\nimport('x')", ["pkg:x dynamic"]),
    "a cast in angle brackets": ("m.ts", "const a = <T>y\nimport('x')", ["pkg:x dynamic"]),
    "an error that could hide an import": ("m.ts", 'import "x"\nimport { a from', ["?", "pkg:x", "unread m.ts"]),
    "utf-16": ("m.ts", 'import "x"'.encode("utf-16"), ["pkg:x"]),
    "bytes that are not utf-8": ("m.js", b'// caf\xe9\nimport "x"', ["pkg:x"]),
    "deep nesting": ("m.js", "x = " + "[" * 5000 + "]" * 5000 + '\nimport "x"', ["pkg:x"]),
    "minified with plain imports": (
        "m.js",
        '/*! a */import{a}from"x";' + 'a("/from","import","a-import");' * 10_000 + 'require("y")',
        ["pkg:x", "pkg:y", "unread m.js"],
    ),
    "minified with a computed import": ("m.js", "a();" * 30_000 + "import(b)", ["?", "unread m.js"]),
    "a vue script": ("m.vue", '<template>import "no"</template>\n<script lang="ts">\nimport "./a"</script>', ["a.ts"]),
}

UI = {"p/ui/package.json": '{"name": "@co/ui", "main": "dist/index.js"}', "p/ui/src/index.ts": ""}
WORKSPACE = {"package.json": '{"workspaces": ["p/*"]}', **UI}
ALIAS = options(paths={"@/*": ["./src/*"]})

LAYOUTS = {
    "compiled endings": ({"m.ts": using("./b.js", "./c.mjs"), "b.ts": "", "c.mts": ""}, ["b.ts", "c.mts"]),
    "an index": (
        {"a/b/m.ts": using("..", "../../c/"), "a/index.ts": "", "c/index.js": ""},
        ["a/index.ts", "c/index.js"],
    ),
    "a folder beside a file of its name": (
        {"a/m.ts": using(".", "../a/"), "a/index.ts": "", "a.ts": ""},
        ["a/index.ts", "a/index.ts"],
    ),
    "a query": ({"m.ts": using("./a.svg?raw"), "a.svg": ""}, ["a.svg"]),
    "a file that is gone": ({"m.ts": using("./gone")}, ["!./gone", "gone"]),
    "built-ins under baseUrl": (
        {
            "m.ts": using("node:test", "fs", "db"),
            "tsconfig.json": options(baseUrl="src"),
            "src/fs.ts": "",
            "src/db.ts": "",
        },
        ["pkg:fs", "pkg:node:test", "src/db.ts"],
    ),
    "paths with no baseUrl": (
        {"w/m.ts": using("@/db", "@/gone"), "w/tsconfig.json": ALIAS, "w/src/db.ts": ""},
        ["!@/gone", "w/src/db.ts", "w/src/gone"],
    ),
    "the longest alias and its second choice": (
        {
            "m.ts": using("@/x/db"),
            "tsconfig.json": options(paths={"@/*": ["a/*"], "@/x/*": ["b/*", "c/*"]}),
            "a/x/db.ts": "",
            "c/db.ts": "",
        },
        ["c/db.ts"],
    ),
    "comments and closing commas": (
        {
            "m.ts": using("db"),
            "tsconfig.json": '{ /* c */ "include": ["src/**/*"], "compilerOptions": {"baseUrl": "src",}, }',
            "src/db.ts": "",
        },
        ["src/db.ts"],
    ),
    "extends a file": (
        {"w/m.ts": using("@/db"), "w/tsconfig.json": '{"extends": ["../base"]}', "base.json": ALIAS, "src/db.ts": ""},
        ["src/db.ts"],
    ),
    "extends a workspace": (
        {
            "m.ts": using("@/index"),
            "tsconfig.json": '{"extends": "@co/ui/base.json"}',
            "p/ui/base.json": ALIAS,
            **WORKSPACE,
        },
        ["p/ui/src/index.ts"],
    ),
    "configDir in a shared file": (
        {
            "w/m.ts": using("@/db"),
            "w/tsconfig.json": '{"extends": "../base"}',
            "base.json": options(paths={"@/*": ["${configDir}/src/*"]}),
            "w/src/db.ts": "",
        },
        ["w/src/db.ts"],
    ),
    "extends what is not installed": (
        {"m.ts": using("x"), "tsconfig.json": '{"extends": "@co/cfg/base.json"}'},
        ["pkg:x", "unread tsconfig.json"],
    ),
    "extends itself": (
        {"m.ts": using("x"), "tsconfig.json": '{"extends": "./tsconfig"}'},
        ["pkg:x", "unread tsconfig.json"],
    ),
    "a broken tsconfig": ({"m.ts": using("x"), "tsconfig.json": "{"}, ["!x", "?", "unread tsconfig.json"]),
    "workspaces as an array": (
        {"p/app/m.ts": using("@co/ui", "@co/other"), **WORKSPACE},
        ["p/ui/src/index.ts", "pkg:@co/other"],
    ),
    "workspaces as an object": (
        {"m.ts": using("@co/ui"), "package.json": '{"workspaces": {"packages": ["./p/*"]}}', **UI},
        ["p/ui/src/index.ts"],
    ),
    "pnpm workspaces": (
        {"m.ts": using("@co/ui"), "pnpm-workspace.yaml": "packages: ['p/**']", **UI},
        ["p/ui/src/index.ts"],
    ),
    "a workspace taken out": (
        {"m.ts": using("@co/ui"), "package.json": '{"workspaces": ["p/*", "!p/ui"]}', **UI},
        ["pkg:@co/ui"],
    ),
    "exports": (
        {
            "m.ts": using("@co/ui/x/b"),
            **WORKSPACE,
            "p/ui/package.json": '{"name": "@co/ui", "exports": {"./x/*": {"import": "./parts/*.js"}}}',
            "p/ui/parts/b.ts": "",
        },
        ["p/ui/parts/b.ts"],
    ),
    "imports": (
        {
            "m.js": using("#lib/a.js", "#dep"),
            "package.json": '{"imports": {"#lib/*": "./src/*", "#dep": "x"}}',
            "src/a.js": "",
        },
        ["pkg:x", "src/a.js"],
    ),
}


@pytest.mark.parametrize("situation", SOURCES)
def test_statement(repo, situation):
    path, source, expected = SOURCES[situation]
    assert imports(repo, {path: source, "a.ts": ""}) == expected


@pytest.mark.parametrize("situation", LAYOUTS)
def test_layout(repo, situation):
    files, expected = LAYOUTS[situation]
    assert imports(repo, files) == expected


@pytest.mark.parametrize(
    ("module", "files", "verdict"),
    [
        ("@data/c", {}, "undetermined"),
        ("@data/c.js", {}, "undetermined"),
        ("@data/pool", {"src/db/pool/index.ts": ""}, "undetermined"),
        ("@data/c", {"src/c.ts": ""}, "undetermined"),
        ("@db/c", {"package.json": '{"dependencies": {"db": "1"}}'}, "undetermined"),
        ("@data/other", {}, "permitted"),
        ("@data/view", {"src/ui/view.ts": ""}, "permitted"),
        ("@data/c", {"package.json": '{"dependencies": {"@data/c": "1"}}'}, "permitted"),
        ("@data/c", {"other/package.json": '{"dependencies": {"@data/cli": "1"}}'}, "permitted"),
        ("@data/c", {"package.json": '{"dependencies": {"data": "1"}}'}, "permitted"),
        ("@data/c", {"yarn.lock": '"@data/c@^1":\n  version "1"'}, "permitted"),
        ("@banned/c", {}, "forbidden"),
    ],
)
def test_an_undeclared_scoped_name_is_a_gap_if_it_may_be_a_script(repo, module, files, verdict):
    repo.policy("- {id: r, forbid: import, target: [src/db/, 'pkg:@banned/c']}")
    repo.write({"package.json": "{}", "src/db/c.ts": "", "src/a.ts": using(module)} | files)
    assert repo.load().check().verdict == verdict


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({}, "libs/b/main.ts"),
        ({"tsconfig.json": '{"files": []}'}, "libs/b/main.ts"),
        ({"libs/tsconfig.base.json": options(strict=True)}, "libs/b/main.ts"),
        ({"libs/a/tsconfig.json": "{}"}, "pkg:@o/b"),
    ],
)
def test_a_base_tsconfig_applies_where_no_tsconfig_is_nearer(repo, files, target):
    base = {"tsconfig.base.json": options(paths={"@o/b": ["libs/b/main.ts"]}), "libs/b/main.ts": ""}
    assert imports(repo, {"libs/a/a.ts": using("@o/b")} | base | files) == [target]
