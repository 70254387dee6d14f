"""`instruct`: a person's word for now."""

import time

import pytest

from repolaw.model.errors import RepolawError

RULES = """
- {id: locked, forbid: write, target: [api/]}
- {id: sealed, forbid: write, target: ['*.env'], strength: strict}
- {id: no-db, forbid: import, target: ['pkg:db']}
- {id: no-push, forbid: push}
"""


@pytest.fixture
def repo(repo):
    return repo.policy(RULES).write({"api/a.py": "", "api/[id].py": "", "api/i.py": "", "a.py": "", "a.env": ""})


def give(repo, verb, kind, target, flags=(), lasts="8h", folder=""):
    return repo.instruct(verb, kind, target, flags, lasts, folder)


def verdict(repo, *question, **options):
    return repo.load().why(*question, **options).verdict


@pytest.mark.parametrize(
    ("target", "folder", "allowed"),
    [
        ("api/a.py", "", ["api/a.py"]),
        ("a.py", "api", ["api/a.py"]),
        ("a.py", "", []),
        ("api/[id].py", "", ["api/[id].py"]),
        ("api/{a,i}.py", "", ["api/a.py", "api/i.py"]),
        ("api", "", ["api/a.py", "api/[id].py", "api/i.py"]),
        ("*", "", ["api/a.py", "api/[id].py", "api/i.py"]),
    ],
)
def test_allow_covers_what_it_names_and_never_lifts_a_strict_rule(repo, target, folder, allowed):
    give(repo, "allow", "write", target, folder=folder)
    paths = ("api/a.py", "api/[id].py", "api/i.py", "a.env")
    assert [path for path in paths if verdict(repo, "write", path) == "permitted"] == allowed


def test_never_beats_allow(repo):
    give(repo, "never", "write", "*.py")
    give(repo, "allow", "write", "a.py")
    assert verdict(repo, "write", "a.py") == "forbidden"


def test_allow_covers_the_parts_of_its_action_only(repo):
    give(repo, "allow", "write", "a.py")
    assert [verdict(repo, "write", path, content="import db") for path in ("a.py", "b.py")] == [
        "permitted",
        "forbidden",
    ]


@pytest.mark.parametrize(
    ("verb", "flags", "verdicts"),
    [
        ("allow", [], ["permitted", "forbidden"]),
        ("allow", ["forced"], ["permitted", "permitted"]),
        ("never", ["forced"], ["permitted", "forbidden"]),
    ],
)
def test_a_forced_push_has_to_be_named(repo, verb, flags, verdicts):
    repo.policy(RULES * (verb == "allow"))
    give(repo, verb, "push", "origin/main", flags)
    assert [verdict(repo, "push", "origin/main", flags=asked) for asked in ([], ["forced"])] == verdicts


def test_an_instruction_expires(repo, monkeypatch):
    give(repo, "allow", "write", "api/", lasts="30m")
    assert verdict(repo, "write", "api/a.py") == "permitted"
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert verdict(repo, "write", "api/a.py") == "forbidden"


def test_an_instruction_is_kept_outside_the_work_tree_until_it_is_revoked(repo):
    files = set(repo.root.rglob("*"))
    [given] = repo.json("instruct", "allow", "write", "api/", "--reason", "hotfix")["instructions"]
    assert "hotfix" in repo.run("instruct", "list").stdout
    assert set(repo.root.rglob("*")) == files
    assert repo.run("instruct", "revoke", given["id"]).returncode == 0
    assert verdict(repo, "write", "api/a.py") == "forbidden"


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [("wrte", {}, "write"), ("push", {"flags": ["force"]}, "forced"), ("write", {"lasts": "soon"}, "not a duration")],
)
def test_an_instruction_that_could_never_bear_is_refused(repo, kind, options, said):
    with pytest.raises(RepolawError, match=said):
        give(repo, "allow", kind, "a.py", **options)
