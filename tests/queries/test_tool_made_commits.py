"""The commits of bots and of `git revert`, and git's own settings."""

import pytest
from conftest import git_that_first_runs, outcomes

BOT = "updater[bot] <1+updater[bot]@example.com>"


def on_a_branch(repo, tables):
    repo.policy(project=f"{{use: process, tables: {tables}}}").commit()
    repo.git("switch", "-qc", "topic")


@pytest.mark.parametrize(
    ("author", "signer", "verdict"),
    [
        (BOT, "updater[bot] <support@example.com>", "permitted"),
        (BOT, "other[bot] <support@example.com>", "forbidden"),
        ("Update Bot <bot@example.com>", "Update Bot <support@example.com>", "permitted"),
        ("Ada Talbot <ada@example.com>", "Ada Talbot <other@example.com>", "forbidden"),
        ("Ada <ada@example.com>", "Ada <other@example.com>", "forbidden"),
    ],
)
def test_only_a_bot_may_sign_with_another_address(repo, author, signer, verdict):
    on_a_branch(repo, "{sign_off: required}")
    repo.git("commit", "--allow-empty", f"--author={author}", "-m", f"Bump\n\nSigned-off-by: {signer}")
    assert repo.load().check(base="main").verdict == verdict


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ('Revert "fix: a"', "permitted"),
        ('Revert "Revert "fix: a""', "permitted"),
        ('Reapply "fix: a"', "permitted"),
        ('Revert "fix: a (#1)" (#2)', "permitted"),
        ("Revert \"Merge branch 'a'\"\n\nThis reverts commit abc, reversing\nchanges made to def.", "permitted"),
        ('Revert "Revert "Merge branch \'a\'""', "permitted"),
        ('Revert "a"', "forbidden"),
        ('Revert "fix: a" and more', "forbidden"),
    ],
)
def test_a_revert_has_the_form_of_what_it_undoes(repo, message, verdict):
    on_a_branch(repo, "{subject_form: '^fix: '}")
    assert repo.load().check(staged=True, message=message).verdict == verdict


@pytest.mark.parametrize(
    ("setting", "encoding"), [("i18n.logOutputEncoding", "utf-8"), ("i18n.commitEncoding", "latin-1")]
)
def test_git_s_encodings_change_no_verdict(repo, tmp_path, setting, encoding):
    on_a_branch(repo, "{subject_form: '^é', sign_off: required}")
    repo.git("config", setting, "ISO-8859-1")
    with (repo.root / ".git/config").open("ab") as config:
        config.write("[user]\nname = Zoë\n".encode(encoding))
    (tmp_path / "message").write_bytes("é ok".encode(encoding))
    repo.run("install", "git")
    repo.git("commit", "--allow-empty", "--signoff", "-F", str(tmp_path / "message"))
    assert outcomes(repo.load().check(base="main")) == {}


def test_a_git_that_is_too_old_is_named(repo, tmp_path, monkeypatch):
    repo.commit()
    older = 'case "$*" in *" version") echo git version 2.25.1; exit;; *--end-of-options*) exit 1;; esac'
    monkeypatch.setenv("PATH", git_that_first_runs(older, tmp_path), prepend=":")
    done = repo.run("check", "--staged")
    assert done.returncode == 2
    assert "this is git 2.25, and repolaw needs 2.30" in done.stderr
