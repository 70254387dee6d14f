"""`init`, and its translations of other tools' settings."""

import pytest
from conftest import Repo

from repolaw.adoption import baselining
from repolaw.adoption.init import init
from repolaw.model.errors import RepolawError

PROJECT = ".repolaw/project.yaml"
APP = {f"app/{name}.py": "" for name in ("__init__", "a/__init__", "b/__init__", "c/__init__", "glue")}
A, B, C = (f"app/{name}/__init__.py" for name in "abc")


@pytest.fixture
def bare(tmp_path):
    return Repo(tmp_path / "repo")


def started(bare, files):
    return "\n".join(init(bare.write(files).environment()))


def breaches(repo):
    return sorted({m.path for _, b in repo.load().check().bearings() if b.objects for m in b.matches})


def test_init_baseline_and_check_are_green_until_a_new_breach(bare):
    bare.commit(
        APP | {A: "import app.b\nimport app.b.x", B: "import app.c", "app/b/x.py": "", "app/c/y.py": "import app.b"}
    )
    assert [bare.run(command).returncode for command in ("init", "baseline", "check")] == [0, 0, 0]
    assert breaches(bare.write({"app/c/new.py": "import app.a"})) == ["app/c/new.py"]


def test_layers_follow_the_imports_and_leave_tests_out(bare):
    said = started(bare, APP | {C: "import app.a", A: "import app.b", "app/b/test_b.py": "import app.c"})
    assert "layer_above: [c, a, b]" in (bare.root / PROJECT).read_text()
    assert "3 layers; 0 of the 2 imports between them point up" in said
    assert breaches(bare) == []


@pytest.mark.parametrize("name", ["no", "1.0", "a b", "[id]", "é", "{a,b}", "it's"])
def test_a_folder_with_an_odd_name_becomes_a_layer(bare, name):
    started(bare, {f"{name}/a.js": "", "top/b.js": f'import "../{name}/a.js"', "top/c.js": ""})
    assert breaches(bare.write({f"{name}/a.js": 'import "../top/c.js"'})) == [f"{name}/a.js"]


def test_an_empty_folder_gets_a_policy_that_loads(bare):
    assert "none with imports" in started(bare, {})
    assert bare.load().check().verdict == "permitted"


def test_todays_dependencies_are_approved_and_special_files_are_named(bare):
    said = started(bare, {"requirements.txt": "rich>=1", "a.pb.go": "package a", "vendor/x/x.go": "package x"})
    verdicts = [bare.load().why("add-dependency", f"pkg:{name}").verdict for name in ("rich", "poor")]
    assert verdicts == ["permitted", "undetermined"]
    assert "generated: 1 file, such as a.pb.go" in said
    assert "vendored: 1 file, such as vendor/x/x.go" in said


@pytest.mark.parametrize(("ignored", "warned"), [("", True), (".env", False)])
def test_a_secret_is_guarded_and_a_tracked_one_comes_with_its_way_out(bare, ignored, warned):
    bare.commit({".env": "KEY=1", ".env.example": "", ".gitignore": ignored})
    assert ("git rm --cached" in started(bare, {})) == warned
    assert [bare.load().why("write", name).verdict for name in (".env", ".env.example")] == ["forbidden", "permitted"]
    assert baselining.write(bare.workspace(), add=False).strict == []


@pytest.mark.parametrize("path", [PROJECT, ".repolaw/rules/tach.yaml"])
def test_it_overwrites_nothing(bare, path):
    with pytest.raises(RepolawError, match="overwrites nothing"):
        started(bare, {path: "# mine", "tach.toml": '[[modules]]\npath = "a"'})
    assert [each.read_text() for each in (bare.root / ".repolaw").rglob("*.yaml")] == ["# mine"]


def contract(text):
    lines = text.replace("; ", "\n").replace(", ", "\n  ")
    return {".importlinter": f"[importlinter]\nroot_package = app\n[importlinter:contract:1]\nname = One\n{lines}"}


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
        ("{allow: [$gostd]}", ["b.go"]),
        ("{allow: [$gostd, example.com/x]}", []),
    ],
)
def test_depguard(bare, entry, found):
    imports = {"a.go": "io/ioutil", "a_test.go": "io", "b.go": "example.com/x/y"}
    files = {name: f'package a\nimport "{target}"' for name, target in imports.items()}
    files["marked.go"] = 'package a\nimport (\n"io" //nolint:depguard\n//nolint:gci,depguard\n"else.org/z"\n)'
    settings = "linters: {settings: {depguard: {rules: {main: " + entry + "}}}}"
    assert "Not translated" not in started(bare, files | {"go.mod": "module shop", ".golangci.yml": settings})
    assert breaches(bare) == found


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        (contract("type = acyclic_siblings"), "acyclic_siblings"),
        (contract(LAYERS + "a, b; exhaustive = true"), "exhaustive"),
        (contract("type = layers"), "import-linter"),
        (contract("type = independence; modules = gone.*"), "import-linter"),
        ({".importlinter": "[importlinter]\nnonsense"}, "import-linter"),
        (tach("", "forbid_circular_dependencies = true"), "forbid_circular_dependencies"),
        ({"tach.toml": "modules = 3"}, "tach"),
        ({"tach.toml": "[["}, "tach"),
        ({".golangci.yml": "linters-settings: {depguard: {list-type: denylist}}"}, "list-type"),
        ({".golangci.yml": "linters-settings: {depguard: {rules: {a: {files: ['a/...'], allow: [b]}}}}"}, "depguard"),
    ],
)
def test_what_is_not_translated_is_listed(bare, settings, word):
    assert word in started(bare, APP | settings).partition("Not translated")[2].split("\n")[0]
    assert bare.load().check().verdict == "permitted"


def test_a_rule_that_could_read_nothing_is_not_switched_on(bare):
    bare.commit({"src/main.zig": "pub fn main() void {}"})
    assert "no-cycles is switched off" in bare.run("init").stdout
    assert bare.run("check").returncode == 0
