"""A question depends on what its request carries, and leaves nothing behind."""

import os

import pytest

from repolaw.queries.check import CheckQuery, check
from repolaw.queries.questions import Question
from repolaw.queries.why import WhyQuery, why
from repolaw.system import processes

NO_TODO = "- {id: no-todo, forbid: keep, when: [\"text.matches(target, 'TODO')\"]}"


def contents(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in files}


def children(repo):
    return {id for id, process in processes.running(repo.environment()).items() if process.parent == os.getpid()}


@pytest.fixture
def staged(repo):
    repo.policy(NO_TODO, "actions: [refund]").commit({"app/a.py": "import os"})
    repo.write({"app/a.py": "import os  # TODO"}).git("add", "-A")
    return repo


def test_answering_writes_nothing(staged, home):
    workspace = staged.workspace()
    before = contents(home, staged.root)
    assert check(workspace, CheckQuery()).verdict == "forbidden"
    assert check(workspace, CheckQuery(staged=True)).verdict == "forbidden"
    assert why(workspace, WhyQuery(Question("refund", "order-7"))).verdict == "undetermined"
    assert contents(home, staged.root) == before


def test_gits_children_end_with_the_with(staged):
    repository = staged.load()
    before = children(staged)
    with repository.workspace() as workspace:
        check(workspace, CheckQuery(staged=True))
        assert children(staged) - before
    assert not children(staged) - before


def test_the_processs_own_folder_and_variables_are_not_read(staged, monkeypatch, tmp_path):
    with staged.load().workspace(str(staged.root / "app")) as workspace:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "no-such-index"))
        monkeypatch.setenv("PATH", "")
        assert check(workspace, CheckQuery(["a.py"])).verdict == "forbidden"
        assert check(workspace, CheckQuery(staged=True)).verdict == "forbidden"
