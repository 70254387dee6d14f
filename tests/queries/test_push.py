"""`check --push`, and the facts about git."""

import pytest
from conftest import Repo, outcomes

from repolaw.model.errors import RepolawError

NONE = "0" * 40
SIGNED = "work\n\nSigned-off-by: Ada <ada@example.com>"


def pushed(repo, new, ref, old=NONE, **options):
    return repo.load().check(push=f"HEAD {new} refs/{ref} {old}\n", all=True, **options)


def test_flags_follow_from_what_the_remote_has(repo):
    old, new = repo.commit(), repo.commit()
    situations = [
        (new, "heads/a/b", old, "origin/a/b", ()),
        (new, "heads/a", NONE, "origin/a", ()),
        (old, "heads/a", new, "origin/a", ("forced",)),
        (new, "heads/a", "1" * 40, "origin/a", ("forced",)),
        (NONE, "heads/a", old, "origin/a", ("deletes",)),
        (new, "tags/v1", old, "origin/v1", ("forced", "tag")),
    ]
    for *line, target, flags in situations:
        assert pushed(repo, *line).rulings[0].action[:3] == ("push", target, flags)


def test_only_commits_that_the_remote_lacks_are_judged(repo):
    repo.policy(project="{use: process, tables: {sign_off: required}}")
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    assert pushed(repo, repo.commit(message=SIGNED), "heads/topic").verdict == "permitted"
    fixup, tip = repo.commit(message="fixup! work"), repo.commit(message=SIGNED)
    [ruling] = pushed(repo, tip, "heads/topic").rulings
    assert [part.action.target for part in ruling.parts if part.verdict == "forbidden"] == [fixup]


@pytest.mark.parametrize(
    ("remote", "target"),
    [("origin", "origin/main"), ("../known.git", "origin/main"), ("https://a:token@example.com/x.git", "url/main")],
)
def test_a_protected_branch_is_known_however_the_remote_is_named(repo, remote, target):
    tip = repo.policy(project="{use: process, tables: {protected_branch: main}}").commit()
    repo.git("remote", "add", "origin", "../known.git")
    [ruling] = pushed(repo, tip, "heads/main", remote=remote).rulings
    assert ruling.action.target == target
    assert ruling.verdict == "forbidden"
    assert pushed(repo, tip, "tags/main", remote=remote).verdict == "permitted"


def test_a_new_tag_is_a_created_ref(repo):
    tip = repo.policy("- {id: annotate, forbid: create-ref, when: [is(tag), not is(annotated)]}").commit()
    repo.git("tag", "-m", "one", "v1")
    assert pushed(repo, repo.git("rev-parse", "v1"), "tags/v1").verdict == "permitted"
    assert outcomes(pushed(repo, tip, "tags/v2")) == {"annotate": "applied"}


def test_nothing_to_push_passes_and_nonsense_is_an_error(repo):
    repo.commit()
    assert repo.load().check(push="\n").verdict == "permitted"
    for line, said in (
        ("main", "is not a line that git would give"),
        (f"a {'1' * 40} refs/heads/a {NONE}", "not a commit"),
    ):
        with pytest.raises(RepolawError, match=said):
            repo.load().check(push=line)


FACTS = {  # each condition's outcome in a full clone and in a shallow one
    "git.branch == main": ("applied", "applied"),
    "git.branch == topic": (None, None),
    'git.ref("v*")': ("applied", "undecided"),
    "git.ref(gone)": (None, "undecided"),
    "git.is_ancestor(v1, main)": ("applied", "undecided"),
    "git.is_ancestor(main, v1)": (None, "undecided"),
    "git.is_ancestor(gone, main)": ("undecided", "undecided"),
    "ref.commit(v1) != ref.commit(main)": ("applied", "undecided"),
    "now - ref.date(v1) > 365d": ("applied", "undecided"),
    "now - ref.date(main) > 365d": (None, None),
}


@pytest.mark.parametrize("shallow", [False, True])
def test_git_facts_are_undecided_where_history_is_missing(repo, tmp_path, monkeypatch, shallow):
    repo.policy("".join(f"- {{id: r{n}, forbid: repo, when: ['{fact}']}}\n" for n, fact in enumerate(FACTS)))
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
        repo.git("tag", "v1", repo.commit())
    repo.commit()
    repo.git("clone", "-q", *["--depth=1"] * shallow, repo.root.as_uri(), str(tmp_path / "clone"))
    found = outcomes(Repo(tmp_path / "clone").load().check())
    assert {fact: found.get(f"r{n}") for n, fact in enumerate(FACTS)} == {f: o[shallow] for f, o in FACTS.items()}
