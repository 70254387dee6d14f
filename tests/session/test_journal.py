"""What the hook remembers: the journal, the turn's end and the log. Commands are data, and are never run."""

import json
import os
import subprocess
from functools import partial

import pytest
from conftest import BIN
from conversing import Agent, bash, edit, read, write

from repolaw.store import log

RULES = """
- {id: test-first, forbid: run, when: ['command.is("make release")'], unless: ['journal.ran("pytest", since="*.py")']}
- {id: read-first, forbid: write, target: [db/], unless: ['journal.read("/db/README")']}
- {id: only-own, forbid: delete, target: ["*.txt"], unless: [journal.created(target)]}
- {id: no-todo, forbid: keep, when: ['text.matches(target, "TODO.*")'], message: "it has ${match}"}
- {id: ask-plans, ask: write, target: ["*.plan"]}
"""
RELEASE = bash("make release")


@pytest.fixture
def agent(repo):
    repo.policy(RULES).commit({"a.py": "x = 1\n", "db/README": "", "db/b.py": "", "theirs.txt": "t"})
    return Agent(repo.root)


@pytest.mark.parametrize(
    ("calls", "counts"),
    [
        ([], False),
        ([bash("pytest -q")], True),
        ([bash("cd db && timeout 9 python -m pytest && echo ok")], True),
        ([bash("pytest"), edit("a.py", "1", "2")], False),
        ([bash("pytest && sed -i s/1/2/ a.py")], False),
        ([edit("a.py", "1", "2"), bash("pytest"), write("notes.md")], True),
        (
            [bash("pytest | tail"), bash("pytest || true"), bash("pytest; ls"), bash("pytest &"), bash("! pytest")],
            False,
        ),
        ([bash("echo pytest"), bash("true || pytest"), bash("pytest", run_in_background=True)], False),
    ],
)
def test_a_command_counts_if_it_surely_succeeded_after_the_last_edit(agent, calls, counts):
    for call in calls:
        agent.do(call)
    assert agent.propose(RELEASE).decision == ("" if counts else "deny")


def test_a_command_that_failed_or_was_only_proposed_does_not_count(agent):
    agent.propose(bash("pytest -x"))
    agent.do(bash("pytest"), after="PostToolUseFailure")
    assert agent.propose(RELEASE).decision == "deny"


def test_a_command_before_and_in_the_same_line_counts(agent):
    joints = ("&&", ";", "||", "| tail &&", "&& touch a.py &&")
    assert [joint for joint in joints if not agent.propose(bash(f"pytest {joint} make release")).decision] == ["&&"]


def test_a_glob_is_remembered_as_it_was_before_the_command(repo, agent):
    agent.do(bash("pytest"))
    agent.do(bash("rm a.p?"), partial(repo.write, {"a.py": None}))
    assert agent.propose(RELEASE).decision == "deny"


def test_a_cd_is_not_followed_twice_when_the_host_reports_the_new_folder(repo, agent):
    agent.do(bash("cd db && cat README"), partial(agent.common.update, cwd=f"{repo.root}/db"))
    assert agent.propose(write("b.py")).decision == ""


@pytest.mark.parametrize("call", [read("db/README"), bash("head -50 db/README")])
def test_a_read_counts_in_its_own_conversation_only(repo, agent, call):
    assert agent.do(call).decision == ""
    assert [each.propose(write("db/b.py")).decision for each in (agent, Agent(repo.root, "two"))] == ["", "deny"]


@pytest.mark.parametrize(
    ("call", "path", "is_own"),
    [
        (write("new.txt"), "new.txt", True),
        (bash("ls > new.txt"), "new.txt", True),
        (bash("./report"), "new.txt", True),
        (bash("touch a && mv a new.txt"), "new.txt", True),
        (bash("mv a.py new.txt"), "new.txt", False),
        (bash("git stash pop"), "new.txt", False),
        (write("theirs.txt"), "theirs.txt", False),
        (bash("./report"), "untracked.txt", False),
    ],
)
def test_a_file_is_the_agent_s_own_if_it_made_it(repo, agent, call, path, is_own):
    repo.write({"untracked.txt": "u"})
    agent.do(call, partial(repo.write, {path: "x"}))
    assert agent.propose(bash(f"rm {path}")).decision == ("" if is_own else "deny")


def test_a_person_s_file_that_a_script_renames_stays_theirs(repo, agent):
    os.utime(repo.write({"notes": "n"}).root / "notes", (0, 0))
    agent.do(bash("./tidy"), partial(os.rename, repo.root / "notes", repo.root / "notes.txt"))
    assert agent.propose(bash("rm notes.txt")).decision == "deny"


def test_a_person_s_file_moved_into_the_agent_s_folder_stays_theirs(repo):
    repo.policy("", "use: judge").commit()
    agent, notes = Agent(repo.root), repo.write({"notes.md": "mine"}).root / "notes.md"
    agent.do(bash("mkdir old && mv notes.md old/"), partial(os.renames, notes, repo.root / "old/notes.md"))
    assert agent.propose(bash("rm -r old")).decision == "ask"


@pytest.mark.parametrize(
    "line", ["git checkout -- a.py", "git restore .", "git reset --hard", "echo 9 > a.py", "rm a.py", "cp b.py a.py"]
)
@pytest.mark.parametrize(
    ("before", "after", "decision"),
    [({}, {}, ""), ({"a.py": "1 mine"}, {}, "ask"), ({}, {"a.py": "3 mine"}, "ask")],
    ids=["clean", "the user's edit came before", "the user's edit came after"],
)
def test_the_agent_may_undo_only_what_is_all_its_own(repo, line, before, after, decision):
    repo.policy("", "use: judge").commit({"a.py": "1", "b.py": ""})
    agent = Agent(repo.write(before).root)
    agent.do(edit("a.py", "1", "2"), partial(repo.write, {"a.py": "2"}))
    agent.do(bash("sed -i s/2/3/ a.py"), partial(repo.write, {"a.py": "3"}))
    repo.write(after)
    assert agent.propose(bash(line)).decision == decision


def test_the_agent_may_not_undo_the_user_s_work_beside_its_own(repo):
    repo.policy("", "use: judge").commit({"a.py": "1", "b.py": "1"})
    agent = Agent(repo.write({"b.py": "mine"}).root)
    agent.do(edit("a.py", "1", "2"), partial(repo.write, {"a.py": "2"}))
    assert agent.propose(bash("git checkout -- a.py")).decision == ""
    assert agent.propose(bash("git checkout -- .")).decision == "ask"


@pytest.mark.parametrize("line", ["cp notes.md copy && rm notes.md", "tar cf copy notes.md && : > notes.md"])
def test_the_only_copy_of_a_person_s_file_stays_theirs(repo, line):
    repo.policy("", "use: judge").commit()
    agent = Agent(repo.write({"notes.md": "mine"}).root)
    assert agent.do(bash(line), partial(repo.write, {"notes.md": None, "copy": "mine"})).decision == ""
    assert agent.propose(bash("rm copy")).decision == "ask"


@pytest.mark.parametrize(("by", "decision"), [("a formatter", ""), ("the user", "ask")])
def test_a_file_that_the_agent_wrote_stays_its_own_until_someone_else_edits_it(repo, by, decision):
    repo.policy("", "use: judge").commit()
    agent = Agent(repo.root)
    agent.do(write("new.py", "1"), partial(repo.write, {"new.py": "1"}))
    if by == "a formatter":
        agent.do(bash("ruff format"), partial(repo.write, {"new.py": "2"}))
    repo.write({"new.py": "2"})
    assert agent.propose(bash("rm new.py")).decision == decision


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("set -o pipefail; pytest | tail", True),
        ("set -e; pytest; ls", True),
        ("set -e; if pytest; then ls; fi; ls", False),
        ("ssh -f host pytest", False),
        ("find . -exec pytest {} ';'", False),
        ("pytest --version", False),
    ],
)
def test_a_command_counts_only_if_the_line_s_success_proves_its_own(repo, line, counts):
    agent = Agent(repo.policy("- {id: x, forbid: write, unless: ['journal.ran(\"pytest\")']}").root)
    agent.do(bash(line))
    assert (agent.propose(write("a")).decision == "") == counts


def test_the_journal_has_folders_failures_and_other_tools(repo):
    rules = """
    - {id: web, forbid: write, target: [a], unless: ['journal.ran("npm test", folder="web")']}
    - {id: red, forbid: write, target: [b], unless: ['journal.failed("pytest")']}
    - {id: docs, forbid: write, target: [c], unless: ['journal.called("mcp__docs__*")']}
    """
    agent = Agent(repo.policy(rules).write({"web/x": ""}).root)

    def denied():
        return [name for name in "abc" if agent.propose(write(repo.root / name)).decision]

    agent.do(bash("npm test && pytest"))
    assert denied() == ["a", "b", "c"]
    agent.do(bash("cd web && npm run test"))
    agent.do(bash("python -m pytest"), after="PostToolUseFailure")
    agent.do(("mcp__docs__lookup", {"query": "a"}))
    assert denied() == []


@pytest.mark.parametrize("how", ["write", "commit"])
def test_the_turn_s_end_catches_what_a_script_did_and_blocks_once(repo, agent, how):
    agent.start()
    assert agent.do(bash("./generate"), partial(getattr(repo, how), {"c.py": "# TODO"})).decision == ""
    assert (first := agent.stop()).decision == "deny"
    assert "no-todo at c.py:1" in first.reason
    for answer in (agent.stop(again=True), agent.stop()):
        assert answer.decision == ""
        assert "still open: no-todo" in answer.notice
    repo.write({"d.py": "# TODO"})
    assert (answer := agent.stop(again=True)).decision == ""
    assert "d.py" in answer.notice
    assert (answer := agent.stop()).decision == "deny"
    assert "d.py" in answer.reason
    assert "c.py" not in answer.reason


def test_what_was_dirty_before_the_start_is_not_the_agent_s(repo, agent):
    repo.write({"a.py": "# TODO\n", "c.py": "# TODO\n", "db/b.py": "x", "theirs.txt": None})
    agent.start()
    repo.commit({"a.py": "y = 2\n# TODO\n"})
    assert not any(agent.stop())
    repo.write({"c.py": "# TODO\n# TODO\n"})
    agent.start("compact")  # which does not move the start
    assert "no-todo at c.py" in agent.stop().reason


def test_other_people_s_commits_that_a_pull_brings_are_not_the_agent_s(repo, agent, monkeypatch):
    repo.git("switch", "-c", "upstream")
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        repo.commit({"c.py": "# TODO", "db/b.py": "x", "theirs.txt": None})
    repo.git("switch", "main")
    agent.start()
    repo.git("merge", "upstream")
    assert not any(agent.stop())
    repo.commit({"d.py": "# TODO"})
    assert "no-todo at d.py" in agent.stop().reason


def test_switching_to_an_older_branch_is_no_edit_and_later_edits_are(repo, agent):
    repo.commit({"c.py": "# TODO\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit({"c.py": "done = 1\n"})
    agent.start()
    repo.git("switch", "-q", "main")
    assert not any(agent.stop())
    repo.write({"c.py": "# TODO\nmore = 1\n"})
    assert not any(agent.stop())
    repo.write({"c.py": "# TODO\n# TODO\n"})
    assert "no-todo at c.py:2" in agent.stop().reason


@pytest.mark.parametrize("is_asked", [False, True])
def test_a_turn_loosens_the_policy_only_with_a_person_s_yes(repo, agent, is_asked):
    agent.start()
    path, text = ".repolaw/project.yaml", "ignore: [c.py]"
    if is_asked:
        assert agent.do(write(path, text), partial(repo.write, {path: text})).decision == "ask"
    repo.write({path: text, "c.py": "# TODO"})
    assert ("no-todo at c.py" in agent.stop().reason) != is_asked


def test_what_a_person_said_yes_to_is_not_raised_again(repo, agent):
    agent.start()
    assert agent.do(write("a.plan"), partial(repo.write, {"a.plan": ""})).decision == "ask"
    assert not any(agent.stop())


def test_outside_git_the_turn_s_end_still_sees_changes(repo):
    agent = Agent(repo.policy(RULES).write({"a.py": "# TODO"}).root)
    agent.start()
    repo.write({"c.py": "# TODO"})
    assert "c.py" in (reason := agent.stop().reason)
    assert "a.py" not in reason


def test_a_policy_that_broke_during_the_turn_blocks_once(repo, agent):
    agent.start()
    repo.policy("- {id: a, forbit: write}")
    assert [agent.stop().decision for _ in range(2)] == ["deny", ""]


def test_after_compaction_the_digest_comes_again_and_the_journal_stays(agent):
    digest = agent.start().context
    agent.do(bash("pytest"))
    assert "test-first" in digest
    assert agent.start("compact").context == digest
    assert agent.propose(RELEASE).decision == ""


def test_what_goes_ahead_under_m2_is_reported_once_at_the_turn_s_end(repo):
    repo.policy("", "use: judge").commit()
    repo.run("instruct", "allow", "deploy", "infrastructure")
    agent = Agent(repo.root)
    agent.propose(bash("terraform apply"))
    assert agent.stop().notice == ""
    assert not any(agent.do(bash("terraform apply")))
    assert ["changes something live" in agent.stop().notice for _ in range(2)] == [True, False]


def test_the_log_has_rule_ids_and_no_content(repo, agent):
    agent.propose(write("c.py", "# TODO hunter2"))
    agent.propose(bash("KEY=hunter2 tool --token hunter2 && echo TODO hunter2 > c.py"))
    entries = repo.json("log")["entries"]
    assert [(entry["target"], entry["decision"], entry["rules"]) for entry in entries] == [
        ("c.py", "deny", {"no-todo": "applied"}),
        ("tool echo", "deny", {"no-todo": "applied"}),
    ]
    assert "hunter2" not in json.dumps(entries)


def test_the_log_is_bounded_and_keeps_the_latest(repo, agent, monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 500)
    for number in range(12):
        agent.propose(read(f"{number}.md"))
    targets = [entry["target"] for entry in log.read(repo.state)]
    assert 1 < len(targets) < 8
    assert targets == [f"{number}.md" for number in range(12)][-len(targets) :]


def test_records_that_cannot_be_kept_change_no_decision(repo, agent):
    os.makedirs(os.path.join(repo.state, "log.jsonl.lock"))
    answers = [agent.propose(call) for call in (bash("ls"), RELEASE)]
    assert [(each.decision, "could not write" in each.notice) for each in answers] == [("", True), ("deny", True)]


def test_parallel_hooks_lose_nothing(repo, agent):
    """They are all started, and then all given their payloads."""
    agent.propose(read("warm"))
    names, pipes = {f"{number}.md" for number in range(32)}, {"stdin": subprocess.PIPE, "text": True}
    processes = {name: subprocess.Popen([BIN / "repolaw", "hook", "claude"], **pipes) for name in names}
    for name, process in processes.items():
        with process.stdin:
            sent = {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": name}}
            json.dump(agent.common | sent, process.stdin)
    assert {process.wait() for process in processes.values()} == {0}
    assert sorted(entry["target"] for entry in log.read(repo.state)) == sorted({"warm", *names})
