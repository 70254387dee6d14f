"""CODEOWNERS, as GitHub reads it."""

import json

import pytest
from conftest import shared

from repolaw.facts.owners import Owners
from repolaw.formats import codeowners


def owners(text, path):
    lines, _ = codeowners.parse(text)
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
