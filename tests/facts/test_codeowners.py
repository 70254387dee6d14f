"""CODEOWNERS, as GitHub and GitLab read it."""

import json

import pytest
from conftest import shared

from repolaw.facts.owners import Owners
from repolaw.formats import github_codeowners, gitlab_codeowners
from repolaw.report import text as text_format


def owners(text, path):
    lines, _ = github_codeowners.parse(text)
    return " ".join(Owners(lines=lines).of_path(path))


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("docs/* @a", "docs/y.md", "a"),
        ("docs/* @a", "docs/x/y.md", ""),
        ("/apps/ @a\n/apps/gh", "apps/gh/f", ""),
        ("/apps/ @a\n/apps/gh", "apps/f", "a"),
        (r"/p/\[id\].js @a", "p/[id].js", "a"),
        (r"/p/\[id\].js @a", "p/i.js", ""),
        ("*.[ch] @b", "a.c", ""),
        ("*.[ch] @b", "a.[ch]", ""),
        ("* @a\n!x @c", "x", "a"),
        ("svc/*/api/** @a", "svc/a/api/h.go", "a"),
        ("/Docs/ @a", "docs/x", ""),
        (r"a\ b/ @a", "a b/c", "a"),
        ("# all\n*\t@a @o/t b@example.com # @c", "x/y", "a o/t b@example.com"),
        ("* @a\n* nobody", "x", "a"),
    ],
)
def test_who_owns_a_path(text, path, expected):
    assert owners(text, path) == expected


def test_the_cases_of_another_implementation():
    cases = json.loads(shared("codeowners.json"))
    expected = {(case["pattern"], path): owned for case in cases for path, owned in case["paths"].items()}
    assert {(pattern, path): bool(owners(f"{pattern} @a", path)) for pattern, path in expected} == expected


def test_the_base_file_in_dot_github_is_the_only_one_read(repo):
    repo.policy(project="{use: process, groups: {owner_approval: a.txt}, tables: {member: [[o/t, kim]]}}")
    repo.commit({".github/CODEOWNERS": "* @lin @O/T\r\n*.[ch] @x\r\n", "CODEOWNERS": "* @root"})
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({".github/CODEOWNERS": "* @new", "a.txt": ""})
    reports = {
        who: repo.load().check(base="main", facts=[f"pr.approved_by({who})"]) for who in ("lin", "kim", "root", "new")
    }
    assert [who for who, report in reports.items() if report.verdict == "permitted"] == ["lin", "kim"]
    assert "line 2" in reports["lin"].coverage.unread[0].reason


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("[A] @a\nsrc/", "src/x/y.py", "a"),
        ("[A] @a\nsrc/ @b", "src/y.py", "b"),
        ("* @a\n[B]\n*.py @b\n^[C][2] @c @@maintainers\n*", "y.py", "a b c @maintainer"),
        ("[A]\n* @a\n[B]\nx @b\n[a]\n*.py @c", "y.py", "c"),
        ("[A] @a\n!*.lock\n*\n[B] @b\n*", "x/y.lock", "b"),
        ("docs @a", "docs/y.md", ""),
        ("a/b @a", "x/a/b", "a"),
        ("/docs/* @a", "docs/x/y.md", ""),
        ("/docs/** @a", "docs/x/y.md", ""),
        ("/docs/**/*.md @a", "docs/y.md", "a"),
        ("*.[ch] @a", ".x.c", "a"),
        ("*.[!ch] @a", "x.c", ""),
        ("*.[z-a] @a", "x.c", ""),
        (r"a\ b/ @g/sub/team # ask @b", "a b/c", "g/sub/team b"),
        (r"\#x a@example.com", "#x", "a@example.com"),
    ],
)
def test_who_owns_a_path_on_gitlab(text, path, expected):
    lines, _ = gitlab_codeowners.parse(text)
    assert " ".join(Owners(lines=lines).of_path(path)) == expected


@pytest.mark.parametrize("text", ["[Dd]ocs/ @a", "[A @a", "[A] [2] @a", "[A] @a\nsrc/ # ours"])
def test_what_gitlab_would_misread_is_a_fault(text):
    _, [fault] = gitlab_codeowners.parse(text)
    assert "GitLab" in fault


@pytest.mark.parametrize(
    ("text", "approvers", "verdict"),
    [
        ("[A] @a\n*\n[B] @b\n*", "a", "forbidden"),
        ("[A] @a\n*\n[B] @b\n*", "ab", "permitted"),
        ("[A][2] @a @b @c\n*", "ad", "forbidden"),
        ("[A][2] @a @b @c\n*", "ac", "permitted"),
        ("[A] @a\n*\n^[B] @b\n*", "a", "permitted"),
        ("[A] @a\n*\n^[B] @b\n*", "b", "forbidden"),
        ("^[B] @b\n*", "", "permitted"),
        ("^[B] @b\n*\n[b] @c\nother", "", "forbidden"),
        ("[A][2] @a @o/t\n*", "ab", "undetermined"),
    ],
)
def test_each_required_section_needs_its_approvals(repo, text, approvers, verdict):
    assert merge_request(repo, {"CODEOWNERS": text}, approvers).verdict == verdict


def test_the_finding_names_the_owners_who_are_still_needed(repo):
    report = merge_request(repo, {"CODEOWNERS": "[A] @a\n*\n[B][2] @b @c @d\n*\n[E] @e\n*\n^[F] @f\n*"}, "ab")
    assert "a.txt has owners, and needs the approval of 2 of b, c or d, and of e\n" in text_format.render(report)


def test_the_merge_request_says_which_forge_s_file_counts(repo):
    files = {".github/CODEOWNERS": "* @a", ".gitlab/CODEOWNERS": "* @b"}
    assert merge_request(repo, files, "a").verdict == "forbidden"


def merge_request(repo, files, approvers):
    repo.policy(project="{use: process, groups: {owner_approval: a.txt}}").commit(files)
    repo.git("checkout", "-q", "-b", "topic")
    approvals = [{"user": {"username": who}} for who in approvers]
    record = {"iid": 1, "sha": repo.commit({"a.txt": ""}), "author": {"username": "ada"}, "approved_by": approvals}
    (repo.root.parent / "mr.json").write_text(json.dumps(record))
    return repo.load().check(base="main", pr=repo.root.parent / "mr.json")
