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
        ("requirements/dev.in", "old-one", REQUIREMENTS, "a-b c d e f"),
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
