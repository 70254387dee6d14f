"""`init`'s translations of other tools' settings."""

import json
import re

import pytest
from adoption.starting import APP, A, B, C, breaches, started


def contract(text):
    lines = text.replace("; ", "\n").replace(", ", "\n  ")
    options = "[importlinter]\nroot_package = app\ninclude_external_packages = True"
    return {".importlinter": f"{options}\n[importlinter:contract:1]\nname = One\n{lines}"}


LAYERS = "type = layers; containers = app; layers = "
FORBIDDEN = "type = forbidden; source_modules = app.a; forbidden_modules = app.b"
THROUGH_GLUE = {A: "import app.glue", "app/glue.py": "import app.b"}


@pytest.mark.parametrize(
    ("text", "files", "found"),
    [
        (LAYERS + "a, b", THROUGH_GLUE, []),
        (LAYERS + "b, a", THROUGH_GLUE, [A]),
        (LAYERS + "c, a | b", THROUGH_GLUE, [A]),
        (LAYERS + "c, a : b", THROUGH_GLUE, []),
        (LAYERS + "(gone), b, a; ignore_imports = app.glue -> app.b", THROUGH_GLUE, []),
        ("type = independence; modules = app.a, app.b", THROUGH_GLUE, [A]),
        (FORBIDDEN, THROUGH_GLUE, [A]),
        (FORBIDDEN, {A: "import_module('app.b')\nimport_module(name)"}, []),
        (LAYERS + "a, b; exhaustive = true; exhaustive_ignores = glue", {}, [C]),
        (FORBIDDEN + "; allow_indirect_imports = True", THROUGH_GLUE, []),
        (FORBIDDEN + "; allow_indirect_imports = True", {A: "import app.b"}, [A]),
        (FORBIDDEN + "; ignore_imports = app.* -> app.b", {A: "import app.b"}, []),
        (FORBIDDEN + ", requests", {A: "import requests.auth"}, [A]),
        (FORBIDDEN.replace("app.a", "app.*"), {B: "import app.b.x", "app/b/x.py": "", C: "import app.b"}, [C]),
        (
            "type = protected; protected_modules = app.b; allowed_importers = app.a",
            dict.fromkeys((A, C), "import app.b"),
            [C],
        ),
        ("type = protected; protected_modules = app.b; allowed_importers = app.a", {"tests/b.py": "import app.b"}, []),
    ],
)
def test_import_linter(bare, text, files, found):
    assert "Not translated" not in started(bare, APP | contract(text) | files)
    assert breaches(bare) == found


INTERFACE = 'interfaces = [{expose = ["door"], from = ["app.b"]}]'
ENABLED = "linters: {enable: [depguard]}\n"


def tach(a, top="", b=""):
    return {"tach.toml": f'{top}\n[[modules]]\npath = "app.a"\n{a}\n[[modules]]\npath = "app.b"\n{b}'}


@pytest.mark.parametrize(
    ("settings", "code", "found"),
    [
        (tach("depends_on = []"), "import app.b", [A]),
        (tach("depends_on = []", b="depends_on = []"), "import app.b", [A]),
        (tach("depends_on = []"), "import app.c", []),
        (tach('depends_on = [{path = "app.b"}]'), "import app.b", []),
        (tach(""), "import app.b", []),
        (tach('cannot_depend_on = ["app.b"]'), "import app.b", [A]),
        (tach("depends_on = []", b="utility = true"), "import app.b", []),
        (tach("depends_on = []"), "import app.b  # tach-ignore", []),
        (tach("depends_on = []"), "# tach-ignore\nimport app.b", []),
        (tach("depends_on = []"), "if TYPE_CHECKING:\n  import app.b", []),
        (tach("depends_on = []", "ignore_type_checking_imports = false"), "if TYPE_CHECKING:\n  import app.b", [A]),
        (tach("depends_on = []", 'exclude = ["**/a"]'), "import app.b", []),
        (tach("depends_on = []"), "import app.b  # tach-ignore\nimport app.b", [A]),
        (tach("", INTERFACE), "from app.b import door", []),
        (tach("", INTERFACE), "from app.b import door, window", [A]),
        (tach("", INTERFACE), "import app.b\napp.b.window()", []),
        (tach('layer = "low"', 'layers = ["high", "low"]', 'layer = "high"'), "import app.b", [A]),
    ],
)
def test_tach(bare, settings, code, found):
    assert "Not translated" not in started(bare, APP | settings | {A: code})
    assert breaches(bare) == found


@pytest.mark.parametrize(
    ("entry", "found"),
    [
        ("{deny: [{pkg: io, desc: Use os.}]}", ["a.go", "a_test.go"]),
        ("{deny: [{pkg: io$}]}", ["a_test.go"]),
        ("{deny: [{pkg: io}], files: ['!$test']}", ["a.go"]),
        ("{deny: [{pkg: io}], allow: [io/ioutil], list-mode: lax}", ["a_test.go"]),
        ("{deny: [{pkg: io}], allow: [io/ioutil, example.com]}", ["a.go", "a_test.go"]),
        ("{deny: [{pkg: io}], allow: [io/ioutil], list-mode: Strict}", ["a_test.go", "b.go"]),
        ("{deny: [{pkg: example.co}]}", ["b.go"]),
        ("{deny: [{pkg: io}], files: ['${base-path}/a.go']}", ["a.go"]),
        ("{allow: [$gostd]}", ["b.go"]),
        ("{allow: [$gostd, example.com/x]}", []),
    ],
)
def test_depguard(bare, entry, found):
    imports = {"a.go": "io/ioutil", "a_test.go": "io", "b.go": "example.com/x/y"}
    files = {name: f'package a\nimport "{target}"' for name, target in imports.items()}
    files["marked.go"] = 'package a\nimport (\n"io" //nolint:depguard\n//nolint:gci,depguard\n"else.org/z"\n)'
    settings = "linters: {enable: [depguard], settings: {depguard: {rules: {main: " + entry + "}}}}"
    assert "Not translated" not in started(bare, files | {"go.mod": "module shop", ".golangci.yml": settings})
    assert breaches(bare) == found


def test_tach_s_domains_and_its_table_in_pyproject(bare):
    domain = '[root]\ndepends_on = ["//app.b"]'
    settings = '[tool.tach]\nmodules = [{paths = ["app.b", "app.c"]}]'
    started(bare, APP | {"pyproject.toml": settings, "app/a/tach.domain.toml": domain, A: "import app.b"})
    assert breaches(bare) == []
    assert breaches(bare.write({A: "import app.c"})) == [A]


def test_a_comment_is_not_about_the_packages_below(bare):
    settings = "linters: {enable: [depguard], settings: {depguard: {rules: {main: {deny: [{pkg: io}]}}}}}"
    started(bare, {"go.mod": "module shop", ".golangci.yml": settings, "a.go": 'package a\nimport "io" //nolint'})
    assert breaches(bare) == []
    assert breaches(bare.write({"a.go": 'package a\nimport "io" //nolint\nimport "io/fs"'})) == ["a.go"]


def test_golangci_lint_s_exclusions(bare):
    settings = """
        linters:
          enable: [depguard]
          settings: {depguard: {rules: {main: {deny: [{pkg: log}]}}}}
          exclusions: {paths: [old/], rules: [{path: _test.go, linters: [depguard]}, {path: a.go, linters: [gosec]}]}
    """
    files = dict.fromkeys(("a.go", "a_test.go", "old/b.go", "testdata/c.go"), 'package a\nimport "log"')
    started(bare, files | {"go.mod": "module shop", ".golangci.yml": settings})
    assert breaches(bare) == ["a.go"]


def cruiser(rule):
    return {".dependency-cruiser.json": json.dumps({"forbidden": [{"name": "no-cycles", "severity": "error", **rule}]})}


UI_AND_DB = cruiser({"from": {"path": "^ui/"}, "to": {"path": "^db/"}}) | {
    "package.json": '{"name": "shop"}',
    "db/a.ts": "export interface Row {}\nexport const pool = []\nexport type User = {}\nexport const User = {}",
}


@pytest.mark.parametrize(
    ("code", "found", "is_listed"),
    [
        pytest.param('import { pool } from "../db/a"\npool()', ["ui/a.ts"], False, id="a value"),
        pytest.param('import { pool } from "../db/a"\nf([...pool])', ["ui/a.ts"], False, id="spread"),
        pytest.param('import { pool } from "../db/a"\nf({ pool })', ["ui/a.ts"], False, id="shorthand"),
        pytest.param('import { User } from "../db/a"\nf(User)', ["ui/a.ts"], False, id="a type and a value"),
        pytest.param('import { Row } from "../db/a"\nexport { Row }', ["ui/a.ts"], False, id="exported again"),
        pytest.param('import { Row } from "../db/a"\nlet row: Row', [], False, id="a type"),
        pytest.param('import { Row as R } from "../db/a"\nlet row: R', [], False, id="a type by another name"),
        pytest.param('import { User } from "../db/a"\nlet user: User', ["ui/a.ts"], True, id="a value as a type"),
        pytest.param('import { pool } from "../db/a"', ["ui/a.ts"], True, id="unused"),
        pytest.param("require(name)", [], False, id="computed"),
    ],
)
def test_dependency_cruiser_sees_only_what_the_compiler_leaves(bare, code, found, is_listed):
    said = started(bare, UI_AND_DB | {"ui/a.ts": code})
    assert breaches(bare) == found
    assert ("1 import that the compiler may drop, such as ui/a.ts:1" in said) == is_listed
    assert bare.load().check().verdict == ("forbidden" if found else "permitted")


@pytest.mark.parametrize("clause", ["{ Row, pool } from", "* as db from", ""])
def test_an_exception_for_a_type_covers_no_later_import_of_a_value(bare, clause):
    started(bare, UI_AND_DB | {"ui/a.ts": 'import { Row } from "../db/a"'})
    assert breaches(bare.write({"ui/a.ts": f'import {clause} "../db/a"'})) == ["ui/a.ts"]


def test_a_type_in_a_package_with_no_name_gets_no_exception(bare):
    said = started(bare, UI_AND_DB | {"package.json": "{}", "ui/a.ts": 'import { Row } from "../db/a"'})
    assert "such as ui/a.ts:1" in said
    assert breaches(bare) == ["ui/a.ts"]


@pytest.mark.parametrize(
    ("path", "found", "is_listed"),
    [
        (r"^node_modules/lodash/fp\.js$", ["fp.js"], True),
        ("lodash/fp", ["fp.js"], True),
        (r"^node_modules/(lodash|left)/lodash\.js$", [], True),
        ("node_modules/[^/]+/dist/", [], True),
        ("^node_modules/lodash/", ["all.js", "fp.js"], False),
        ("^node_modules/lodash/.*$", ["all.js", "fp.js"], False),
        ("node_modules/@types/left|^lib/a/", [], False),
    ],
)
def test_a_path_inside_a_package_is_listed_as_inexact(bare, path, found, is_listed):
    files = {"package.json": '{"dependencies": {"lodash": "1"}}'}
    files |= {"all.js": 'import "lodash"', "fp.js": 'import "lodash/fp"'}
    said = started(bare, files | cruiser({"from": {}, "to": {"path": path}}))
    assert breaches(bare) == found
    assert ("Not translated" in said) == is_listed


def nx_workspace(constraints, code, allow=()):
    rule = {"@nx/enforce-module-boundaries": ["error", {"allow": allow, "depConstraints": constraints}]}
    tags = {"web": ["scope:web", "type:ui"], "shared": ["scope:shared"], "db": ["scope:db"], "loose": []}
    files = {f"libs/{name}/project.json": json.dumps({"name": name, "tags": tags[name]}) for name in tags}
    files |= {f"libs/{name}/index.ts": "" for name in tags}
    paths = {f"@x/{name}": [f"libs/{name}/index.ts"] for name in tags}
    return files | {
        "package.json": '{"dependencies": {"left": "1"}}',
        "tsconfig.json": json.dumps({"compilerOptions": {"baseUrl": ".", "paths": paths}}),
        ".eslintrc.json": json.dumps({"overrides": [{"files": ["*.ts"], "rules": rule}]}),
        "libs/shared/other.ts": 'import "@x/db"',
        "libs/web/index.ts": code,
    }


@pytest.mark.parametrize(
    ("constraint", "code", "is_broken"),
    [
        ({"onlyDependOnLibsWithTags": ["scope:shared"]}, 'import "@x/shared"', False),
        ({"onlyDependOnLibsWithTags": ["scope:shared"]}, 'import "@x/db"', True),
        ({"onlyDependOnLibsWithTags": ["scope:shared"]}, '// eslint-disable-next-line\nimport "@x/db"', False),
        ({"onlyDependOnLibsWithTags": ["scope:*"]}, 'import "@x/db"', False),
        ({"onlyDependOnLibsWithTags": ["/^scope/"]}, 'import "@x/loose"', True),
        ({"onlyDependOnLibsWithTags": ["*"]}, 'import "@x/loose"', False),
        ({"onlyDependOnLibsWithTags": []}, 'import "@x/loose"', False),
        ({"onlyDependOnLibsWithTags": []}, 'import "@x/db"', True),
        ({"notDependOnLibsWithTags": ["scope:db"]}, 'import "@x/shared"', True),
        ({"notDependOnLibsWithTags": ["scope:db"]}, 'import "@x/loose"', False),
        ({"bannedExternalImports": ["le*"]}, 'import "left"', True),
        ({"allowedExternalImports": ["right"]}, 'import "left"', True),
        ({"allowedExternalImports": ["left"]}, 'import "left"\nimport "fs"\nimport "@x/db"', False),
    ],
)
def test_nx(bare, constraint, code, is_broken):
    constraints = [{"allSourceTags": ["scope:web", "type:*"], **constraint}, {"sourceTag": "scope:shared"}]
    assert "Nx's checks beside the tags" in started(bare, nx_workspace(constraints, code))
    assert breaches(bare) == ["libs/web/index.ts"] * is_broken


@pytest.mark.parametrize(("allow", "found"), [([], ["libs/shared/other.ts"]), (["@x/db"], [])])
def test_an_nx_project_that_no_constraint_names_may_import_only_what_is_allowed(bare, allow, found):
    started(bare, nx_workspace([{"sourceTag": "scope:web"}], "", allow))
    assert breaches(bare) == found


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        (contract("type = acyclic_siblings"), "acyclic_siblings"),
        (contract(LAYERS + "a, b, typo"), "`app.typo`"),
        (contract(FORBIDDEN + "; ignore_imports = app.a -> app.c"), "matches no import"),
        (contract(FORBIDDEN + "; colour = red"), "colour"),
        (tach("visibility = []"), "visibility"),
        (tach('layer = "typo"'), "typo"),
        (tach("", 'interfaces = [{expose = [], data_types = "primitive"}]'), "data_types"),
        ({".golangci.yml": "linters: {settings: {depguard: {rules: {a: {allow: [b]}}}}}"}, "not among the linters"),
        (cruiser({"from": {"orphan": True}, "to": {}}), "orphan"),
        (cruiser({"from": {}, "to": {"dependencyTypes": ["npm-dev"]}}), "npm-dev"),
        (cruiser({"from": {"path": "("}, "to": {}}), "regular expression"),
        ({".dependency-cruiser.json": '{"extends": "dependency-cruiser/configs/recommended"}'}, "extends"),
        ({".dependency-cruiser.json": '{"forbidden": 3}'}, "dependency-cruiser"),
        ({".dependency-cruiser.cjs": "module.exports = {}"}, "never run"),
        ({"eslint.config.mjs": "'@nx/enforce-module-boundaries'"}, "Nx"),
        ({"backend/tach.toml": ""}, "backend/tach.toml"),
        ({"pom.xml": "<project><name>archunit</name></project>"}, "ArchUnit"),
        (contract("type = layers"), "import-linter"),
        (contract("type = independence; modules = gone.*"), "import-linter"),
        ({".importlinter": "[importlinter]\nnonsense"}, "import-linter"),
        (tach("", "forbid_circular_dependencies = true"), "forbid_circular_dependencies"),
        ({"tach.toml": "modules = 3"}, "tach"),
        ({"tach.toml": "[["}, "tach"),
        ({".golangci.yml": ENABLED + "linters-settings: {depguard: {list-type: denylist}}"}, "list-type"),
        (
            {".golangci.yml": ENABLED + "linters-settings: {depguard: {rules: {a: {files: ['a/...'], allow: [b]}}}}"},
            "depguard",
        ),
    ],
)
def test_what_is_not_translated_is_listed(bare, settings, word):
    assert word in started(bare, APP | settings).partition("Not translated")[2].split("\n")[0]
    assert bare.load().check().verdict == "permitted"


@pytest.mark.parametrize("peer", ["depguard", "nx", "tach"])
def test_unknown_keys_are_listed_in_alphabetical_order(bare, peer):
    keys = {f"odd{number}": 1 for number in range(6)}
    lists = {"main": {"allow": ["$gostd"], **keys}}
    linters = {"enable": ["depguard"], "settings": {"depguard": {"rules": lists}}}
    interface = '[[interfaces]]\nexpose = ["door"]\n' + "".join(f"{key} = 1\n" for key in keys)
    files = {
        "depguard": {".golangci.json": json.dumps({"linters": linters})},
        "nx": nx_workspace([{"sourceTag": "scope:web", **keys}], ""),
        "tach": APP | tach("depends_on = []", b=interface),
    }
    assert re.findall(r"odd\d", started(bare, files[peer])) == list(keys)


@pytest.mark.parametrize("path", [".importlinter", "tach.toml", ".golangci.yml", ".eslintrc.json", "a/setup.cfg"])
def test_settings_with_nul_bytes_are_named(bare, path):
    said = started(bare, {**APP, path: "[importlinter]\n".encode("utf-16-le")})
    assert re.search(rf"{path}(, which)? holds NUL bytes", said)


@pytest.mark.parametrize("path", ["tach.toml", ".golangci.yml", ".dependency-cruiser.json", ".eslintrc.json"])
def test_broken_settings_are_named(bare, path):
    assert f"settings: {path}: " in started(bare, {**APP, path: "[tool\n"})


def cruiser_with(regex):
    return {".dependency-cruiser.json": json.dumps({"forbidden": [{"name": "a", "from": {}, "to": {"path": regex}}]})}


def tach_with(regex):
    modules = 'modules = [{path = "app.a"}, {path = "app.b"}]'
    return {"tach.toml": f'{modules}\ninterfaces = [{{expose = ["x"], from = ["{regex}"]}}]'}


def nx_with(regex):
    return {".eslintrc.json": json.dumps({"rules": {"@nx/enforce-module-boundaries": ["error", {"allow": [regex]}]}})}


@pytest.mark.parametrize("regex", ["a{99999999999}", "(" * 1000 + ")" * 1000, "("], ids=["count", "depth", "syntax"])
@pytest.mark.parametrize("settings", [cruiser_with, tach_with, nx_with])
def test_a_regular_expression_that_does_not_compile_is_named(bare, settings, regex):
    assert "regular expression `" in started(bare, {**APP, **settings(regex)})
