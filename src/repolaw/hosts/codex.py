"""Codex. It has Claude Code's shapes, but lets the tool run if a reply says `ask` or has an unknown key."""

from typing import Any

from repolaw.hosts import claude
from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".codex/hooks.json"
SWITCHES: tuple[str, ...] = ()
MOMENTS: dict[str, Moment] = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "SessionStart": "start",
    "Stop": "stop",
}
ADVISES_BEFORE = True
AFTER_INSTALL = "Codex skips a new hook until you trust it: run /hooks there."


def event(payload: Payload) -> Event:
    return read_event(payload, MOMENTS)


def settings(command: str) -> dict[str, Any]:
    hook = {"type": "command", "command": command, "timeout": 30}
    return {"hooks": {name: [{"hooks": [hook]}] for name in MOMENTS}}


def reply(event: Event, answer: Answer) -> Payload:
    return claude.reply(event, answer.without_asking())
