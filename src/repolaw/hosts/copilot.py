"""GitHub Copilot's CLI and cloud agent. In the cloud, where nobody can be asked, `ask` is a deny."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Payload, event_of

FILE = ".github/hooks/repolaw.json"
MOMENTS = {
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "sessionStart": "start",
    "preCompact": "compact",
    "agentStop": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = "Where repolaw is not installed, Copilot denies every tool: install it for the cloud agent too."
# Its own payloads name no event, so a field tells them apart.
_TELLTALES = {
    "toolResult": "postToolUse",
    "error": "postToolUseFailure",
    "toolName": "preToolUse",
    "stopReason": "agentStop",
    "trigger": "preCompact",
    "source": "sessionStart",
    "prompt": "userPromptSubmitted",
    "reason": "sessionEnd",
}


def event(payload: Payload) -> Event:
    name = str(payload.get("hook_event_name") or next((name for key, name in _TELLTALES.items() if key in payload), ""))
    return event_of(payload, MOMENTS | {"stop": "stop"}, name[:1].lower() + name[1:])


def settings(command: str) -> dict[str, Any]:
    hook = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 30}
    return {"version": 1, "hooks": {name: [hook] for name in MOMENTS}}


def reply(event: Event, answer: Answer) -> Payload:
    if not answer.decision:
        if answer.context and event.moment != "before":
            return {"additionalContext": answer.context}
        return {"type": "progress", "message": answer.notice} if answer.notice else {}  # shown, and no decision
    if event.moment == "stop":
        return {"decision": "block", "reason": answer.reason}
    return {"permissionDecision": answer.decision, "permissionDecisionReason": answer.reason}
