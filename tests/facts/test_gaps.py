"""What a rule could not see fails, is counted or stays quiet, and never passes as read."""

import json

import pytest
from conftest import Repo
from conversing import Agent, bash, write

RULES, PROJECT = ".repolaw/rules/rules.yaml", ".repolaw/project.yaml"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 5000\n"
NO_CYCLES = "{use: codebase, adjust: {code-has-tests: {status: deprecated}}}"


def layers(top="app/", low="core/", **more):
    off = {id: {"status": "deprecated"} for id in ("code-has-tests", "no-cycles")}
    groups = {"layer": {"top": top, "low": low}}
    return json.dumps(
        {"use": "codebase", "adjust": off, "groups": groups, "orders": {"layer_above": ["top", "low"]}, **more}
    )


def ban(condition, target=None, kind="keep"):
    return json.dumps({"id": "r", "forbid": kind, "when": [condition], **({"target": target} if target else {})})


def fate(report):
    """What became of the gaps: `fails`, `counted` or `quiet`; or `found` if there is a finding."""
    if report.verdict != "permitted":
        return {"forbidden": "found", "undetermined": "fails"}[report.verdict]
    return "counted" if report.coverage.left_out else "quiet"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param({"app/A.scala": "", "core/B.scala": ""}, "fails", id="Scala"),
        pytest.param({"app/A.java": "", "core/B.scala": ""}, "fails", id="Scala and Java"),
        pytest.param({"app/a.dart": "", "core/b.dart": ""}, "fails", id="a language with no grammar"),
        pytest.param({"app/a.xyz": "", "core/b.xyz": "import app.a"}, "fails", id="an unknown language"),
        pytest.param({"app/a.py": "", "core/tool": "#!/usr/bin/env python3\n"}, "fails", id="a script with no ending"),
        pytest.param({"app/a.ts": "", "core/B.marko": ""}, "fails", id="Marko"),
        pytest.param({"app/a.py": "", "core/b.py": "import_module(name)"}, "fails", id="a computed name"),
        pytest.param({"app/a.ts": "", "core/b.ts": "import '~/a'"}, "fails", id="an alias"),
        pytest.param({"app/a.ts": "", "core/b.ts": "import '@app/a'"}, "fails", id="an alias like a package"),
        pytest.param({"app/a.js": "", "core/b.js": "define(['a'], f)"}, "fails", id="AMD"),
        pytest.param({"app/a.go": "package a", "core/b.go": 'package b\nimport "x.io/app"'}, "fails", id="no go.mod"),
        pytest.param({"app/a.scss": "", "core/b.scss": "@use '../app/a';"}, "fails", id="a style sheet"),
        pytest.param({"app/a.js": "", "core/b.html": '<script type="module">'}, "fails", id="a page's module"),
        pytest.param({"app/a.ts": "", "core/b.ts": "require.context('../app')"}, "fails", id="a folder"),
        pytest.param({"app/a.ts": "", "core/b.ts": "require.context('./c')"}, "quiet", id="a folder within"),
        pytest.param(
            {"app/a.css": "", "core/b.css": "a {}", "core/c.html": "<p>", "core/d.mdx": "# A", "app/a.ts": ""},
            "quiet",
            id="plain styles",
        ),
        pytest.param({"app/A.scala": "", "core/b.py": ""}, "quiet", id="Scala in the top layer"),
        pytest.param({"app/a.py": "", "core/B.scala": ""}, "quiet", id="nothing above that it could import"),
        pytest.param({"app/a.py": "", "other/B.scala": "", "app/A.scala": ""}, "quiet", id="Scala in no layer"),
        pytest.param(
            {"app/a.golden": "1", "core/b.golden": "2", "core/c.sh": "", "app/d.sh": ""}, "quiet", id="no code"
        ),
        pytest.param({"app/a.ts": "", "core/b.ts": "import '~/c'", "core/c.ts": ""}, "quiet", id="an alias that stays"),
        pytest.param({"app/a.ts": "", "core/b.ts": "import(`./c/${x}`)"}, "quiet", id="computed below a folder"),
        pytest.param({"app/a.py": "", "core/b.py": "import_module(f'core.{x}')"}, "quiet", id="below a package"),
        pytest.param({"app/a.py": "", "core/b.py": "import_module('app.' + x)"}, "fails", id="below the top layer"),
        pytest.param({"app/a.py": "", "core/v.js": "require(x); require('./gone')"}, "quiet", id="vendored script"),
    ],
)
def test_a_layer_rule(repo, files, expected):
    assert fate(repo.policy(project=layers()).write(files).load().check()) == expected


def test_layers_named_by_package_do_not_pass_over_scala(repo):
    files = {"a/A.scala": "package shop.app", "b/B.scala": "package shop.core\nimport shop.app.A", "tool.py": ""}
    assert fate(repo.policy(project=layers("pkg:shop.app", "pkg:shop.core")).write(files).load().check()) == "fails"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"A.scala": "import android.util.Log", "a.py": ""}, "fails"),
        ({"A.scala": "import java.io.File", "a.py": ""}, "counted"),
        ({"A.scala": "package shop.util // for android", "a.py": ""}, "counted"),
        ({"A.scala": "import java.io.File"}, "fails"),
        ({"a.py": "import_module(name)"}, "counted"),
    ],
    ids=["named in the file", "not named", "only its words", "nothing can be read", "computed"],
)
def test_a_ban_on_a_package_anywhere(repo, files, expected):
    repo.policy("{id: r, forbid: import, target: ['pkg:android.util']}")
    assert fate(repo.write(files).load().check()) == expected


def test_a_file_that_is_picked_out_and_does_not_name_the_package_is_counted(repo):
    repo.policy("""{id: r, forbid: import, target: ['pkg:@angular/core'], when: 'path.matches(file, "lib/")'}""")
    assert fate(repo.write({"lib/a.ts": "", "lib/B.scala": "package com.acme.core"}).load().check()) == "counted"


TODO = "text.matches(target, 'TODO')"


@pytest.mark.parametrize(
    "rule",
    [
        {"target": ["pkg:com.acme.core"], "when": [TODO]},
        {"when": ["core(target)", TODO]},
        {"when": ["part(target, P)", "P != other", TODO]},
        {"when": [TODO, "not part(target, inner)"], "target": ["*.scala", "!*Import.scala"]},
        {"when": ["F == target", "core(F)", TODO]},
        {"when": ["F == target", "path.matches(F, 'pkg:com.acme.core')", TODO]},
    ],
    ids=["target", "group", "member", "not", "group of a variable", "pattern of a variable"],
)
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param({"src/com/acme/core/A.scala": "// TODO"}, "fails", id="by its path"),
        pytest.param({"A.scala": "package com.acme.core.db // TODO"}, "fails", id="by its declaration"),
        pytest.param({"src/com/acme/core/A.scala": "// done"}, "quiet", id="no match either way"),
        pytest.param({"AnImport.scala": "import com.acme.core.A // TODO"}, "quiet", id="it only imports the package"),
    ],
)
def test_a_file_that_is_picked_by_a_package_that_is_not_read(repo, rule, files, expected):
    groups = {"core": ["pkg:com.acme.core"], "part": {"inner": ["pkg:com.acme.core"], "other": ["x/"]}}
    repo.policy(json.dumps({"id": "r", "forbid": "keep", **rule}), json.dumps({"groups": groups}))
    assert fate(repo.write(files).load().check()) == expected


def test_the_hook_asks_about_a_write_to_a_package_that_is_not_read(repo):
    repo.policy("{id: r, forbid: write, target: ['pkg:com.acme.core']}").commit({"a.md": ""})
    reply = Agent(repo.root).propose(write("src/com/acme/core/A.scala", "class A"))
    assert reply.decision == "ask"
    assert "the packages of scala files are not read" in reply.reason
    assert not Agent(repo.root).propose(write("src/com/acme/ui/B.scala", "class B")).decision
    assert not Agent(repo.root).propose(bash("make > src/com/acme/ui/B.scala")).decision


def test_a_rule_about_the_repository_s_own_package_is_about_its_language(repo):
    repo.policy("{id: r, forbid: import, target: ['pkg:shop.db']}")
    done = repo.write({"shop/db.py": "", "static/v.js": "require(x); require('./gone')", "a.rb": "db"}).run("check")
    assert done.stdout == "3 files, 1 rule: all permitted. No gap could change this result.\n"
    assert "./gone" in repo.run("check", "--all").stdout


def test_a_sweeping_rule_counts_what_it_left_out_in_one_line(repo):
    done = repo.policy(project=NO_CYCLES).write({"a.py": "", "A.scala": "", "B.scala": ""}).run("check")
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        "left out: no-cycles could not fully read 2 files: the imports of scala files are not read (2 files)",
        "",
        "3 files, 1 rule: all permitted. 2 files not fully read.",
    ]


def test_a_sweeping_rule_that_can_read_nothing_fails(repo):
    assert fate(repo.policy(project=NO_CYCLES).write({"A.scala": "", "a.md": ""}).load().check()) == "fails"


def test_a_commit_of_scala_alone_is_counted_where_the_rule_reads_other_files(repo):
    repo.policy(project=NO_CYCLES).commit({"a.py": "", "Old.scala": ""})
    repo.write({"A.scala": ""}).git("add", "-A")
    assert [note.path for note in repo.load().check(staged=True).coverage.left_out] == ["A.scala"]


def test_many_files_with_one_gap_are_told_once_with_a_way_out_that_works(repo):
    repo.policy(project=layers()).write({"app/A.scala": "", **{f"core/x/B{n}.scala": "" for n in range(20)}})
    said = repo.run("check").stdout
    assert said.count("undetermined  layers-point-down") == 1
    exception = '{rule: layers-point-down, file: "core/x/**/*.scala", only: gaps, reason: …}'
    assert f"add {exception} to `exceptions`" in said
    repo.write({PROJECT: layers()[:-1] + f', "exceptions": [{exception}]}}'})
    assert repo.run("check").stdout.endswith("all permitted. 20 files with an accepted gap.\n")


def test_an_exception_for_gaps_covers_nothing_that_was_seen(repo):
    exceptions = [{"rule": "layers-point-down", "only": "gaps", "reason": "plug-ins"}]
    repo.policy(project=layers(exceptions=exceptions)).write({"app/a.py": "", "core/b.py": "import_module(x)"})
    assert fate(repo.load().check()) == "quiet"
    assert fate(repo.write({"core/b.py": "import app.a\nimport_module(x)"}).load().check()) == "found"


def test_ignore_accepts_a_gap(repo):
    repo.policy(project=layers(ignore=["*.scala"])).write({"app/A.scala": "", "core/B.scala": "", "core/b.py": ""})
    assert fate(repo.load().check()) == "quiet"


def test_the_hook_asks_about_a_gap(repo):
    repo.policy(project=layers()).commit({"app/A.scala": "", "core/B.scala": ""})
    assert Agent(repo.root).propose(write(repo.root / "core/B.scala", "import app.A")).decision == "ask"
    assert Agent(repo.root).propose(write(repo.root / "app/A.scala", "import core.B")).decision == ""


@pytest.mark.parametrize(
    ("on_the_way", "expected"),
    [("from x import (a", "fails"), ("import_module(name)", "counted"), ("import_module(f'app.{x}')", "fails")],
)
def test_a_gap_further_along_a_chain(repo, on_the_way, expected):
    repo.policy(ban("imports.reach(target, top)", ["core/"]), "groups: {top: [app/]}")
    assert fate(repo.write({"app/a.py": "", "core/b.py": "import m", "m.py": on_the_way}).load().check()) == expected


DEBUG, PRINT, SSN = "data.key(target, '**', debug)", "code.matches(target, 'print($$$)')", "text.matches(target, 'SSN')"


@pytest.mark.parametrize(
    ("condition", "target", "files", "expected"),
    [
        (DEBUG, "*.ini", {"a.ini": "[a]\nb = 1"}, "fails"),
        (DEBUG, "*.ini", {"a.ini": "[debug]"}, "fails"),
        (DEBUG, "conf/", {"conf/a.yaml": "", "conf/b.properties": "debug=1"}, "fails"),
        (DEBUG, "conf/", {"conf/a.yaml": "", "conf/notes.txt": "See below.", "conf/.gitignore": "a"}, "quiet"),
        (DEBUG, "*.py", {"a.py": "debug = 1", "a.yaml": ""}, "fails"),
        (DEBUG, "*.md", {"a.md": "---\ndebug: 1\n---\n# A: b: c"}, "found"),
        (DEBUG, "*.{md,mdx}", {"a.md": "", "a.mdx": "---\ndebug: 1\n---"}, "found"),
        (DEBUG, "*.md", {"a.md": "+++\ndebug = 1\n+++"}, "found"),
        (DEBUG, "conf/", {"conf/a.yaml": "", "conf/b.example": "debug: 1"}, "found"),
        (DEBUG, "*.geojson", {"a.geojson": '{"type": "Point"}'}, "quiet"),
        (DEBUG, "*.html", {"a.html": '<a b="c: d"/>'}, "fails"),
        (DEBUG, "conf/", {"conf/a.yaml": "", "conf/b.yaml.j2": "{% if a %}\nb: {{ c }}"}, "fails"),
        (PRINT, "*.{py,erb}", {"a.py": "", "a.erb": "<%= print(1) %>"}, "fails"),
        (PRINT, "src/", {"src/README.md": "print(1)", "src/.toolrc": "print", "src/a.sql": "printed"}, "quiet"),
        (SSN, "assets/", {"assets/a.png": b"\0SSN"}, "quiet"),
        (DEBUG, ".env*", {".env.production": "debug=1"}, "fails"),
        (PRINT, "src/", {"src/a.py": "", "src/b.py.in": "print(1)"}, "fails"),
        (DEBUG, "OWNERS", {"OWNERS": "debug: 1"}, "found"),
        (DEBUG, "*.xyz", {"a.xyz": "debug = yes please"}, "fails"),
        (DEBUG, None, {"a.yaml": "", "a.ini": "[a]\nb = 1", "a.py": ""}, "counted"),
        (DEBUG, None, {"a.ini": "[a]\nb = 1"}, "fails"),
        (PRINT, "*.dart", {"a.dart": "print(1);"}, "fails"),
        (PRINT, "*.marko", {"a.marko": "<script>print(1)</script>"}, "fails"),
        (PRINT, "*.html", {"a.html": "<script>print(1)</script>"}, "fails"),
        (PRINT, "*.md", {"a.md": "print(1)", "a.py": ""}, "fails"),
        (PRINT, "src/", {"src/a.md": "print(1)", "src/a.py": "", "src/a.sql": "select 1"}, "quiet"),
        (PRINT, None, {"a.py": "", "a.dart": "print(1);"}, "counted"),
        (SSN, "*.pdf", {"a.pdf": b"%PDF\0SSN"}, "fails"),
        (SSN, "*.csv", {"a.csv": "SSN".encode("utf-16-le")}, "fails"),
        (SSN, "*.csv", {"a.csv": POINTER}, "fails"),
        (SSN, "*.csv", {"a.csv": b"\0GITCRYPT\0abc"}, "fails"),
        (SSN, None, {"a.csv": POINTER, "a.txt": ""}, "fails"),
        (SSN, None, {"a.png": POINTER, "a.txt": ""}, "quiet"),
        ("file.size(target) > 1000", "*.csv", {"a.csv": POINTER}, "found"),
        ("file.package(target) != shop", "*.scala", {"A.scala": "package other"}, "fails"),
        ("imports(target, 'app/')", "core/", {"app/a.rb": "", "core/b.rb": ""}, "fails"),
        ("imports(target, 'app/')", "core/", {"app/a.py": "", "core/b.rb": ""}, "quiet"),
        ("imports(target, 'dist/')", "core/", {"core/b.ts": "import '../dist/a'"}, "found"),
        ("owner(target, lin)", "*.py", {"a.py": ""}, "fails"),
    ],
)
def test_a_fact_outside_what_it_can_read(repo, condition, target, files, expected):
    assert fate(repo.policy(ban(condition, target)).write(files).load().check()) == expected


def test_a_rule_about_the_repository_points_at_the_file_that_it_could_not_read(repo):
    done = repo.policy(ban("data.value('*.ini', version, 0)", kind="repo")).write({"a/b.ini": "[a]\nb=1"}).run("check")
    assert done.stdout.splitlines()[:2] == [
        "a/b.ini  undetermined  r",
        "  this rule could not be checked: the data of .ini files is not read",
    ]


def test_each_of_many_gaps_keeps_its_own_reason(repo):
    repo.policy(ban(DEBUG, "*.yaml")).write({f"{n}.yaml": "\n" * n + "a: [1" for n in range(40)})
    reasons = {note.path: note.reason.partition(":")[0] for note in repo.load().check().coverage.undecided}
    assert reasons == {f"{n}.yaml": f"line {n + 1}" for n in range(40)}


@pytest.mark.parametrize(
    ("pattern", "path", "code", "expected"),
    [
        ("$A.unwrap()", "a.rs", 'fn f() { println!("{}", x.unwrap()); }', "found"),
        ("$A.unwrap()", "a.rs", "macro_rules! m { ($x:expr) => { $x.unwrap() } }", "fails"),
        ("$A.unwrap()", "a.rs", 'fn f() { println!("never unwrap {}", x); }', "quiet"),
        ("exit($A)", "a.c", "#define DIE exit(1)\n", "fails"),
        ("exit($A)", "a.c", "int main() { exit(1); }", "found"),
        ("printf($$$)", "a.c", 'int main() { printf("%d", 1); }', "found"),
        ("std::exit($A)", "a.cpp", "int main() { std::exit(1); }", "found"),
        ("std::exit($A)", "a.h", "inline void die() { std::exit(1); }", "found"),
        ("std::exit($A)", "a.cpp", "int main() { other::exit(1); std::abort(); }", "quiet"),
        ("System.out", "A.java", "class A { void f() { System.out.println(1); } }", "found"),
        ("time.Now", "a.go", "package a\nvar now = time.Now", "found"),
        ("shell=True", "a.py", "run(line, shell=True)", "found"),
        ("shell = True", "a.py", "run(line, shell=True)", "quiet"),
        ("debug: true", "a.ts", "start({ debug: true })", "found"),
        ("dangerouslySetInnerHTML={$A}", "a.tsx", "<p dangerouslySetInnerHTML={x} />", "found"),
        ("$A: any", "a.ts", "function f(x: any) {}", "found"),
        ("Rc<RefCell<$T>>", "a.rs", "struct A { x: Rc<RefCell<u8>> }", "found"),
        ("Optional<$T>", "A.java", "class A { Optional<B> b; }", "found"),
        ("color: red", "a.css", "a { color: red; }", "found"),
        ("rescue Exception", "a.rb", "begin\n  a\nrescue Exception\n  b\nend", "found"),
        ("$A as any", "a.js", "// as any\n", "fails"),
    ],
)
def test_a_code_pattern_is_read_as_meant_or_not_passed(repo, pattern, path, code, expected):
    repo.policy(ban(f"code.matches(target, '{pattern}')", path))
    assert fate(repo.write({path: code}).load().check()) == expected


@pytest.mark.parametrize(("goal", "expected"), [("real.txt", "found"), ("gone.txt", "fails"), ("../out.txt", "fails")])
def test_a_link_that_a_rule_picks_out(repo, goal, expected):
    repo.policy(ban(SSN, "*.csv")).write({"real.txt": "SSN", "../out.txt": "SSN"})
    (repo.root / "a.csv").symlink_to(goal)
    assert fate(repo.load().check()) == expected


def test_a_sweeping_rule_meets_a_linked_file_once(repo):
    repo.policy(ban(SSN)).write({"AGENTS.md": "SSN"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [ruling.action.target for ruling in repo.load().check().rulings] == ["AGENTS.md"]


@pytest.mark.parametrize(
    ("rules", "project", "expected"),
    [
        (ban(SSN, "lib/"), "", "fails"),
        (ban(SSN, "lib/src/*.py"), "", "fails"),
        ("", layers(low="lib/src/"), "fails"),
        (ban(SSN, "*.py"), "", "counted"),
        (ban(SSN), "", "counted"),
        (ban(SSN, "lib/"), "ignore: [lib/]", "quiet"),
    ],
)
def test_a_submodule(repo, rules, project, expected):
    commit = repo.policy(rules, project).commit({"app/a.py": ""})
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    assert fate(repo.load().check()) == expected
    assert fate(repo.load().check(staged=True)) == expected


def test_a_sparse_checkout_is_read_from_the_index(repo):
    repo.policy(ban(SSN)).commit({"app/a.py": "", "lib/b.py": "# SSN"})
    repo.git("sparse-checkout", "set", ".repolaw", "app")
    assert [ruling.action.target for ruling in repo.load().check().rulings] == ["lib/b.py"]


def test_a_sparse_partial_clone_fetches_nothing_and_fails(repo, tmp_path):
    repo.policy(ban(SSN)).commit({"app/a.py": "", "lib/b.py": "# SSN"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--sparse", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.git("sparse-checkout", "set", ".repolaw", "app")
    held = clone.git("count-objects", "-v")
    assert [note.path for note in clone.load().check().coverage.undecided] == ["lib/b.py"]
    assert clone.git("count-objects", "-v") == held


def test_a_file_that_git_was_told_not_to_miss(repo):
    repo.policy(ban(SSN)).commit({"a.txt": "SSN"})
    repo.git("update-index", "--skip-worktree", "a.txt")
    assert fate(repo.write({"a.txt": None}).load().check()) == "fails"


@pytest.mark.parametrize(
    ("path", "added", "verdict"),
    [
        ("build.sbt", 'implementation("a:b:1")\n', "undetermined"),
        ("Gemfile", "gem 'b'\n", "undetermined"),
        ("setup.cfg", "[flake8]\n", "permitted"),
    ],
)
def test_a_manifest_that_has_no_reader(repo, path, added, verdict):
    repo.policy(project="{use: codebase, tables: {approved_dependency: ['pkg:a']}}").commit({"a.py": "", path: ""})
    repo.write({path: added}).git("add", "-A")
    assert repo.load().check(staged=True).verdict == verdict


@pytest.mark.parametrize(
    ("syntax", "arguments", "expected"),
    [
        ("{any: [{pattern: $A.unwrap()}, {pattern: $A.expect($B)}]}", "x", "quiet"),
        ("{any: [{pattern: $A.unwrap()}, {pattern: $A.expect($B)}]}", "x.expect(y)", "found"),
        ("{kind: unsafe_block}", "f(x)", "quiet"),
        ("{kind: unsafe_block}", "vec![unsafe { x }]", "found"),
    ],
)
def test_a_syntax_object_and_a_macro(repo, syntax, arguments, expected):
    repo.policy(f"{{id: r, forbid: keep, target: [src/], syntax: {{s: {syntax}}}, when: 'code.matches(target, s)'}}")
    repo.write({"src/a.rs": f'fn f() {{ println!("{{}}", {arguments}); }}', "src/py.typed": "", "src/a.xyz": "a"})
    assert fate(repo.load().check()) == expected


def test_added_text_that_cannot_be_read(repo):
    repo.policy(ban("text.added(target, 'SSN')", "*.csv", "write")).commit()
    repo.write({"a.csv": b"SSN\0"}).git("add", "-A")
    assert fate(repo.load().check(staged=True)) == "fails"


def test_an_import_through_a_linked_folder(repo):
    repo.policy(project=layers()).write({"app/a.js": "", "core/b.js": "import './up/a.js'"})
    (repo.root / "core/up").symlink_to("../app")
    assert fate(repo.load().check()) == "fails"


def test_a_root_that_is_itself_a_python_package(tmp_path):
    root = Repo(tmp_path / "svc").policy(project=layers())
    assert (
        fate(root.write({"__init__.py": "", "app/a.py": "", "core/b.py": "import svc.app.a"}).load().check()) == "found"
    )


@pytest.mark.parametrize(("line", "expected"), [("from app.a import x", "fails"), ("from app import Flask", "quiet")])
def test_a_python_package_that_may_be_on_the_path(repo, line, expected):
    packages = {f"{folder}/__init__.py": "" for folder in ("p", "p/app", "p/core")}
    repo.policy(project=layers("p/app/", "p/core/")).write({**packages, "p/app/a.py": "", "p/core/b.py": line})
    assert fate(repo.load().check()) == expected
