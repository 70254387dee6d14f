"""`init`."""

import pytest
from adoption.starting import APP, A, B, C, breaches, started

from repolaw.adoption import baselining
from repolaw.model.errors import RepolawError

PROJECT = ".repolaw/project.yaml"


def take_up_the_offers(repo):
    lines = (repo.root / PROJECT).read_text().splitlines()
    first = next(number for number, line in enumerate(lines) if line.startswith("use:"))
    kept = [line.removeprefix("# ") for line in lines[first:] if "deprecated" not in line]
    return repo.write({PROJECT: "\n".join(kept)})


TANGLE = APP | {A: "import app.b\nimport app.b.x", B: "import app.c", "app/b/x.py": "", C: "import app.b"}


def test_what_nobody_chose_is_only_offered_with_its_count(bare):
    bare.commit(TANGLE)
    said = bare.run("init").stdout
    assert "3 layers: 1 of the 4 imports between them point up" in said
    assert "no-cycles: 2 imports on cycles today" in said
    assert "code-has-tests: 2 files without a test" in said
    assert (
        bare.run("check").stdout
        == "6 files, 0 rules. The policy has no rule for this kind of check, so nothing was checked.\n"
    )


def test_the_offers_can_be_taken_up_and_baselined(bare):
    bare.commit(TANGLE)
    started(bare, {})
    assert [take_up_the_offers(bare).run("check").returncode, bare.run("baseline").returncode] == [1, 0]
    assert breaches(bare.write({"app/c/new.py": "import app.a"})) == ["app/c/new.py"]


def test_a_repository_without_cycles_is_kept_so(bare):
    assert "no-cycles, as there are none" in started(bare, APP | {A: "import app.b"})
    assert breaches(bare.write({B: "import app.a"})) == [A, B]


def test_layers_follow_the_imports_and_leave_tests_out(bare):
    started(bare, APP | {C: "import app.a", A: "import app.b", "app/b/test_b.py": "import app.c"})
    assert "#   layer_above: [c, a, b]" in (bare.root / PROJECT).read_text()
    assert breaches(take_up_the_offers(bare)) == []


def test_a_workspace_s_packages_are_the_layers_and_every_language_is_named(bare):
    files = {
        "package.json": '{"workspaces": ["*/*"]}',
        "tool.rb": "",
        "a.c": "",
        "examples/x/package.json": "{}",
        "examples/x/a.js": "",
    }
    for folder, code in (("apps/web", 'import "db"'), ("libs/db", 'import "log"'), ("libs/log", "")):
        files |= {f"{folder}/package.json": f'{{"name": "{folder[5:]}"}}', f"{folder}/index.ts": code}
    said = started(bare, files)
    assert "A workspace of 3 packages: libs/* (2), apps/web/." in said
    assert "Languages: typescript (3), javascript (1). Imports are not read in c (1), ruby (1)." in said
    assert "layer_above: [web, db, log]" in (bare.root / PROJECT).read_text()


def test_it_ends_by_pointing_at_the_guides(bare):
    said = started(bare, {"AGENTS.md": "Never push. Be kind.", "CONTRIBUTING.md": "Run the tests."})
    assert "AGENTS.md and 1 other guide have 3 directives. `repolaw guide` lists them" in said.splitlines()[-2]


@pytest.mark.parametrize("name", ["no", "1.0", "a b", "[id]", "é", "{a,b}", "it's"])
def test_a_folder_with_an_odd_name_becomes_a_layer(bare, name):
    started(bare, {f"{name}/a.js": "", "top/b.js": f'import "../{name}/a.js"', "top/c.js": ""})
    assert breaches(take_up_the_offers(bare).write({f"{name}/a.js": 'import "../top/c.js"'})) == [f"{name}/a.js"]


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
        started(bare, {path: "# mine", "a.py": "", "tach.toml": '[[modules]]\npath = "a"'})
    assert [each.read_text() for each in (bare.root / ".repolaw").rglob("*.yaml")] == ["# mine"]


def test_a_rule_that_could_read_nothing_is_not_switched_on(bare):
    bare.commit({"src/main.zig": "pub fn main() void {}"})
    assert "no-cycles is switched off" in bare.run("init").stdout
    assert bare.run("check").returncode == 0
