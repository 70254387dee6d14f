"""GitHub Copilot's CLI and cloud agent. In the cloud, where nobody can be asked, `ask` is a deny."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".github/hooks/repolaw.json"
SWITCHES: tuple[str, ...] = (FILE, ".github/copilot/settings.json")
MOMENTS: dict[str, Moment] = {
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "sessionStart": "start",
    "preCompact": "compact",
    "agentStop": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = "Where repolaw is not installed, Copilot denies every tool: install it for the cloud agent too."
# Its own payloads name no event, so the first of these fields that a payload has tells which one it is.
_EVENT_BY_FIELD = {
    "toolResult": "postToolUse",
    "error": "postToolUseFailure",
    "toolName": "preToolUse",
    "stopReason": "agentStop",
    "trigger": "preCompact",
    "source": "sessionStart",
    "prompt": "userPromptSubmitted",
    "reason": "sessionEnd",
}


def _event_name(payload: Payload) -> str:
    if payload.get("hook_event_name"):
        name = str(payload["hook_event_name"])
        return name[:1].lower() + name[1:]
    for field, name in _EVENT_BY_FIELD.items():
        if field in payload:
            return name
    return ""


def event(payload: Payload) -> Event:
    return read_event(payload, {**MOMENTS, "stop": "stop"}, _event_name(payload))


def settings(command: str) -> dict[str, Any]:
    hook = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 30}
    return {"version": 1, "hooks": {name: [hook] for name in MOMENTS}}


def reply(event: Event, answer: Answer) -> Payload:
    if answer.decision:
        if event.moment == "stop":
            return {"decision": "block", "reason": answer.reason}
        return {"permissionDecision": answer.decision, "permissionDecisionReason": answer.reason}
    if answer.context and event.moment != "before":
        return {"additionalContext": answer.context}
    if answer.notice:
        return {"type": "progress", "message": answer.notice}  # shown to the user, and decides nothing
    return {}
