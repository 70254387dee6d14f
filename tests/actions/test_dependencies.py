"""`add-dependency`, from the manifests."""

import json

import pytest


def added(repo, path, old, new):
    repo.write({path: old})
    report = repo.load().why("write", path, content=new)
    return [part.action for part in report.rulings[0].walk() if part.action.kind == "add-dependency"]


GO = "module m\nrequire x.io/old v2\nrequire (\n\tx.io/a v1 // why\n\tx.io/b v1 // indirect\n)\nexclude x.io/c v1\n"
REQUIREMENTS = """Old_One==2
-r other.txt
--index-url https://example.com/simple
# comment
A.b[x]>=1 ; python_version < "4"
c==1 \\
    --hash=sha256:00
-e .
./local
here @ file:///here
-e git+https://example.com/d.git#egg=d
-e git+git@example.com:e.git#egg=e
f @ https://example.com/f.zip
"""
PYPROJECT = """[project]
name = "me"
dependencies = ["old>=2", "a"]
optional-dependencies = {all = ["me[x]", "b"]}
[dependency-groups]
dev = ["c", {include-group = "x"}]
[tool.poetry.group.dev.dependencies]
python = "3"
d = {version = "1"}
"""
PACKAGE = {
    "dependencies": {"@s/a": "1", "alias": "npm:b@1", "ours": "workspace:*"},
    "devDependencies": {"old": "2"},
    "scripts": {"c": ""},
}
CARGO = """[dependencies]
old = "2"
alias = {package = "a"}
ours = {path = "../ours"}
shared.workspace = true
[target.'cfg(unix)'.dev-dependencies.b]
version = "1"
"""


@pytest.mark.parametrize(
    ("path", "old", "new", "names"),
    [
        ("go.mod", "module m\nrequire x.io/old v1", GO, "x.io/a"),
        (
            "requirements/dev.in",
            "old-one",
            REQUIREMENTS,
            "a-b c d d@git+https://example.com/d.git e e@git+git@example.com:e.git f f@https://example.com/f.zip",
        ),
        ("pyproject.toml", 'project.dependencies = ["old"]', PYPROJECT, "a b c d"),
        ("web/package.json", '{"dependencies": {"old": "1"}}', json.dumps(PACKAGE), "@s/a b"),
        ("Cargo.toml", 'dependencies.old = "1"', CARGO, "a b"),
        ("vendor/x/go.mod", "", GO, ""),
        ("notes.txt", "", "a", ""),
        ("package.json", "{", '{"dependencies": {"a": "1"}, "devDependencies": []}', "a"),
        ("pyproject.toml", "", "project = 1\ntool = [1]", ""),
    ],
    ids=lambda value: value[:16],
)
def test_only_new_outside_dependencies_are_added(repo, path, old, new, names):
    assert [action.target for action in added(repo, path, old, new)] == [f"pkg:{name}" for name in names.split()]


def test_a_dependency_points_at_its_line(repo):
    assert [action.line for action in added(repo, "requirements.txt", "a", "a\n\nPy_Yaml")] == [3]


@pytest.mark.parametrize("path", ["package.json", "pyproject.toml", "Cargo.toml"])
def test_a_broken_manifest_may_have_gained_anything(repo, path):
    assert [action.target for action in added(repo, path, "", "{[")] == ["?"]


def test_a_moved_manifest_adds_nothing(repo):
    repo.policy("- {id: none, forbid: add-dependency}").commit({"requirements.txt": "a\nb\n"})
    repo.git("mv", "requirements.txt", "requirements-dev.txt")
    assert repo.load().check(staged=True).verdict == "permitted"


def names_added(repo, files):
    """By a commit of these files."""
    repo.policy("- {id: none, forbid: add-dependency}")
    if not (repo.root / ".git").exists():
        repo.commit()
    repo.write(files).git("add", "-A")
    actions = [action for ruling in repo.load().check(staged=True).rulings for action in ruling.walk()]
    return sorted(each.action.target.removeprefix("pkg:") for each in actions if each.action.kind == "add-dependency")


KOTLIN_SCRIPT = """
plugins { id("a.plugin") version "1"; kotlin("jvm") version "2"; id("our.own"); `java-library` }
dependencies {
    implementation(platform("g:bom:1"))  // implementation("g:no:1")
    "debugImplementation"("g:b") { exclude(group = "g", module = "no") }
    testImplementation(kotlin("test"))
    api(
        group = "g", name = "c", version = "$v"
    )
    add("kapt", "g:d:${versions["d"]}")
    implementation(project(":core"))
    implementation(projects.core.data)
}
val url = "jdbc:h2:mem"
"""
GROOVY_SCRIPT = """
ext.deps = [a: 'g:a:1']
dependencies {
    implementation 'g:b:1',
        "g:c:$version"
    runtimeOnly group: 'g', name: 'd'
    compileOnly files('x.jar')
}
"""
CATALOG = """
[libraries]
a-core = "g:a:1"
b = {module = "g:b", version.ref = "b"}
c = {group = "g", name = "c"}
[bundles]
both = ["b", "c"]
[plugins]
p = {id = "g.p", version = "1"}
own = {id = "our.own"}
"""
POM = """<project><groupId>us</groupId><artifactId>app</artifactId><properties><g>g</g></properties>
<dependencies>
  <dependency><groupId>${g}</groupId><artifactId>a</artifactId>
    <exclusions><exclusion><groupId>g</groupId><artifactId>no</artifactId></exclusion></exclusions></dependency>
  <dependency><groupId>${project.groupId}</groupId><artifactId>core</artifactId></dependency>
</dependencies>
<build><plugins><plugin><artifactId>p</artifactId></plugin></plugins></build></project>"""
CORE = (
    "<project><parent><groupId>us</groupId><artifactId>app</artifactId></parent><artifactId>core</artifactId></project>"
)
SETUP = "[metadata]\nname = me\n[options]\ninstall_requires =\n  A>=1  # why\n  b; os_name == 'nt'\n"
SETUP += "[options.extras_require]\nall = me[x]\nx = file: more.txt\n[flake8]\nselect = E"
COMPILED = (
    "a==1 \\\n    --hash=sha256:0\n    # via\n    #   -c c.txt\n    #   b\nb==1\n    # via -r requirements.in\nc==1"
)
UV = """project.dependencies = ["a", "b", "c"]
[tool.uv.sources]
a = {git = "https://me:password@x.io/a", tag = "1"}
b = {workspace = true}
c = [{index = "mirror", marker = "x"}]"""

MANIFESTS = {
    "Gradle in Kotlin": (
        {"build.gradle.kts": KOTLIN_SCRIPT},
        "a.plugin g:b g:bom g:c g:d org.jetbrains.kotlin.jvm org.jetbrains.kotlin:kotlin-test",
    ),
    "Gradle in Groovy": ({"build.gradle": GROOVY_SCRIPT}, "g:a g:b g:c g:d"),
    "a name that Gradle computes": ({"build.gradle": 'dependencies { api Deps.a\n api "$g:b:1" }'}, "? ?"),
    "any configuration": (
        {"build.gradle": "dependencies {\n providedRuntime('g:a') { because 'x' }\n jooq 'g:b'\n}\nmainClass 'x:y'"},
        "g:a g:b",
    ),
    "a variable of the script": (
        {"build.gradle.kts": 'dependencies {\nval bom = platform("g:a:1")\napi(bom)\napi("g", "b", "1")\n}'},
        "g:a g:b",
    ),
    "a catalog in the settings": ({"settings.gradle": "library('a', 'g', 'a'); plugin('p', 'g.p')"}, "g.p g:a"),
    "a marker on one line": ({"setup.cfg": "[options]\ninstall_requires = a; python_version<'3'"}, "a"),
    "a folder of requirements": ({"requirements/prod/base.txt": "a"}, "a"),
    "an example named for a package": (
        {"requirements.txt": "flask", "examples/flask/pyproject.toml": 'project.name = "flask"'},
        "flask",
    ),
    "a member of another version": (
        {"package.json": '{"workspaces": ["a"], "dependencies": {"vue": "^3"}}', "a/package.json": '{"name": "vue"}'},
        "vue",
    ),
    "a version catalog": ({"gradle/libs.versions.toml": CATALOG}, "g.p g:a g:b g:c"),
    "Maven": ({"pom.xml": POM, "core/pom.xml": CORE}, "g:a org.apache.maven.plugins:p"),
    "Pipfile": (
        {"Pipfile": '[requires]\npython_version = "3"\n[packages]\nA = "*"\nm.path = "."\n[docs]\nb = {git = "u"}'},
        "a b b@u",
    ),
    "setup.cfg": ({"setup.cfg": SETUP, "more.txt": "c"}, "a b c"),
    "a broken setup.cfg": ({"setup.cfg": "install_requires = a"}, "?"),
    "included files": ({"requirements.txt": "-r d/x.txt", "d/x.txt": "a\n-r y.pip", "d/y.pip": "b\n-r x.txt"}, "a b"),
    "an included address": ({"requirements.txt": "-r https://x.io/r.txt"}, "?"),
    "compiled pins": ({"requirements.txt": COMPILED}, "b c"),
    "prose": ({"system-requirements.txt": "Linux\nGit\nA recent browser"}, ""),
    "requirements under such a name": ({"dev-requirements.txt": "a\nb[c]  # d"}, "a b"),
    "requirements with one slip": ({"requirements.txt": "a\nb\nc d"}, "a b"),
    "uv's sources": ({"pyproject.toml": UV}, "a a@https://x.io/a c c@mirror"),
    "Poetry's sources": ({"pyproject.toml": 'tool.poetry.dependencies.a = {git = "u"}'}, "a a@u"),
    "a project of the repository": (
        {"pyproject.toml": 'project.dependencies = ["my-lib"]', "lib/pyproject.toml": 'project.name = "my_lib"'},
        "",
    ),
    "Cargo's sources": (
        {"Cargo.toml": '[dependencies]\na = {git = "u"}\n[patch.crates-io]\nb = {git = "v"}\nc = {path = "c"}'},
        "a a@u b b@v",
    ),
    "npm's sources": (
        {"package.json": '{"dependencies": {"a": "x/a#1", "b": "https://x.io/b.tgz", "c": "catalog:", "d": "npm:^1"}}'},
        "a a@x/a b b@https://x.io/b.tgz c d",
    ),
    "npm's overrides": (
        {
            "package.json": '{"overrides": {"a": {".": "1", "b": "npm:c@1"}}, '
            '"resolutions": {"a/**/@s/d": "github:x/d"}}'
        },
        "@s/d @s/d@github:x/d c",
    ),
    "pnpm's catalog": ({"pnpm-workspace.yaml": "catalog: {a: '1', b: 'github:x/b'}"}, "b b@github:x/b"),
    "Go's replace": (
        {"go.work": "replace (\n x.io/a v1 => x.io/b v2\n x.io/c => ../c\n)"},
        "x.io/b x.io/c x.io/c@../c",
    ),
    "Go's tools": ({"go.mod": "module m\nrequire x.io/a v1 // indirect\ntool (\nx.io/a/cmd\nm/cmd\n)"}, "x.io/a"),
    "a Go module of the repository": (
        {"go.mod": "module m\nrequire x.io/a v1\nreplace x.io/a => ./a", "a/go.mod": "module x.io/a"},
        "",
    ),
}


@pytest.mark.parametrize(("files", "names"), MANIFESTS.values(), ids=MANIFESTS)
def test_manifests(repo, files, names):
    assert names_added(repo, files) == names.split()


INDIRECT = "module m\nrequire x.io/a v1 // indirect\n"
IMPORTER = 'package m\nimport "x.io/a/b"\n'
CHANGES = {
    "a catalog's entries are used": (
        {"gradle/libs.versions.toml": CATALOG},
        {"a/build.gradle.kts": "dependencies { api(libs.a.core); api(libs.bundles.both) }"},
        "g:a g:b g:c",
    ),
    "a new version": ({"build.gradle": "api 'g:a:1'\napi Deps.b"}, {"build.gradle": "api 'g:a:2'\napi Deps.b"}, ""),
    "a new revision": (
        {"requirements.txt": "a @ git+https://x.io/a@v1"},
        {"requirements.txt": "a @ git+https://x.io/a@v2"},
        "",
    ),
    "an old name from a new place": (
        {"package.json": '{"dependencies": {"a": "1"}}'},
        {"package.json": '{"dependencies": {"a": "github:x/a"}}'},
        "a@github:x/a",
    ),
    "only the included file": ({"requirements.txt": "-r x.txt", "x.txt": "a"}, {"x.txt": "a\nb"}, "b"),
    "an old file is included": ({"requirements.txt": "", "x.txt": "a"}, {"requirements.txt": "-r x.txt"}, "a"),
    "an indirect module is listed": ({"go.mod": "module m"}, {"go.mod": INDIRECT}, ""),
    "an indirect module is imported": ({"go.mod": INDIRECT}, {"a/a.go": IMPORTER}, "x.io/a"),
    "an imported module is listed": ({"go.mod": "module m", "a.go": IMPORTER}, {"go.mod": INDIRECT}, "x.io/a"),
    "it is imported once more": ({"go.mod": INDIRECT, "a.go": IMPORTER}, {"b.go": IMPORTER}, ""),
}


@pytest.mark.parametrize(("before", "after", "names"), CHANGES.values(), ids=CHANGES)
def test_changes(repo, before, after, names):
    repo.policy("- {id: none, forbid: add-dependency}").commit(before)
    assert names_added(repo, after) == names.split()


TOX = """[tox]
requires = a
[testenv]
deps =
    {[base]deps}
    py{311,312},!lint: b>=1
    -r{toxinidir}/requirements.txt
    {toxinidir}/local
    c{env:PIN:}
commands = pytest
[flake8]
select = E
"""


@pytest.mark.parametrize(
    ("path", "text", "targets"),
    [
        ("pyproject.toml", 'tool.rye.dev-dependencies = ["a"]', "pkg:a"),
        ("pyproject.toml", 'tool.pixi.feature.test.dependencies.a = "*"', "pkg:a"),
        ("pyproject.toml", 'tool.tox.legacy_tox_ini = "[testenv]\\ndeps = a"', "pkg:a"),
        ("pixi.toml", 'dependencies.a = "*"\ntarget.win.pypi-dependencies.b = "*"\ntasks.c = "d"', "pkg:a pkg:b"),
        ("hatch.toml", 'envs.test.dependencies = ["a"]', "pkg:a"),
        ("tox.toml", 'env_run_base.deps = ["a"]\nenv.lint.deps = ["b"]', "pkg:a pkg:b"),
        ("tox.ini", TOX, "pkg:a pkg:b pkg:c"),
        ("tox.ini", "[testenv]\ndeps = {env:MORE}", "?"),
        ("setup.cfg", "[testenv]\ndeps = a", "pkg:a"),
        ("environment-dev.yml", "dependencies:\n- a", "?"),
        ("ci/conda.yaml", "dependencies:\n- a", "?"),
        ("deploy/env.yaml", "region: west", ""),
        ("noxfile.py", "session.install('a')", "?"),
        ("project/plugins.sbt", 'addSbtPlugin("x" % "a" % "1")', "?"),
        ("deps.edn", "{:deps {a {}}}", "?"),
        ("packages.config", "<packages/>", "?"),
    ],
    ids=lambda value: value[:20],
)
def test_the_manifests_of_other_tools_are_read_or_undecided(repo, path, text, targets):
    repo.policy("- {id: r, forbid: add-dependency}")
    assert [action.target for action in added(repo, path, "", text)] == targets.split()


NEEDS_A = {
    "package.json": '{"dependencies": {"a": "1"}}',
    "Cargo.toml": 'dependencies.a = "1"',
    "pyproject.toml": 'project.dependencies = ["a"]',
    "go.mod": "require a v1",
}


@pytest.mark.parametrize(
    ("path", "files", "targets"),
    [
        ("apps/vendor/package.json", {}, ["pkg:a"]),
        ("vendor/x/package.json", {"package.json": '{"workspaces": ["vendor/*"]}'}, ["pkg:a"]),
        ("vendor/x/Cargo.toml", {"Cargo.toml": 'workspace.members = ["vendor/x"]'}, ["pkg:a"]),
        ("vendor/x/pyproject.toml", {"pyproject.toml": 'tool.uv.workspace.members = ["vendor/*"]'}, ["pkg:a"]),
        ("vendor/x/go.mod", {"go.work": "use ./vendor/x"}, ["pkg:a"]),
        ("vendor/x/package.json", {"package.json": '{"workspaces": ["apps/*"]}'}, []),
        ("vendor/x/package.json", {"package.json": '{"workspaces": ["vendor/*", "!vendor/x"]}'}, []),
        ("vendor/x/y/package.json", {"vendor/x/package.json": '{"workspaces": ["y"]}'}, []),
        ("node_modules/x/package.json", {"package.json": '{"workspaces": ["**"]}'}, []),
    ],
)
def test_a_project_of_the_repository_may_be_called_vendor(repo, path, files, targets):
    actions = added(repo.write(files), path, "", NEEDS_A[path.rpartition("/")[2]])
    assert [action.target for action in actions] == targets


APPENDED = "evil==1\r\n".encode("utf-16-le")


@pytest.mark.parametrize("path", ["requirements.txt", "go.mod", "build.gradle", "setup.cfg", "setup.py", "Gemfile"])
def test_a_manifest_with_nul_bytes_may_have_gained_anything(repo, path):
    assert names_added(repo, {path: b"\n" + APPENDED}) == ["?"]


def test_an_included_file_with_nul_bytes_may_have_gained_anything(repo):
    repo.commit({"requirements.txt": "-r base.txt\n"})
    assert names_added(repo, {"base.txt": APPENDED}) == ["?"]


def test_including_a_file_with_nul_bytes_may_add_anything(repo):
    repo.commit({"base.txt": APPENDED})
    assert names_added(repo, {"requirements.txt": "-r base.txt\n"}) == ["?"]


def test_a_build_script_with_a_lone_nul_is_read(repo):
    assert names_added(repo, {"build.gradle": b"def a = '\0'\napi 'g:a:1'\n"}) == ["g:a"]


def test_a_vendored_manifest_is_read_if_a_bad_glob_may_mean_it(repo):
    repo.commit({"Cargo.toml": '[workspace]\nmembers = ["vendor/[z-a]"]\n'})
    assert names_added(repo, {"vendor/a/Cargo.toml": '[dependencies]\nevil = "1"\n'}) == ["evil"]


def test_a_dependency_is_at_the_first_line_that_has_its_whole_name(repo):
    actions = added(repo, "requirements.txt", "", "a-b-c\nb-a\nA_B\na\n")
    assert {each.target: each.line for each in actions} == {"pkg:a-b-c": 1, "pkg:b-a": 2, "pkg:a-b": 3, "pkg:a": 4}
