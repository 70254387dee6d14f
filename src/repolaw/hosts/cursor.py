"""Cursor. It enforces `ask` for shell and MCP calls only, and takes an empty reply for a broken one."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Moment, Payload, first, read_event

FILE = ".cursor/hooks.json"
USER_FILE = ("", ".cursor/hooks.json")
PERSONAL_FILE = ""
SEES_SUBFOLDERS = False
SWITCHES: tuple[str, ...] = ()
MOMENTS: dict[str, Moment] = {
    "preToolUse": "before",
    "beforeShellExecution": "before",
    "beforeMCPExecution": "before",
    "beforeReadFile": "before",
    "postToolUse": "after",
    "beforeSubmitPrompt": "prompt",
    "sessionStart": "start",
    "preCompact": "compact",
    "stop": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = ""
_TOOL_BY_EVENT = {"beforeShellExecution": "Shell", "beforeReadFile": "Read"}
_EVENTS_THAT_CAN_ASK = ("beforeShellExecution", "beforeMCPExecution")


def event(payload: Payload) -> Event:
    found = read_event(payload, MOMENTS | {"postToolUseFailure": "after"})
    found = found._replace(attachments=_attachments(payload), outcome="unknown")
    if found.moment == "prompt" and not found.attachments:
        return found._replace(moment="other")
    if found.name in _TOOL_BY_EVENT:
        arguments = {key: payload[key] for key in ("command", "file_path") if key in payload}
        return found._replace(tool=_TOOL_BY_EVENT[found.name], arguments=arguments)
    if found.name == "beforeMCPExecution":  # its tools have no prefix, and one may be called `write`
        return found._replace(tool=f"mcp__{found.tool}")
    if found.moment == "stop" and payload.get("status") == "aborted":
        return found._replace(moment="other")
    return found


def _attachments(payload: Payload) -> tuple[str, ...]:
    listed = payload.get("attachments")
    if not isinstance(listed, list):
        return ()
    paths = (first(each, "file_path", "filePath") for each in listed if isinstance(each, dict))
    return tuple(path for path in paths if path and isinstance(path, str))


def settings(commands: dict[str, str]) -> dict[str, Any]:
    hooks = {}
    for name, command in commands.items():
        hook = {"command": command, "timeout": 30}
        if MOMENTS[name] == "before":
            hook["failClosed"] = True
        if name == "preToolUse":
            hook["matcher"] = "Write|Delete|Grep|Task"  # the other tools have events that can ask
        hooks[name] = [hook]
    return {"version": 1, "hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    if event.moment == "before":
        return _permission(event, answer)
    if event.name == "beforeSubmitPrompt":  # the user chose the files, which answers a question
        if answer.decision == "deny":
            return {"continue": False, "user_message": answer.reason}
        return {"continue": True}
    if event.moment == "stop":
        if answer.decision:
            return {"followup_message": answer.reason}
    elif answer.context:
        return {"additional_context": answer.context}
    return {}


def _permission(event: Event, answer: Answer) -> Payload:
    if event.name not in _EVENTS_THAT_CAN_ASK:
        answer = answer.without_asking()
    output: Payload = {"permission": answer.decision or "allow"}
    if message := answer.reason or answer.notice:
        output["user_message"] = message
    if answer.reason and event.name != "beforeReadFile":
        output["agent_message"] = answer.reason
    return output
