"""Codex. It has Claude Code's shapes, but lets the tool run if a reply says `ask` or has an unknown key."""

from typing import Any

from repolaw.hosts import claude
from repolaw.hosts.events import Answer, Event, Payload, event_of

FILE = ".codex/hooks.json"
MOMENTS = {"PreToolUse": "before", "PostToolUse": "after", "SessionStart": "start", "Stop": "stop"}
ADVISES_BEFORE = True
AFTER_INSTALL = "Codex skips a new hook until you trust it: run /hooks there."


def event(payload: Payload) -> Event:
    return event_of(payload, MOMENTS)


def settings(command: str) -> dict[str, Any]:
    return {"hooks": {name: [{"hooks": [{"type": "command", "command": command, "timeout": 30}]}] for name in MOMENTS}}


def reply(event: Event, answer: Answer) -> Payload:
    return claude.reply(event, answer.without_asking())
