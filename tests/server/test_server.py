"""The resident process behind the hook."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BIN, TOP, git_that_first_runs
from serving import call, decision, eventually, hook, server_for, variables

from repolaw.server import control
from repolaw.system import processes

LOCKED = "- {id: locked, forbid: write, target: [a.py]}\n"
# It can hand a call over and print the reply, and fails if it has to judge by itself.
ONLY_A_CLIENT = (
    sys.executable,
    "-c",
    "import sys; sys.modules['repolaw.cli.start'] = None; from repolaw.cli import main; main()",
)


@pytest.fixture
def locked(repo):
    repo.policy(LOCKED).commit({"a.py": "", "b.py": ""})
    yield repo
    if repo.root.exists():
        control.stop(str(repo.root))


def write(repo, path="a.py", content="x"):
    return call(repo.root, "Write", file_path=str(repo.root / path), content=content)


def served(repo, payload, **more):
    return decision(hook(repo.root, payload, program=ONLY_A_CLIENT, **more))


def status(repo):
    return repo.json("server", "status")


def servers(repo):
    """The server and its children."""
    running = processes.running(repo.environment())
    return {pid for pid, each in running.items() if f"repolaw.server {repo.root}" in each.command}


def test_the_first_call_is_judged_alone_and_starts_the_server_that_answers_the_next(locked):
    assert not status(locked)["running"]
    alone = hook(locked.root, write(locked))
    assert decision(alone) == "deny"
    assert status(locked)["answers"]
    assert hook(locked.root, write(locked), program=ONLY_A_CLIENT) == alone
    assert served(locked, write(locked, "b.py")) == ""
    assert len(locked.json("log")["entries"]) == 3


def test_the_start_of_a_conversation_starts_it(locked):
    hook(locked.root, json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(locked.root)}))
    assert status(locked)["running"]


def test_a_hook_that_runs_in_another_folder_finds_the_server_of_the_agents_root(locked, home):
    with server_for(locked.root):
        assert decision(hook(home, write(locked), program=ONLY_A_CLIENT)) == "deny"


def test_status_and_stop(locked):
    assert "not running" in locked.run("server", "status").stdout
    with server_for(locked.root) as pid:
        assert f"pid {pid}" in locked.run("server", "status").stdout
        assert "Stopped" in locked.run("server", "stop").stdout
        eventually(lambda: not servers(locked))
    assert locked.run("server", "stop").returncode == 0


def test_it_can_be_turned_off_and_no_other_command_starts_it(locked):
    assert decision(hook(locked.root, write(locked), REPOLAW_NO_SERVER="1")) == "deny"
    for words in (["check"], ["check", "--staged"], ["why", "write", "a.py"]):
        locked.run(*words, env=variables())
    assert not servers(locked)


def test_only_its_user_can_reach_it(locked):
    with server_for(locked.root):
        socket = Path(status(locked)["socket"])
        assert stat.S_ISSOCK(socket.stat().st_mode)
        assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700


def test_a_socket_in_a_folder_that_others_can_enter_is_not_trusted(locked):
    with server_for(locked.root):
        Path(status(locked)["socket"]).parent.chmod(0o777)
        options = {"cwd": locked.root, "env": variables(), "capture_output": True, "text": True}
        assert subprocess.run([*ONLY_A_CLIENT, "hook", "claude"], input=write(locked), **options).returncode


def test_a_home_with_a_long_path_has_a_server_too(locked, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / ("long" * 40)))
    with server_for(locked.root):
        assert served(locked, write(locked)) == "deny"


def test_a_changed_policy_holds_from_the_next_call(locked):
    with server_for(locked.root):
        assert served(locked, write(locked)) == "deny"
        locked.policy(LOCKED.replace("a.py", "b.py"))
        assert served(locked, write(locked)) == ""
        assert served(locked, write(locked, "b.py")) == "deny"
        locked.policy("- {id: [")
        assert served(locked, write(locked)) == "ask"


def test_an_instruction_holds_from_the_next_call(locked):
    with server_for(locked.root):
        locked.instruct("allow", "write", "a.py")
        assert served(locked, write(locked)) == ""


def test_the_branch_and_the_variables_are_those_of_each_call(locked):
    locked.policy(
        """
        - {id: main, forbid: write, target: [a.py], when: [git.branch == main]}
        - {id: frozen, forbid: write, target: [b.py], when: ['env.is_set("FROZEN")']}
        """
    )
    with server_for(locked.root):
        assert served(locked, write(locked)) == "deny"
        locked.git("switch", "-qc", "topic")
        assert served(locked, write(locked)) == ""
        assert served(locked, write(locked, "b.py"), FROZEN="1") == "deny"
        assert served(locked, write(locked, "b.py")) == ""


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
def test_a_server_that_does_not_answer_is_done_without_and_replaced(locked, number):
    with server_for(locked.root) as pid:
        os.kill(pid, number)
        assert decision(hook(locked.root, write(locked), REPOLAW_HOOK_SECONDS="6")) == "deny"
        assert status(locked)["pid"] not in (None, pid)
        assert served(locked, write(locked)) == "deny"
        assert len(locked.json("log")["entries"]) == 2


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def test_a_call_whose_child_is_lost_is_judged_alone(locked, tmp_path, number):
    """The child's first call of git names the child, and the signal goes there."""
    locked.policy("- {id: main, forbid: write, when: [git.branch == main]}")
    once = f"mkdir {tmp_path}/done && echo $PPID >{tmp_path}/pid && kill -{int(number)} $PPID"
    folder = git_that_first_runs(once, tmp_path)
    with server_for(locked.root) as pid:
        reply = hook(locked.root, write(locked), PATH=f"{folder}:{os.environ['PATH']}", REPOLAW_HOOK_SECONDS="6")
        if number == signal.SIGSTOP:
            os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        assert decision(reply) == "deny"
        assert status(locked)["pid"] == pid


def test_a_call_that_passes_its_deadline_asks_and_costs_only_itself(locked):
    conditions = "[path.exists(A), path.exists(B), path.exists(C), A != B, B != C, A != C]"
    locked.policy(f"{LOCKED}- {{id: slow, forbid: write, target: [b.py], when: {conditions}}}")
    locked.write({f"f{number}": "" for number in range(400)})
    with server_for(locked.root):
        assert served(locked, write(locked, "b.py"), REPOLAW_HOOK_SECONDS="2") == "ask"
        assert served(locked, write(locked)) == "deny"


def test_many_first_calls_at_once_start_one_server(locked):
    with ThreadPoolExecutor(32) as pool:
        replies = list(pool.map(lambda _: hook(locked.root, write(locked), REPOLAW_HOOK_SECONDS="100"), range(32)))
    assert set(map(decision, replies)) == {"deny"}
    pid = status(locked)["pid"]
    eventually(lambda: servers(locked) == {pid})


@pytest.mark.parametrize("what", ["root", "state"])
def test_it_ends_when_its_folders_are_gone(locked, home, what):
    with server_for(locked.root):
        shutil.rmtree(locked.root if what == "root" else home / ".local")
        eventually(lambda: not servers(locked))


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Another installation of repolaw, which comes first on the path."""
    for folder in ("src", "engine", "facts", "programs", "rules"):
        shutil.copytree(TOP / folder, tmp_path / "copy" / folder)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "copy/src"))
    return tmp_path / "copy"


def test_it_ends_when_it_is_idle(locked, copy):
    with open(copy / "src/repolaw/model/limits.py", "a") as limits:
        limits.write("SERVER_IDLE_SECONDS = 1\n")
    hook(locked.root, write(locked))
    assert servers(locked)
    eventually(lambda: not servers(locked))


def test_an_upgrade_replaces_it(locked, copy):
    with server_for(locked.root) as pid:
        assert "repolaw forbids" in hook(locked.root, write(locked), program=ONLY_A_CLIENT)
        wording = copy / "src/repolaw/report/agent.py"
        wording.write_text(wording.read_text().replace("repolaw forbids", "repolaw refuses"))
        assert "repolaw refuses" in hook(locked.root, write(locked))
        assert status(locked)["pid"] not in (None, pid)


def test_the_client_imports_no_module_that_is_slow_to_load(locked):
    with server_for(locked.root):
        command = [sys.executable, "-X", "importtime", BIN / "repolaw", "hook", "claude"]
        options = {"cwd": locked.root, "env": variables(), "capture_output": True, "text": True}
        done = subprocess.run(command, input=write(locked), **options)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert decision(done.stdout) == "deny"
    assert loaded.isdisjoint({"typing", "json", "socket", "threading", "clingo"})
