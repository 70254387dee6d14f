"""A grammar is native code, which can crash or hang. The hook must still answer."""

import json
import os

import pytest

RULE = "- {id: no-boom, like: banned-call, with: {calls: [boom]}}"
CRASHES = "a.kt", "fun f() { boom() }\nval t = " + '"${' * 600 + "1" + '}"' * 600
HANGS = "a.rs", "fn f() { boom() }\n" + "-->\n" * 25_000


@pytest.mark.parametrize(("path", "content"), [CRASHES, HANGS], ids=["crash", "hang"])
def test_the_hook_stops_the_edit(repo, path, content):
    repo.policy(RULE)
    tool = {"tool_name": "Write", "tool_input": {"file_path": str(repo.root / path), "content": content}}
    payload = json.dumps({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(repo.root), **tool})
    done = repo.run("hook", "claude", stdin=payload, env=os.environ | {"REPOLAW_HOOK_SECONDS": "2"}, timeout=30)
    assert done.returncode == 0
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] in ("ask", "deny")
