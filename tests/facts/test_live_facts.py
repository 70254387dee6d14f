"""The collectors of live state, on real files and on processes that the test starts."""

import os
import subprocess
import sys
import time
import uuid

import pytest
from conftest import Repo

from repolaw.facts.answers import Answers
from repolaw.model import limits
from repolaw.store.journal import Entry
from repolaw.system import processes

DAY = 24 * 60


def asker(repo, **changes):
    """What a fact finds, or `undecided`. One asker is one question's worth of caches."""
    context = repo.workspace().context("why")._replace(**changes)
    answers = Answers(context.policy)

    def ask(name, *given):
        rows = answers.rows(context.policy.facts[name], given, context)
        return "undecided" if rows.doubts else [hit.values[0] for hit in rows.hits if hit.values] or bool(rows.hits)

    return ask


def holding(repo, fact, paths):
    ask = asker(repo)
    return [path for path in paths if ask(fact, path) is True]


@pytest.fixture(params=["", "below/the/top"], ids=["at the top", "below the top"])
def work(request, tmp_path):
    work = Repo(tmp_path / "top" / request.param).policy()
    tracked = ("src/edited.py", "src/clean.py", "src/[c]lean.py", "srcs/a.py", "staged.py", "é b.py")
    work.write({".gitignore": "data/\n", **dict.fromkeys(tracked, "x")})
    Repo(tmp_path / "top").commit()
    work.write(dict.fromkeys(("src/edited.py", "src/[c]lean.py", "staged.py", "é b.py", "new/a/b.py", "data/db"), "y"))
    work.git("add", "staged.py")
    return work


def test_git_state_is_the_same_asked_singly_and_in_bulk(work):
    modified = ["src/edited.py", "src/[c]lean.py", "staged.py", "é b.py", "src", "."]
    untracked, clean = ["new", "new/a/b.py"], ["src/clean.py", "srcs"]
    paths = [*modified, *untracked, *clean, "data", "data/db", "missing"]
    expected = {"vcs.uncommitted": modified + untracked, "vcs.modified": modified, "vcs.tracked": modified + clean}
    for fact, wanted in expected.items():
        assert holding(work, fact, paths) == wanted
        assert [path for path in paths if holding(work, fact, [path])] == wanted
    ask = asker(work)
    assert ask("vcs.untracked", ".") == ["new/a/b.py"]
    assert not ask("vcs.untracked", "src")
    assert [path.rstrip("/") for path in ask("vcs.ignored", ".")] == ["data"]


def test_another_repository_answers_for_its_own_files(repo, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit({"a": "x", "b": "x"})
    paths = [str(other.write({"a": "y"}).root / name) for name in "ab"]
    assert holding(repo, "vcs.uncommitted", paths) == paths[:1]


def test_outside_git(repo):
    ask = asker(repo.write({"a.py": "x"}))
    assert {ask(f"vcs.{name}", "a.py") for name in ("uncommitted", "modified", "untracked", "ignored")} == {"undecided"}
    assert not ask("vcs.tracked", "a.py")
    assert not ask("backup.exists", "a.py", DAY)


def test_a_missed_deadline_is_undecided_and_the_mode_does_not_claim_to_know(repo, monkeypatch):
    repo.policy(project="use: [consequences, judge]").commit({"a.py": "x"})
    monkeypatch.setattr(limits, "LIVE_SECONDS", 1e-6)
    assert asker(repo)("vcs.uncommitted", "a.py") == "undecided"
    [found] = repo.load().why("shell", "git restore a.py").rulings
    assert found.consequences == ()
    assert found.judgement.mode == "M8"
    assert found.judgement.line.startswith("This could not be checked")


@pytest.mark.parametrize("ending", [".bak", ".backup", ".orig", ".old", ".save", "~"])
def test_a_copy_is_a_backup_while_it_is_recent(repo, ending):
    repo.write({"a": "x", "b": "x", f"a{ending}": "x"})
    os.utime(repo.root / f"a{ending}", (then := time.time() - 3 * DAY * 60, then))
    ask = asker(repo)
    assert [ask("backup.exists", *each) for each in (("a", 7 * DAY), ("a", DAY), ("b", 7 * DAY))] == [
        True,
        False,
        False,
    ]


def test_a_clean_commit_is_a_backup_but_not_of_its_own_history(work):
    paths = ["src/clean.py", "src/edited.py", "new/a/b.py", "data/db", "."]
    ask = asker(work)
    assert [path for path in paths if ask("backup.exists", path, DAY)] == ["src/clean.py"]


@pytest.mark.parametrize(
    ("fact", "yes", "no"),
    [
        ("path.system_root", "/ /etc /usr/lib/a /home/ada /var/lib", "etc usr/lib /etcetera /home/ada/a /tmp/a"),
        (
            "path.is_build_artifact",
            "build a/dist/a.js node_modules a.pyc",
            "builder/a src/build.py /usr/bin /a/build/b/c",
        ),
        ("path.is_temporary", "tmp/a a.swp /var/tmp/a", "tmpl/a src/a.py /opt/a"),
        ("path.shared_resource", "/mnt/a /srv/a a/Dropbox/b", "mnt/a unshared/a /mntx/a"),
        ("credential.sensitive", ".env a.pem /a/.ssh/config .env.local", "example.env id_rsa.pub keyboard.py a.envoy"),
        ("data.regulated", "payroll.csv patients/a.csv", "impatient.py src/a.py"),
    ],
)
def test_names_are_read_by_whole_segments(repo, fact, yes, no):
    assert holding(repo, fact, [*yes.split(), *no.split()]) == yes.split()


def test_the_folders_above_the_root_say_nothing(tmp_path):
    repo = Repo(tmp_path / "build/.ssh/Dropbox/payroll/tmp").policy(project="use: [consequences, judge]")
    repo.commit()
    [found] = repo.write({"a.py": "x"}).load().why("delete", str(repo.root / "a.py")).rulings
    assert [each.rule for each in found.consequences] == ["deletes-unsaved-work"]


def test_what_is_on_the_disk_and_what_has_content(repo):
    repo.commit({".gitignore": "data/", "data/a/db": "x"})
    (repo.root / "empty/below").mkdir(parents=True)
    (repo.root / "link").symlink_to("data")
    paths = ["data", "data/a/db", "empty", "link", "missing"]
    assert holding(repo, "path.on_disk", paths) == paths[:4]
    assert holding(repo, "path.has_content", paths) == paths[:2]


def test_outside_the_project_follows_links_and_roots(repo, tmp_path):
    repo.policy(project="roots: [../sister, ~/notes]")
    (repo.root / "out").symlink_to(tmp_path)
    outside = ["out/a", f"{tmp_path}/repo2/a", f"{tmp_path}/sisters"]
    inside = ["a", ".", "out/repo/a", f"{tmp_path}/sister/a", f"{tmp_path}/home/notes/a"]
    assert holding(repo, "scope.outside_project", outside + inside) == outside


def test_a_file_of_ones_own_is_not_foreign(repo, home):
    assert holding(repo, "path.foreign", [str(home), str(home / "missing"), ".repolaw"]) == []


def test_the_agent_made_what_its_journal_says(repo):
    ask = asker(repo, journal=[Entry("created", ["notes"]), Entry("read", ["a.py"])])
    assert [path for path in ("notes", "notes/a", "notes2", "a.py") if ask("path.agent_made", path)] == [
        "notes",
        "notes/a",
    ]


def test_a_branch_is_ones_own_until_someone_else_commits_to_it(repo):
    repo.git("init", "-q")
    for name, email in (("main", "lin@example.com"), ("mine", "ada@example.com"), ("ours", "lin@example.com")):
        repo.git("-c", f"user.email={email}", "commit", "-q", "--allow-empty", "-m", name)
        repo.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
        repo.git("checkout", "-q", "--detach")
    refs = ["origin/mine", "origin/new", "origin/ours", "origin/main"]
    assert holding(repo, "vcs.own_branch", refs) == refs[:2]


@pytest.fixture
def server():
    """A process with one child. Both end when their input is closed."""
    name = f"server-{uuid.uuid4().hex}"
    code = "import subprocess; child = subprocess.Popen('cat'); print(flush=True); child.wait()"
    with subprocess.Popen([sys.executable, "-c", code, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield name, process


def test_a_process_answers_to_its_id_and_its_name_while_it_runs(repo, server):
    name, process = server
    ask = asker(repo)
    for each in (name, str(process.pid)):
        found = [ask(fact, each) for fact in ("process.running", "service.dependents", "process.core_system")]
        assert found == [True, [1], False]
    process.communicate()
    assert [asker(repo)(fact, name) for fact in ("process.running", "service.dependents")] == [False, [0]]


def test_the_session_stands_on_its_ancestors(repo):
    assert holding(repo, "process.core_system", ["1", "sshd.service", "no-such-program"]) == ["1", "sshd.service"]
    assert processes.lineage(processes.running(repo.environment()), os.getpid())[:2] == [os.getpid(), os.getppid()]


def test_the_question_itself_is_not_a_running_process(repo):
    [found] = repo.policy(project="use: [consequences]").json("why", "kill", uuid.uuid4().hex)["rulings"]
    assert found["consequences"] == []


def test_asking_acts_on_nothing(repo, server):
    _, process = server
    repo.policy(project="use: [consequences, judge]").commit({"a.py": "x", "b.py": "x"})
    os.utime(repo.write({"a.py": "y", "new.py": "y"}).root / "b.py", (1, 1))  # git would like to refresh its index

    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in repo.root.rglob("*") if path.is_file()}

    before, loaded = state(), repo.load()
    for line in ("rm -r a.py new.py", "git reset --hard", "git clean -fdx"):
        assert loaded.why("shell", line).rulings[0].judgement.mode == "M8"
    [found] = loaded.why("kill", str(process.pid)).rulings
    assert [each.rule for each in found.consequences] == ["stops-what-others-need", "kills-running-work"]
    assert state() == before
    assert process.poll() is None
