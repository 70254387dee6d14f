"""Codex. It has Claude Code's shapes, but lets the tool run if a reply says `ask` or has an unknown key."""

from typing import Any

from repolaw.hosts import claude
from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".codex/hooks.json"
USER_FILE = ("CODEX_HOME", ".codex/hooks.json")
PERSONAL_FILE = ""
SEES_SUBFOLDERS = True
SWITCHES: tuple[str, ...] = ()
MOMENTS: dict[str, Moment] = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "Stop": "stop",
}
ADVISES_BEFORE = True
AFTER_INSTALL = "Codex skips a new hook until you trust it: run /hooks there."


def event(payload: Payload) -> Event:
    found = read_event(payload, MOMENTS)
    if found.moment != "after" or found.tool != "Bash":
        return found
    from repolaw.hosts import codex_transcript

    code = codex_transcript.exit_code(payload.get("transcript_path"), payload.get("tool_use_id"))
    if code is None:
        return found._replace(outcome="unknown")
    return found._replace(result={"exit_code": code})


def settings(commands: dict[str, str]) -> dict[str, Any]:
    hooks = {}
    for name, command in commands.items():
        hook = {"type": "command", "command": command, "timeout": 30}
        hooks[name] = [{"hooks": [hook]}]
    return {"hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    return claude.reply(event, answer.without_asking())
