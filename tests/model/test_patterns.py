import random

import pytest
from pathspec import GitIgnoreSpec
from reading import rule, truth

import repolaw
from repolaw.model import patterns


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("svc/*/api/**", "svc/a/api/h.go", "svc/a/b/api/h.go"),
        ("docs/", "docs/a.md", "src/docs/a.md"),
        ("docs/*", "docs/a/b.md", "docs"),
        ("CHANGELOG.md", "vendor/x/CHANGELOG.md", "OLD-CHANGELOG.md"),
        ("/CHANGELOG.md", "CHANGELOG.md", "x/CHANGELOG.md"),
        ("*.env", "a\nb/c.env", ".env.local"),
        ("*.env", ".env", "A.ENV"),
        ("[[:digit:]]*", "1a", "a1"),
        ("[[:xdigit:]]", "f", "g"),
        ("a[!b]c", "axc", "a/c"),
        ("./src/", "src/a", "x/src/a"),
        ("*.{js,ts}", "a/b.ts", "b.tsx"),
        ("{a,b/{c,d}}/x", "b/d/x", "b/x"),
        (r"app/\[id\]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("caf\u00e9/", "cafe\u0301/a", "cafe/a"),
        ("cafe\u0301/", "caf\u00e9/a", "cafe/a"),
        ("sql", "database/sql", "pkg:database/sql"),
        ("src/", "src/a", "/other/src/a"),
        ("//etc/", "/etc/hosts", "etc/hosts"),
        ("pkg:sqlalchemy", "pkg:sqlalchemy.orm", "pkg:sqlalchemy_utils"),
        ("pkg:x.io/app", "pkg:x.io/app/db", "pkg:x.io/app-utils"),
        ("pkg:@co/*", "pkg:@co/ui/button", "@co/ui"),
    ],
)
def test_what_a_pattern_covers(pattern, inside, outside):
    assert patterns.fault(pattern) is None
    assert patterns.winner([pattern], [inside])
    assert not patterns.winner([pattern], [outside])


def test_the_last_pattern_that_matches_wins():
    assert not patterns.winner(["build/", "!build/keep"], ["build/keep"])
    assert patterns.winner(["!build/keep", "build/"], ["build/keep"])


@pytest.mark.parametrize(
    ("pattern", "name", "captured"),
    [
        ("internal/{name}/", "internal/a/b/c.go", "a"),
        ("{a,b}/{name}.py", "b/x.py", "x"),
        ("pkg:app.{name}", "pkg:app.a.b", "a"),
    ],
)
def test_a_capture_is_one_segment(pattern, name, captured):
    assert patterns.winner([pattern], [name]) == (pattern, captured)


@pytest.mark.parametrize(
    "path",
    [
        "app/[id]/page.tsx",
        "app/[...slug]/page.tsx",
        "a/{b,c}",
        "a/{b}",
        "!a",
        "#a",
        "~/a",
        "a*?",
        "a\\b",
        "a/b ",
        "a/it’s.md",
        "a/**x",
        "a/etc...",
    ],
)
def test_any_path_can_be_written_as_a_pattern(path):
    pattern = patterns.exactly(path)
    assert patterns.fault(pattern) is None
    assert patterns.winner([pattern], [path])
    assert not patterns.winner([pattern], ["x/" + path])


@pytest.mark.parametrize(
    "pattern",
    [
        "pkg:x.io/internal/...",
        "./...",
        "src\\api",
        "src\\api\\",
        "#x",
        "",
        "!",
        "!a",
        "src/**.py",
        "[z-a]",
        "../a",
        "[a[:digt:]]",
        "app/[...slug]/",
        "{a,b}" * 11,
    ],
)
def test_a_pattern_that_cannot_work_is_refused(repo, pattern):
    with pytest.raises(repolaw.PolicyError) as caught:
        repo.policy(project=f"version: 1\nignore: ['{pattern}']").load()
    assert {problem.place.line for problem in caught.value.problems} == {2}
    assert pattern in str(caught.value)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("src", True),
        ("x/../src/a", True),
        ("{root}/src/a", True),
        ("src/../b", False),
        ("../other/src/a", False),
        ("?", None),
    ],
)
def test_a_target_is_normalised_first(repo, target, expected):
    repo.policy(rule('path.matches(target, "src/")', kind="delete")).write({"src/a": "", "b": "", "../other/src/a": ""})
    assert truth(repo.load().why("delete", target.format(root=repo.root))) is expected


def test_our_own_module_answers_to_its_import_name(repo):
    repo.policy(rule('path.matches(target, "pkg:app.db")', kind="import"))
    assert truth(repo.write({"m.py": "import app.db", "src/app/db.py": ""}).load().check()) is True


def test_paths_agree_with_pathspec():
    """But for a closing slash, which ties a pattern to the root here, so such patterns get an opening one too."""
    chance = random.Random(1)
    segments = ["a", "b", "ab", "a.py", "*", "*.py", "a*", "?", "[ab]", "[!a]", "[a-b]*", "**"]
    for _ in range(1000):
        body = "/".join(chance.choices(segments, k=chance.randint(1, 4)))
        pattern = chance.choice(["{}", "/{}", "/{}/"]).format(body)
        if pattern.endswith("**/"):  # git, like repolaw, wants a folder there, and pathspec does not
            continue
        spec = GitIgnoreSpec.from_lines([pattern])
        for _ in range(20):
            path = "/".join(chance.choices(["a", "b", "ab", "c", "a.py"], k=chance.randint(1, 4)))
            found = bool(patterns.winner([pattern], [path]))
            assert found == spec.match_file(path), (pattern, path)
            assert not found or path.startswith(patterns.beginning(pattern))
