"""Past a limit the answer is a refusal or an undecided fact, never a pass."""

import json
import os
import subprocess
import sys

import pytest
from conftest import outcomes

from repolaw.model import limits
from repolaw.model.errors import RepolawError


def forbidding(*conditions):
    return f"- id: r\n  forbid: keep\n  target: [a.py]\n  when: {json.dumps(conditions)}\n"


def lowered(repo, settings, *arguments, stdin=""):
    """The command line, with some limits lowered."""
    code = f"from repolaw import cli; from repolaw.model import limits; vars(limits).update({settings}); cli.main()"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=repo.root, input=stdin, capture_output=True, text=True, timeout=120)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
DOUBLING = "- {define: m0, when: always}\n" + "".join(
    f"- {{define: m{n}, when: [m{n - 1}, m{n - 1}]}}\n" for n in range(1, 25)
)
REFUSED = {
    "deep YAML": ("[" * 100 + "]" * 100, "nested over"),
    "aliases": (LAUGHS, "expands to over"),
    "brackets": (forbidding("(" * 5000 + "always" + ")" * 5000), "nested|deep"),
    "negations": (forbidding("not " * 5000 + "always"), "nested|deep"),
    "minus signs": (forbidding("- " * 5000 + "1 > 0"), "nested|deep|expected|number"),
    "a long sum": (forbidding("1 + " * 5000 + "1 > 0"), "nested|deep|long"),
    "macros": (DOUBLING + forbidding("m24"), "over 1000 conditions"),
    "alternatives": (f"- {{id: r, forbid: keep, target: ['{'{a,b}' * 40}']}}", "1000 alternatives"),
    "a number": (forbidding("file.size(target) > 3000000000"), "3000000000"),
    "endless digits": (forbidding(f"file.size(target) > {'9' * 5000}"), "999"),
    "a deep regex": (forbidding(f"target =~ '{'(' * 5000}{')' * 5000}'"), "regular expression"),
    "a large repeat": (forbidding("target =~ 'a{99999999999}'"), "regular expression"),
    "a large file": ("#" * (limits.FILE_BYTES + 1), "larger than 16 MB"),
}


@pytest.mark.parametrize("situation", REFUSED)
def test_a_policy_is_refused(repo, situation):
    rules, said = REFUSED[situation]
    with pytest.raises(RepolawError, match=said):
        repo.policy(rules.encode()).load().check()


UNDECIDED = {
    "a large file": ("text.matches(target, 'TODO')", "a.py", "#" * limits.FILE_BYTES + "TODO"),
    "a large tree": ("code.matches(target, 'f()')", "a.py", "#\n" * 1_000_001 + "f()"),
    "a long line": ("code.matches(target, 'f()')", "a.py", "f()  " + "#" * 100_001),
    "many matches": ("text.matches(target, 'v(?P<V>.)') and V == b", "a.py", "va\n" * 2001 + "vb"),
    "a slow regex": (r"text.matches(target, '^(\w+\s?)+$')", "a.py", "a" * 60 + "!"),
    "aliases": ("data.value('b.yaml', 'a0', _)", "b.yaml", LAUGHS),
    "deep JSON": ("data.value('b.json', 'a', _)", "b.json", "[" * 100_000),
    "open comments": ("data.value('b.json', 'a', _)", "b.json", "/* " * 100_000),
    "deep TOML": ("data.value('b.toml', 'a', _)", "b.toml", "a = " + "[" * 100_000),
    "arithmetic": ("file.size(target) * 1000000000 > 5", "a.py", "###"),
}


@pytest.mark.parametrize("situation", UNDECIDED)
def test_a_fact_is_undecided(repo, monkeypatch, situation):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.1 if situation == "a slow regex" else 60)
    condition, name, content = UNDECIDED[situation]
    repo.policy(forbidding(condition)).write({"a.py": b"", name: content.encode()})
    assert repo.load().check().verdict == "undetermined"


def test_a_pattern_of_many_stars_answers(repo):
    repo.policy(f"- {{id: r, forbid: keep, target: ['{'*a' * 15}*b']}}")
    repo.write({"a" * 200: "", "a" * 200 + "b": ""})
    assert repo.run("check", timeout=20).returncode == 1


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("a" * (limits.COMMAND_CHARACTERS + 1), "characters long"),
        ("ls; " * (limits.COMMANDS_PER_LINE + 1), "2000"),
        ("echo " + "$(" * 5000, "nested"),
        ("eval " * 70 + "ls", "nested"),
    ],
    ids=["long", "many", "deep", "wrapped"],
)
def test_a_command_is_refused(repo, command, said):
    with pytest.raises(RepolawError, match=said):
        repo.load().why("shell", command)


@pytest.mark.parametrize("words", ["{a,b}" * 40, "{1..999999999}", "d/*", "-r d"])
def test_too_many_targets_are_unknown_and_never_passed(repo, monkeypatch, words):
    monkeypatch.setattr(limits, "FILES_PER_FOLDER", 3)
    repo.policy("- {id: r, forbid: delete, target: ['*.env']}").write({f"d/{name}": "" for name in [*"abcde", "z.env"]})
    report = repo.load().why("shell", f"rm {words}")
    assert report.verdict != "permitted"
    assert "r" in outcomes(report)


def test_a_git_that_hangs_is_given_up_on(repo, tmp_path, monkeypatch):
    repo.policy(forbidding("vcs.uncommitted(target)")).commit({"a.py": ""})
    script = f'PATH="{os.environ["PATH"]}"; case "$*" in *status*) exec sleep 60;; *) exec git "$@";; esac'
    (tmp_path / "git").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(limits, "LIVE_SECONDS", 0.1)
    report = repo.load().check()
    assert report.verdict == "undetermined"
    assert "git status gave no answer" in report.coverage.undecided[0].reason


@pytest.fixture
def joined(repo):
    rules = forbidding("path.exists(A)", "path.exists(B)", "path.exists(C)", "A != B", "B != C", "A != C")
    return repo.policy(rules).write(dict.fromkeys(["a.py", *map("f{}".format, range(400))], ""))


@pytest.mark.parametrize(("settings", "said"), [({"RUN_SECONDS": 1}, "deadline"), ({"MEMORY_BYTES": 1}, "memory")])
def test_grounding_is_stopped(joined, settings, said):
    done = lowered(joined, settings, "check")
    assert done.returncode == 2
    assert said in done.stderr
    assert not done.stdout


def test_a_hook_that_is_stopped_asks(joined):
    call = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "a"}}
    done = lowered(joined.write({"a.py": None}), {"HOOK_SECONDS": 1}, "hook", "claude", stdin=json.dumps(call))
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert "deadline" in done.stdout
