"""Cursor. It enforces `ask` for shell and MCP calls only, and takes an empty reply for a broken one."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Payload, event_of

FILE = ".cursor/hooks.json"
MOMENTS = {
    **dict.fromkeys(("preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"), "before"),
    "postToolUse": "after",
    "sessionStart": "start",
    "preCompact": "compact",
    "stop": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = ""
_TOOLS = {"beforeShellExecution": "Shell", "beforeReadFile": "Read"}


def event(payload: Payload) -> Event:
    found = event_of(payload, MOMENTS)
    if found.name in _TOOLS:
        own = {key: payload[key] for key in ("command", "file_path") if key in payload}
        return found._replace(tool=_TOOLS[found.name], arguments=own)
    if found.name == "beforeMCPExecution":  # its tools have no prefix, and one may be called `write`
        return found._replace(tool=f"mcp__{found.tool}")
    return found._replace(moment="other") if found.moment == "stop" and payload.get("status") == "aborted" else found


def settings(command: str) -> dict[str, Any]:
    hooks: dict[str, list[Payload]] = {name: [{"command": command, "timeout": 30}] for name in MOMENTS}
    for name in [name for name, moment in MOMENTS.items() if moment == "before"]:
        hooks[name][0]["failClosed"] = True
    hooks["preToolUse"][0]["matcher"] = "Write|Delete|Grep|Task"  # the other tools have events that can ask
    return {"version": 1, "hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    if event.moment == "stop":
        return {"followup_message": answer.reason} if answer.decision else {}
    if event.moment != "before":
        return {"additional_context": answer.context} if answer.context else {}
    if event.name not in ("beforeShellExecution", "beforeMCPExecution"):
        answer = answer.without_asking()
    told = {
        "user_message": answer.reason or answer.notice,
        "agent_message": answer.reason * (event.name != "beforeReadFile"),
    }
    return {"permission": answer.decision or "allow", **{key: text for key, text in told.items() if text}}
