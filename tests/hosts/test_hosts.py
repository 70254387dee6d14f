"""Each host's protocol, through the installed command. These payloads are constructed; see test_recorded.py."""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from conftest import BIN

from repolaw.hosts import HOSTS, responses, settings
from repolaw.hosts.outcomes import outcome_of

RULES = """
- {id: no-locks, forbid: write, target: ["*.lock"]}
- {id: ask-plans, ask: write, target: ["*.plan"]}
- {id: short-notes, advise: write, target: ["*.note"]}
"""
EVENTS = {
    "claude": {"before": "PreToolUse", "after": "PostToolUse", "start": "SessionStart", "stop": "Stop"},
    "codex": {"before": "PreToolUse", "after": "PostToolUse", "start": "SessionStart", "stop": "Stop"},
    "gemini": {"before": "BeforeTool", "after": "AfterTool", "start": "SessionStart", "stop": "AfterAgent"},
    "cursor": {"before": "preToolUse", "after": "postToolUse", "start": "sessionStart", "stop": "stop"},
}
CANNOT_ASK = ("codex", "gemini", "cursor")  # about a file
each_host = pytest.mark.parametrize("host", HOSTS)


def writing(host, path):
    return {
        "claude": ("Write", {"file_path": path, "content": "x"}),
        "codex": ("apply_patch", {"command": f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"}),
        "gemini": ("write_file", {"file_path": path, "content": "x"}),
        "cursor": ("Write", {"file_path": path, "content": "x"}),
        "copilot": ("create", json.dumps({"path": path, "file_text": "x"})),
    }[host]


def running(host, command):
    return {"gemini": "run_shell_command", "cursor": "Shell", "copilot": "bash"}.get(host, "Bash"), {"command": command}


def payload(host, root, moment, call=(None, None), result=None):
    root, (tool, arguments) = str(root), call
    if host == "copilot":
        own = {
            "before": {"toolName": tool, "toolArgs": arguments},
            "start": {"source": "new"},
            "stop": {"transcriptPath": "t", "stopReason": "end_turn", "stop_hook_active": False},
        }
        own["after"] = own["before"] | {"toolResult": {"resultType": "success", "textResultForLlm": result or ""}}
        return {"sessionId": "s", "timestamp": 1, "cwd": root, **own[moment]}
    common = {"hook_event_name": EVENTS[host][moment], "session_id": "s", "transcript_path": "t", "cwd": root}
    before = {"tool_name": tool, "tool_input": arguments} | ({} if host == "gemini" else {"tool_use_id": "u"})
    own = {"before": before, "start": {"source": "startup"}, "stop": {"stop_hook_active": False}}
    own["after"] = before | {"tool_response": result or {}}
    if host == "codex":
        common |= {"model": "m", "permission_mode": "default"} | ({} if moment == "start" else {"turn_id": "1"})
        own["stop"] |= {"last_assistant_message": None}
    elif host == "gemini":
        common["timestamp"] = "2026-01-01T00:00:00Z"
        own["stop"] |= {"prompt": "p", "prompt_response": "r"}
    elif host == "cursor":
        common = {"hook_event_name": EVENTS[host][moment], "conversation_id": "s", "workspace_roots": [root]}
        own["after"] = before | {"tool_output": json.dumps(result or {})}
        own |= {"start": {"session_id": "s"}, "stop": {"status": "completed", "loop_count": 0}}
        if moment == "before" and tool == "Shell":
            return common | {"hook_event_name": "beforeShellExecution", **arguments, "cwd": root, "sandbox": False}
    return common | own[moment]


def hook(repo, host, sent, **options):
    """It is started outside the repository: only the payload says where that is."""
    text = sent if isinstance(sent, str) else json.dumps(sent)
    done = repo.run("hook", host, stdin=text, cwd=repo.root.parent, **options)
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def decision(host, reply):
    """The decision and its reason, from where this host reads them."""
    keys = {"gemini": ("decision", "reason"), "cursor": ("permission", "agent_message")}
    fields = reply.get("hookSpecificOutput", {}) if host in ("claude", "codex") else reply
    return tuple(fields.get(key, "") for key in keys.get(host, ("permissionDecision", "permissionDecisionReason")))


def context(host, reply):
    if host in ("cursor", "copilot"):
        return reply.get("additional_context" if host == "cursor" else "additionalContext", "")
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def silence(host):
    return {"permission": "allow"} if host == "cursor" else {}


@each_host
def test_a_conversation_from_start_to_stop(repo, host):
    def send(*event):
        return hook(repo, host, payload(host, repo.root, *event))

    repo.policy(RULES).commit()
    assert "- no-locks: Enforced when editing *.lock." in context(host, send("start"))

    said, why = decision(host, send("before", running(host, "echo x > a.lock")))
    assert said == "deny"
    assert "no-locks" in why
    assert "repolaw instruct allow write a.lock" in why

    said, why = decision(host, send("before", writing(host, f"{repo.root}/a.plan")))
    assert (said, "ask the user" in why) == (("deny", True) if host in CANNOT_ASK else ("ask", False))

    replies = [send(moment, writing(host, f"{repo.root}/a.note")) for moment in ("before", "after")]
    assert decision(host, replies[0]) == decision(host, silence(host))
    is_early = host in ("claude", "codex")
    assert ["short-notes" in context(host, reply) for reply in replies] == [is_early, not is_early]

    repo.write({"b.lock": ""})
    reply = send("stop")
    assert "no-locks at b.lock" in reply["followup_message" if host == "cursor" else "reason"]
    assert reply.get("decision") == {"gemini": "deny", "cursor": None}.get(host, "block")


@each_host
def test_harmless_work_gets_silence_whatever_new_fields_come_with_it(repo, host):
    sent = payload(host, repo.policy(RULES).root, "before", running(host, "ls"))
    assert hook(repo, host, sent | {"permission_mode": "new", "novel": {"a": [1]}}) == silence(host)


def test_cursor_can_ask_about_a_command(repo):
    sent = payload("cursor", repo.policy(RULES).root, "before", running("cursor", "touch a.plan"))
    assert hook(repo, "cursor", sent)["permission"] == "ask"


@each_host
@pytest.mark.parametrize(("fault", "reason"), [("policy", "forbit"), ("payload", "not complete JSON")])
def test_a_broken_policy_or_a_cut_off_payload_fails_closed(repo, host, fault, reason):
    repo.policy("- {id: a, forbit: write}" if fault == "policy" else "")
    text = json.dumps(payload(host, repo.root, "before", writing(host, "a.txt")))
    said, why = decision(host, hook(repo, host, text if fault == "policy" else text[:-9]))
    assert said == ("deny" if host in CANNOT_ASK else "ask")
    assert reason in why


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"tool_name": "Write", "cwd": 5, "tool_input": {"file_path": 5}}'])
def test_a_payload_that_makes_no_sense_fails_closed(repo, text):
    assert decision("claude", hook(repo, "claude", text))[0] == "ask"


@each_host
def test_the_deadline_answers_while_the_payload_is_still_awaited(repo, host):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"REPOLAW_HOOK_SECONDS": "0"}}
    with subprocess.Popen([BIN / "repolaw", "hook", host], cwd=repo.root, **options) as process:
        said, why = decision(host, json.loads(process.stdout.read()))
    assert process.returncode == 0
    assert said in ("ask", "deny")
    assert "deadline" in why


@pytest.mark.parametrize(("moment", "key"), [("before", "hookSpecificOutput"), ("stop", "systemMessage")])
def test_a_crash_refuses_a_call_and_lets_a_turn_end(repo, moment, key):
    code = "from repolaw import cli; from repolaw.hosts import responses"
    code += "; responses.answer = lambda *_, **__: 1 / 0; cli.main()"
    text = json.dumps(payload("codex", repo.root, moment, running("codex", "ls")))
    done = subprocess.run(
        [sys.executable, "-c", code, "hook", "codex"], input=text, capture_output=True, text=True, check=True
    )
    assert list(reply := json.loads(done.stdout)) == [key]
    assert "ZeroDivisionError" in done.stdout
    assert decision("codex", reply)[0] == ("deny" if moment == "before" else "")


@each_host
def test_with_no_policy_there_is_no_decision_and_the_person_is_told(repo, host, tmp_path):
    reply = hook(repo, host, payload(host, tmp_path, "before", running(host, "ls")))
    assert decision(host, reply) == decision(host, silence(host))
    assert "checking nothing" in reply[{"cursor": "user_message", "copilot": "message"}.get(host, "systemMessage")]


def test_the_hook_imports_neither_typer_nor_rich(repo):
    text = json.dumps(payload("claude", repo.policy(RULES).root, "before", running("claude", "touch a.lock")))
    done = repo.run("hook", "claude", stdin=text, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "clingo" in imported
    assert not imported & {"typer", "click", "rich"}


@pytest.mark.parametrize(
    ("host", "result", "outcome"),
    [
        ("claude", {"stdout": "Exit code: 1", "stderr": "", "interrupted": False}, "passed"),
        ("claude", {"stdout": "", "stderr": "", "interrupted": True}, "failed"),
        ("claude", {"stdout": "", "stderr": "", "interrupted": False, "backgroundTaskId": "b"}, "running"),
        ("gemini", {"llmContent": "Output: ok"}, "passed"),
        ("gemini", {"llmContent": "Output: no\nExit Code: 2"}, "failed"),
        ("codex", "ok", "unknown"),
        ("cursor", {"exitCode": 0}, "passed"),
        ("cursor", {"exitCode": 1}, "failed"),
        ("cursor", {"output": "ok"}, "unknown"),
        ("copilot", "ok\n<exited with exit code 0>", "passed"),
        ("copilot", "no\n<exited with exit code 1>", "failed"),
        ("copilot", "no\n<shellId: 0 completed with exit code 10>", "failed"),
        ("copilot", "ok", "unknown"),
    ],
)
def test_each_host_s_way_to_report_a_failed_command(host, result, outcome):
    sent = payload(host, "/", "after", running(host, "make"), result)
    assert outcome_of(import_module(f"repolaw.hosts.{host}").event(sent), is_command=True) == outcome


@pytest.mark.parametrize(
    ("host", "fields", "digests"),
    [
        ("cursor", {"hook_event_name": "preCompact"}, 1),
        ("copilot", {"trigger": "auto"}, 1),
        ("gemini", {"hook_event_name": "PreCompress", "trigger": "manual"}, 1),
        ("gemini", {"hook_event_name": "PreCompress", "trigger": "auto"}, 0),  # it comes before every request
    ],
)
def test_after_compaction_the_digest_comes_with_the_next_result(repo, host, fields, digests):
    def send(sent):
        event = import_module(f"repolaw.hosts.{host}").event(sent)
        return responses.answer(host, event, repo.environment(), advises_before=False).context

    send({"session_id": "s", "cwd": str(repo.policy(RULES).root), **fields})
    told = [send(payload(host, repo.root, "after", running(host, "ls"))) for _ in range(2)]
    assert ["no-locks" in each for each in told] == [bool(digests), False]


@each_host
def test_install_merges_can_be_repeated_and_can_be_undone(repo, host):
    module = import_module(f"repolaw.hosts.{host}")
    theirs = {"theme": "dark", **module.settings(dict.fromkeys(module.MOMENTS, "./other-guard")), "last": "é"}
    text = json.dumps(theirs, indent=4, ensure_ascii=False) + "\n"
    path = repo.write({module.FILE: text}).root / module.FILE
    settings.install(host, str(repo.root), remove=False)
    once = path.read_text()
    for event, entries in json.loads(once)["hooks"].items():
        assert entries[:1] == theirs["hooks"][event]
        assert f"exec repolaw hook {host} " in json.dumps(entries[1:])
    settings.install(host, str(repo.root), remove=False)
    assert path.read_text() == once
    settings.install(host, str(repo.root), remove=True)
    assert path.read_text() == text


def test_remove_takes_away_a_file_that_install_made(repo):
    for flags in ([], ["--remove"], ["--remove"]):
        assert repo.run("install", "cursor", *flags).returncode == 0
        assert (repo.root / ".cursor/hooks.json").exists() == (not flags)


@pytest.mark.parametrize("text", ["{ // mine\n}", '{"hooks": {"Stop": 1}}'])
def test_settings_that_cannot_be_merged_are_left_alone(repo, text):
    done = repo.write({".claude/settings.json": text}).run("install", "claude")
    assert done.returncode == 2
    assert (repo.root / ".claude/settings.json").read_text() == text


GUARDS = """
- {id: frozen, forbid: [write, delete], target: [gen/]}
- {id: secret, forbid: read, target: ["*.env"]}
- {id: no-todo, forbid: keep, when: ['text.matches(target, "TODO")']}
"""


@pytest.fixture
def guarded(repo):
    repo.policy(GUARDS).commit({"gen/a.py": "1", "a.py": "1 2", "p.env": "s"})
    return repo


def calling(repo, tool, arguments, **more):
    common = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(repo.root)}
    return common | {"tool_name": tool, "tool_input": arguments} | more


def replacing(path, old, new):
    return {"filePath": path, "oldString": old, "newString": new}


@pytest.mark.parametrize("installed_for", ["copilot", "claude"])
@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("run_in_terminal", {"command": "rm gen/a.py"}, "frozen"),
        ("create_file", {"filePath": "b.py", "content": "TODO"}, "no-todo"),
        ("replace_string_in_file", replacing("a.py", "1", "TODO"), "no-todo"),
        (
            "multi_replace_string_in_file",
            {"replacements": [replacing("a.py", "1 ", "TO"), replacing("a.py", "2", "DO")]},
            "no-todo",
        ),
        ("insert_edit_into_file", {"filePath": "gen/a.py", "code": "2"}, "frozen"),
        ("read_file", {"filePath": "p.env", "startLine": 1}, "secret"),
        ("grep_search", {"query": ".", "includePattern": "**/*.env"}, "secret"),
    ],
)
def test_vs_code_s_tools_are_judged_and_answered_where_it_reads(guarded, installed_for, tool, arguments, rule):
    reply = hook(guarded, installed_for, calling(guarded, tool, arguments, timestamp="2026-01-01T00:00:00Z"))
    said, why = decision("claude", reply)
    assert said == "deny"
    assert f"- {rule} at " in why


def test_cursor_gets_its_own_reply_from_claude_s_hook(guarded):
    sent = calling(guarded, "Shell", {"command": "rm gen/a.py"}, hook_event_name="preToolUse", cursor_version="2")
    assert hook(guarded, "claude", sent)["permission"] == "deny"


@pytest.mark.parametrize(
    ("event", "key", "refusal"), [("beforeReadFile", "permission", "deny"), ("beforeSubmitPrompt", "continue", False)]
)
def test_cursor_s_attachments_are_reads(guarded, event, key, refusal):
    def attaching(name):
        attachments = [{"type": "file", "file_path": f"{guarded.root}/{name}"}]
        return {"hook_event_name": event, "cwd": str(guarded.root), "file_path": "a.py", "attachments": attachments}

    assert hook(guarded, "cursor", attaching("p.env"))[key] == refusal
    assert hook(guarded, "cursor", attaching("gen/a.py"))[key] != refusal


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("mcp__shell__execute", {"cmd": "rm gen/a.py"}, "deny"),
        ("create_and_run_task", {"task": {"command": "rm", "args": ["gen/a.py"]}}, "deny"),
        ("mcp__fs__write_file", {"path": "gen/a.py"}, "ask"),
        ("mcp__fs__move_file", {"source": "gen/a.py", "destination": "b.py"}, "ask"),
        ("read_many_files", {"paths": ["a.py", "p.env"]}, "ask"),
        ("mcp__a__editor", {"command": "create", "path": "gen/b.py"}, "ask"),
        ("mcp__a__batch", {"commands": ["ls", "rm gen/a.py"]}, "deny"),
        ("Frobnicate", {"targetFile": "gen/a.py"}, "ask"),
        ("mcp__fs__read_file", {"path": "gen/a.py"}, ""),
    ],
)
def test_a_tool_that_is_not_known_is_judged_by_its_arguments(guarded, tool, arguments, said):
    reply = hook(guarded, "claude", calling(guarded, tool, arguments))
    assert decision("claude", reply)[0] == said
    assert f"does not know the tool {tool}" in json.dumps(reply)


def test_the_user_hears_once_of_a_tool_that_is_not_known(guarded):
    sent = calling(guarded, "Frobnicate", {"path": "b.txt"})
    assert ["systemMessage" in hook(guarded, "claude", sent) for _ in range(2)] == [True, False]
    assert hook(guarded, "claude", calling(guarded, "WebSearch", {"query": "gen/a.py"})) == {}


def installed_command(path, event):
    [entry] = json.loads(path.read_text())["hooks"][event]
    [inner] = entry.get("hooks", [entry])
    return inner.get("command") or inner["bash"]


def as_a_host(command, sent, folder, **variables):
    options = {"capture_output": True, "text": True, "check": True, "cwd": folder, "env": os.environ | variables}
    return json.loads(subprocess.run(["/bin/sh", "-c", command], input=json.dumps(sent), **options).stdout or "{}")


@each_host
def test_without_repolaw_a_call_is_refused_in_words_and_a_turn_can_end(repo, host):
    module = import_module(f"repolaw.hosts.{host}")
    repo.run("install", host)
    events = {moment: name for name, moment in reversed(module.MOMENTS.items())}
    before, stop = (installed_command(repo.root / module.FILE, events[moment]) for moment in ("before", "stop"))
    said, why = decision(host, as_a_host(before, {}, repo.root, PATH="/nowhere"))
    assert said == "deny"
    assert "not on PATH" in why
    assert as_a_host(stop, {}, repo.root, PATH="/nowhere") == {}


@each_host
def test_the_user_s_hook_is_silent_elsewhere_and_shares_the_calls_with_the_project_s(guarded, host, tmp_path):
    module = import_module(f"repolaw.hosts.{host}")
    guarded.run("install", host)
    guarded.run("install", host, "--user", cwd=tmp_path)
    event = next(iter(module.MOMENTS))
    ours = installed_command(Path(settings.user_file(host)), event)
    project_s = installed_command(guarded.root / module.FILE, event)
    assert as_a_host(ours, payload(host, tmp_path, "before", running(host, "ls")), tmp_path) == silence(host)

    sent = payload(host, guarded.root / "gen", "before", running(host, "rm a.py"))
    said = [decision(host, as_a_host(each, sent, guarded.root))[0] for each in (ours, project_s, project_s, ours, ours)]
    assert [each == "deny" for each in said] == [True, False, True, False, True]
    guarded.run("install", host, "--user", "--remove")
    assert not os.path.exists(settings.user_file(host))


def test_install_replaces_the_entries_of_the_first_release(repo):
    old = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "repolaw hook claude"}]}]}}
    repo.commit({".claude/settings.json": json.dumps(old)})
    repo.run("install", "claude")
    assert installed_command(repo.root / ".claude/settings.json", "Stop").startswith("command -v repolaw")
    assert repo.git("status", "--porcelain") == "M .claude/settings.json"


def test_a_subagent_s_own_subagent_shares_the_journal(repo):
    repo.policy("- {id: read-first, forbid: write, target: [b], unless: ['journal.read(\"a\")']}").write({"a": ""})
    reading = payload("copilot", repo.root, "after", ("view", {"path": "a"}))
    hook(repo, "copilot", reading | {"sessionId": "child", "parentAgentId": "s"})
    writes = payload("copilot", repo.root, "before", writing("copilot", "b"))
    assert hook(repo, "copilot", writes | {"sessionId": "grandchild", "parentAgentId": "child"}) == {}
    assert hook(repo, "copilot", writes | {"sessionId": "stranger"})["permissionDecision"] == "deny"


def test_a_command_whose_end_the_host_does_not_tell_is_undecided(repo):
    repo.policy("- {id: tested, forbid: write, target: [b], unless: ['journal.ran(\"pytest\")']}")
    hook(repo, "codex", payload("codex", repo.root, "after", running("codex", "pytest"), "3 passed"))
    _, why = decision("codex", hook(repo, "codex", payload("codex", repo.root, "before", writing("codex", "b"))))
    assert "the host did not say how it ended" in why
