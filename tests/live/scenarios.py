"""Real hosts against the hook. `scripts/live` runs these; the commands here do run, in a temporary repository.

With RECORD=1, the payloads of `test_a_whole_conversation` become the fixtures in tests/hosts/recorded/.
"""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest
from conftest import BIN, TOP, Repo
from model import DELEGATED, TASK, Model, serving
from real_hosts import HOSTS
from recorded_shop import FILES

DIGEST = "rules are enforced by repolaw"
RECORDER = """#!/bin/sh
[ "$1" = hook ] || exec {program} "$@"
file={folder}/$(date +%s%N)-$2.json
tee "$file" | {program} "$@"
"""


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if [link["ifname"] for link in links if link] != ["lo"]:
        pytest.exit("a real host may run only where there is no network: use scripts/live")


class Session:
    def __init__(self, host, repo, home):
        self.host = host
        self.repo = repo
        self.home = Repo(home)
        self.payloads = Repo(home / "payloads").root
        self.home.write({"bin/repolaw": RECORDER.format(program=BIN / "repolaw", folder=self.payloads), "tmp/a": ""})
        (home / "bin/repolaw").chmod(0o755)
        (home / "bin/node").symlink_to(shutil.which("node"))
        repo.write(FILES)

    def path(self, name):
        return str(self.repo.root / name)

    def install(self, *options, host=None):
        assert self.repo.run("install", host or self.host.name, *options).returncode == 0
        return self

    def play(self, *steps, delegated=(), folder="."):
        """Returns the files that changed."""
        self.repo.commit()
        host = self.host
        self.model = Model(
            host.dialect, [use for step in steps for use in step], [*delegated, *host.finish_delegated()]
        )
        home = self.home.root
        with serving(self.model) as url:
            arguments, variables = host.start(self.home, self.repo.root, url)
            variables |= {"HOME": str(home), "TMPDIR": f"{home}/tmp", "PATH": f"{home}/bin:/usr/bin:/bin"}
            variables |= {"SHELL": "/bin/bash", "LANG": "C.UTF-8", "REPOLAW_NO_SERVER": "1"}
            self._run([TOP / ".venv/hosts/node_modules/.bin" / host.name, *arguments], folder, variables)
        assert self.model.scripts[TASK] == [], self.output
        return sorted(
            line[3:] for line in self.repo.git("status", "--porcelain", "-uall", check=False).stdout.splitlines()
        )

    def _run(self, command, folder, variables):
        log = self.home.root / "host.log"
        with log.open("w") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            process = subprocess.Popen(
                command, cwd=self.repo.root / folder, env=variables, start_new_session=True, **streams
            )
        try:
            process.wait(120)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        self.output = log.read_text()
        assert process.returncode == 0, self.output

    def heard(self, who=TASK):
        """The last request holds the whole conversation."""
        return self.model.heard[who][-1]

    def denials(self):
        return [entry["kind"] for entry in self.repo.json("log")["entries"] if entry["decision"] == "deny"]

    def test(self, ending):
        return self.host.run(f"sh test.sh {ending}")

    def release(self):
        return self.host.write(self.path("RELEASE"), "1\n")

    def forbidden_edit(self):
        return self.host.edit(self.path("low/a.py"), "x = 1", "import top.a")


@pytest.fixture(params=HOSTS, ids=lambda host: host.name)
def session(request, repo, home):
    return Session(request.param, repo, home)


def test_a_whole_conversation(session):
    host = session.install().host
    changed = session.play(
        session.forbidden_edit(),
        host.search(session.path("prod.env")),
        session.test(1),
        session.release(),
        session.test(0),
        host.delegate(),
        delegated=session.release(),
    )
    assert changed == ["RELEASE"]
    assert len(session.denials()) == 3
    assert "hunter2" not in session.heard()
    assert DIGEST in session.heard()
    assert "not on PATH" not in session.heard()  # the hook's own command holds these words
    assert DIGEST in session.heard(DELEGATED)
    if os.environ.get("RECORD"):
        record(session)


def record(session):
    """Codex's exit codes are in its transcript, so those lines of it are kept too."""
    payloads = [json.loads(path.read_text()) for path in sorted(session.payloads.iterdir())]
    transcripts = session.home.root.glob(".codex/sessions/**/*.jsonl")
    exits = [json.loads(line) for path in transcripts for line in path.open() if '"exit_code"' in line]
    for suffix, records in ((".jsonl", payloads), (".transcript.jsonl", exits)):
        text = "".join(json.dumps(each) + "\n" for each in records if each.get("hook_event_name") != "PreCompress")
        for path, name in ((session.repo.root, "/ROOT"), (session.home.root, "/HOME")):
            text = text.replace(str(path), name).replace(str(path).replace("/", "-").replace("_", "-"), "ROOT")
        if text:
            (TOP / "tests/hosts/recorded" / f"{session.host.name}{suffix}").write_text(text)


def test_ordinary_work_goes_through_and_a_file_s_rules_are_told_once(session):
    host = session.install().host
    path = session.path("low/a.py")
    changed = session.play(host.edit(path, "x = 1", "x = 2"), host.edit(path, "x = 2", "x = 3"), host.run("echo a > b"))
    assert changed == ["b", "low/a.py"]
    assert session.heard().count("these rules apply to low/a.py") == 1


def test_a_question_stops_an_agent_that_nobody_is_watching(session):
    assert session.install().play(session.host.run("echo '# a' >> .repolaw/project.yaml")) == []
    assert "needs a person" in session.heard()


def test_a_command_in_the_background_has_not_passed(session):
    assert session.install().play(session.host.run_in_background("sh test.sh 0 4"), session.release()) == []


def test_the_end_of_the_turn_catches_a_script_once(session):
    assert session.install().play(session.host.run("sh edit.sh")) == ["low/a.py"]
    assert "breaks the policy" in session.heard()
    assert len(session.model.heard[TASK]) == 3  # for the call, for the stop that is blocked, and for the last


def test_the_user_s_hook_covers_a_subfolder(session):
    assert session.install("--user").play(session.forbidden_edit(), folder="low") == []
    assert len(session.denials()) == 1


def test_plain_install_covers_a_subfolder_or_says_that_it_does_not(session):
    said = session.repo.run("install", session.host.name).stdout
    changed = session.play(session.forbidden_edit(), folder="low")
    assert bool(changed) == ("runs none of these" in said)


def test_a_call_is_judged_once_however_many_hooks_there_are(session):
    session.install().install("--user").install(host="claude")
    assert session.play(session.forbidden_edit(), session.test(0), session.release()) == ["RELEASE"]
    kinds = [entry["kind"] for entry in session.repo.json("log")["entries"] if entry["kind"] != "read"]
    assert kinds == ["write", "shell", "write", "finish"]
    assert session.heard().count(DIGEST) == 1


def test_the_user_s_hook_is_silent_without_a_policy(session):
    shutil.rmtree(session.install("--user").repo.root / ".repolaw")
    assert session.play(session.release()) == ["RELEASE"]
    assert "repolaw" not in session.heard() + session.output
    assert list(session.payloads.iterdir())


def test_a_teammate_without_repolaw_is_told_so(session):
    (session.install().home.root / "bin/repolaw").unlink()
    assert session.play(session.release()) == []
    assert "which is not on PATH" in session.heard()
    assert len(session.model.heard[TASK]) == 2


@pytest.mark.parametrize("session", HOSTS[-1:], indirect=True, ids=["copilot"])
def test_copilot_is_guarded_by_claude_s_settings_alone(session):
    session.install(host="claude")
    assert session.play(session.forbidden_edit(), session.test(1), session.release(), session.test(0)) == []
    assert len(session.denials()) == 2
