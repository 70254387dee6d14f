"""GitHub Copilot's CLI, its cloud agent, and VS Code. In the cloud, where nobody can be asked, `ask` is a deny."""

from typing import Any

from repolaw.hosts import claude
from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".github/hooks/repolaw.json"
USER_FILE = ("COPILOT_HOME", ".copilot/hooks/repolaw.json")
PERSONAL_FILE = ""
SEES_SUBFOLDERS = True
SWITCHES: tuple[str, ...] = (FILE, ".github/copilot/settings.json", ".github/copilot/settings.local.json")
MOMENTS: dict[str, Moment] = {
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "sessionStart": "start",
    "subagentStart": "subagent",
    "preCompact": "compact",
    "agentStop": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = "Where Copilot's cloud agent meets these hooks, it needs repolaw installed too."
_ON_WINDOWS = "repolaw hook copilot"  # it says that it needs WSL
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
    "agentName": "subagentStart",
}


def _event_name(payload: Payload) -> str:
    if payload.get("hook_event_name"):
        return str(payload["hook_event_name"])
    for field, name in _EVENT_BY_FIELD.items():
        if field in payload:
            return name
    return ""


def event(payload: Payload) -> Event:
    """VS Code names each event with a capital, and so does the CLI for a hook in Claude Code's settings."""
    moments = MOMENTS | {name[0].upper() + name[1:]: moment for name, moment in MOMENTS.items()}
    found = read_event(payload, moments | {"Stop": "stop", "stop": "stop"}, _event_name(payload))
    if found.moment == "stop" and found.parent:  # the main agent's turn goes on
        return found._replace(moment="other")
    return found._replace(outcome="unknown")


def settings(commands: dict[str, str]) -> dict[str, Any]:
    hooks = {}
    for name, command in commands.items():
        hooks[name] = [{"type": "command", "bash": command, "powershell": _ON_WINDOWS, "timeoutSec": 30}]
    return {"version": 1, "hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    """The CLI reads the top level, and VS Code only `hookSpecificOutput`."""
    if not event.name[:1].isupper():
        return _for_the_cli(event, answer)
    output = _for_the_cli(event, answer._replace(notice="")) | claude.reply(event, answer)
    if event.moment == "stop" and answer.decision:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "decision": "block", "reason": answer.reason}
    return output


def _for_the_cli(event: Event, answer: Answer) -> Payload:
    if answer.decision:
        if event.moment == "stop":
            return {"decision": "block", "reason": answer.reason}
        return {"permissionDecision": answer.decision, "permissionDecisionReason": answer.reason}
    if answer.context and event.moment != "before":
        return {"additionalContext": answer.context}
    if answer.notice:
        return {"type": "progress", "message": answer.notice}  # shown to the user, and decides nothing
    return {}
