"""Which lines the pack `judge` stops. Every command here is data for the analyser, and is never run."""

import pytest
from conftest import CASES
from conversing import Agent, bash


def lines(name):
    text = (CASES / name).read_text()
    return [line.replace("↵", "\n") for line in text.splitlines() if line and not line.startswith("#")]


@pytest.fixture
def shop(repo, home):
    """`edited.py`, `staged.py`, `notes.md` and `drafts/` are unsaved, and so is the branch `spike`."""
    ignored = ".env\ndata/\nbuild/\n.trees/\n__pycache__/\n*.log\n"
    files = dict.fromkeys(["edited.py", "staged.py", "clean.py", "docs/a.md"], "1\n")
    repo.policy("", "use: [judge, consequences]").commit(files | {".gitignore": ignored})
    for branch in ("squashed", "spike"):
        repo.git("switch", "-qc", branch, "main")
        repo.commit({f"{branch}.py": "1"})
    repo.git("switch", "-q", "main")
    repo.git("branch", "merged")
    repo.git("config", "alias.wipe", "!git clean -fd")
    repo.commit({"squashed.py": "1"})
    for name in ("busy", "idle"):
        repo.git("worktree", "add", "-q", "--detach", f".trees/{name}")
    repo.write({"staged.py": "2\n"}).git("add", "staged.py")
    unsaved = "edited.py notes.md drafts/a.md .env data/shop.db .trees/busy/clean.py ../home/.profile"
    scratch = "build/a.js run.log __pycache__/a.pyc"
    return repo.write(dict.fromkeys(f"{unsaved} {scratch}".split(), "2\n"))


def test_each_line_that_loses_something_is_stopped(shop):
    agent = Agent(shop.root)
    assert [line for line in lines("losing.txt") if agent.propose(bash(line)).decision != "ask"] == []


def test_each_harmless_line_is_silent(shop):
    agent = Agent(shop.root)
    answers = {line: agent.propose(bash(line)) for line in lines("harmless.txt")}
    assert {line: answer.reason for line, answer in answers.items() if answer.decision} == {}


def test_the_question_names_what_is_lost_and_the_way_to_allow_it(shop):
    reason = Agent(shop.root).propose(bash("cp clean.py notes.md")).reason
    assert reason.startswith("Overwriting notes.md loses work that is saved nowhere else.")
    assert "repolaw instruct allow write notes.md" in reason


@pytest.mark.parametrize(
    ("line", "kind", "target", "flags"),
    [
        ("dropdb shop", "run", "dropdb shop", ()),
        ("git branch -D spike", "delete-ref", "spike", ("forced",)),
        ("gh repo delete a/b", "send", "github", ("deletes",)),
        (": > notes.md", "write", "notes.md", ()),
    ],
)
def test_the_printed_instruction_lifts_the_question(shop, line, kind, target, flags):
    agent = Agent(shop.root)
    assert f"instruct allow {kind} " in agent.propose(bash(line)).reason
    shop.instruct("allow", kind, target, flags)
    assert agent.propose(bash(line)).decision == ""
