"""Gemini CLI. Its `ask` is undocumented and replaces even the user's own deny, so it is not used."""

from typing import Any

from repolaw.hosts.events import Answer, Event, Moment, Payload, read_event

FILE = ".gemini/settings.json"
USER_FILE = ("", ".gemini/settings.json")
PERSONAL_FILE = ""
SEES_SUBFOLDERS = False
SWITCHES: tuple[str, ...] = ()
MOMENTS: dict[str, Moment] = {
    "BeforeTool": "before",
    "AfterTool": "after",
    "SessionStart": "start",
    "PreCompress": "compact",
    "AfterAgent": "stop",
}
ADVISES_BEFORE = False
AFTER_INSTALL = "Gemini CLI may ask you to trust the changed hooks."


def event(payload: Payload) -> Event:
    found = read_event(payload, MOMENTS)
    # It sends an automatic `PreCompress` before each request to the model, and only then decides whether to compress.
    if found.moment == "compact" and payload.get("trigger") == "auto":
        return found._replace(moment="may compact")
    has_a_prompt = isinstance(found.arguments, dict) and isinstance(found.arguments.get("prompt"), str)
    return found._replace(starts_subagent=found.tool == "invoke_agent" and has_a_prompt)


def settings(commands: dict[str, str]) -> dict[str, Any]:
    hooks = {}
    for name, command in commands.items():
        hook = {"type": "command", "name": "repolaw", "timeout": 30_000, "command": command}
        hooks[name] = [{"hooks": [hook]}]
    return {"hooks": hooks}


def reply(event: Event, answer: Answer) -> Payload:
    output: Payload = {}
    if answer.notice:
        output["systemMessage"] = answer.notice
    if answer.decision:
        output["decision"] = "deny"
        output["reason"] = answer.without_asking().reason
    elif answer.briefing:
        prompt = f"{event.arguments['prompt']}\n\n{answer.briefing}"
        output["hookSpecificOutput"] = {"hookEventName": event.name, "tool_input": event.arguments | {"prompt": prompt}}
    elif answer.context and event.moment != "before":
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
    return output
