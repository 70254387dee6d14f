"""Claude Code. Its `allow` would skip the user's own prompt, so the hook says nothing when it has no objection."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".claude/settings.json"
USER_FILE = ("CLAUDE_CONFIG_DIR", ".claude/settings.json")
PERSONAL_FILE = ".claude/settings.local.json"
SEES_SUBFOLDERS = False
SWITCHES: tuple[str, ...] = (FILE, PERSONAL_FILE)
MOMENTS: dict[str, Moment] = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "Stop": "stop",
}
ADVISES_BEFORE = True
AFTER_INSTALL = ""


def event(payload: Payload) -> Event:
    return read_event(payload, MOMENTS)


def settings(commands: dict[str, str]) -> dict[str, Any]:
    hooks = {}
    for name, command in commands.items():
        hook = {"type": "command", "command": command, "timeout": 30}
        if name == "PreToolUse":
            hook["onFailure"] = "block"
        hooks[name] = [{"hooks": [hook]}]
    return {"hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    output: Payload = {}
    if answer.notice:
        output["systemMessage"] = answer.notice
    if event.moment == "stop":
        if answer.decision:
            output["decision"] = "block"
            output["reason"] = answer.reason
        return output

    specific = {}
    if answer.context:
        specific["additionalContext"] = answer.context
    if answer.decision:
        specific["permissionDecision"] = answer.decision
        specific["permissionDecisionReason"] = answer.reason
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event.name or "PreToolUse", **specific}
    return output
