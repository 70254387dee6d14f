"""Gemini CLI. Its `ask` is undocumented and replaces even the user's own deny, so it is not used."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Payload, event_of

FILE = ".gemini/settings.json"
MOMENTS = {
    "BeforeTool": "before",
    "AfterTool": "after",
    "SessionStart": "start",
    "PreCompress": "compact",
    "AfterAgent": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = "Gemini CLI will ask you to trust the changed project hooks."


def event(payload: Payload) -> Event:
    """It sends an automatic `PreCompress` before each request to the model, and only then sees if there is a need."""
    found = event_of(payload, MOMENTS)
    is_routine = found.moment == "compact" and payload.get("trigger") == "auto"
    return found._replace(moment="may compact") if is_routine else found


def settings(command: str) -> dict[str, Any]:
    hook = {"type": "command", "name": "repolaw", "command": command, "timeout": 30_000}
    return {"hooks": {name: [{"hooks": [hook]}] for name in MOMENTS}}


def reply(event: Event, answer: Answer) -> Payload:
    said: Payload = {"systemMessage": answer.notice} if answer.notice else {}
    if answer.decision:
        return said | {"decision": "deny", "reason": answer.without_asking().reason}
    if answer.context and event.moment != "before":
        said["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
    return said
