"""Claude Code. Its `allow` would skip the user's own prompt, so no objection is silence."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Payload, event_of

FILE = ".claude/settings.json"
MOMENTS = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "SessionStart": "start",
    "Stop": "stop",
}
ADVISES_BEFORE = True
AFTER_INSTALL = ""


def event(payload: Payload) -> Event:
    return event_of(payload, MOMENTS)


def settings(command: str) -> dict[str, Any]:
    hook = {"type": "command", "command": command, "timeout": 30}
    return {
        "hooks": {
            name: [{"hooks": [hook | {"onFailure": "block"} if name == "PreToolUse" else hook]}] for name in MOMENTS
        }
    }


def reply(event: Event, answer: Answer) -> Payload:
    said: Payload = {"systemMessage": answer.notice} if answer.notice else {}
    if event.moment == "stop":
        return said | ({"decision": "block", "reason": answer.reason} if answer.decision else {})
    specific = {"additionalContext": answer.context} if answer.context else {}
    if answer.decision:
        specific |= {"permissionDecision": answer.decision, "permissionDecisionReason": answer.reason}
    return said | (
        {"hookSpecificOutput": {"hookEventName": event.name or "PreToolUse", **specific}} if specific else {}
    )
