"""A host's payload in common terms. Hosts name the same things differently, and unknown fields are passed over."""

import json
import os
from typing import Any, Literal, NamedTuple

from repolaw.model.errors import RepolawError
from repolaw.session.tool_calls import Outcome
from repolaw.system.environment import Environment

Payload = dict[str, Any]
Moment = Literal["before", "after", "start", "subagent", "prompt", "compact", "may compact", "stop", "other"]
Decision = Literal["deny", "ask", ""]

_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR")


class Event(NamedTuple):
    moment: Moment
    name: str  # as the host calls it
    conversation: str
    folders: list[str]  # where the agent is, then where else its project may be
    tool: str = ""
    arguments: Any = None
    result: Any = None
    again: bool = False  # a stop that follows one that was blocked
    subagent: str = ""
    parent: str = ""  # the conversation that started this one, where a subagent has its own
    attachments: tuple[str, ...] = ()  # files that the host gives the model without a tool
    outcome: Outcome = "passed"  # of a command whose result does not say
    starts_subagent: bool = False  # for a host with no event of its own for that


class Answer(NamedTuple):
    decision: Decision = ""  # empty if there is no objection
    reason: str = ""
    context: str = ""  # for the agent
    notice: str = ""  # for the user
    briefing: str = ""  # for the subagent that the call starts

    def without_asking(self) -> "Answer":
        """The answer for a host that cannot put a question to the user."""
        if self.decision != "ask":
            return self
        return self._replace(decision="deny", reason=f"{self.reason}\nDo not work around this: ask the user first.")


def first(payload: Payload, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    for key in keys:
        if payload.get(key) is not None:
            return payload[key]
    return None


def texts_in(value: object) -> list[str]:
    """A string, or the strings in a list at any depth, without the empty ones."""
    if isinstance(value, list):
        return [text for inner in value for text in texts_in(inner)]
    if value and isinstance(value, str):
        return [value]
    return []


def _parsed(value: Any) -> Any:
    """Some hosts send an object as a string of JSON."""
    if not isinstance(value, str) or not value.lstrip().startswith("{"):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value


def read_event(payload: Payload, moments: dict[str, Moment], name: str = "") -> Event:
    name = name or str(payload.get("hook_event_name") or "")
    tool = first(payload, "tool_name", "toolName")
    if name:
        moment = moments.get(name, "other")
    elif tool:
        moment = "before"  # with no event named, this is the guess that fails closed
    else:
        raise RepolawError("the payload names no event and no tool")
    conversation = first(payload, "conversation_id", "session_id", "sessionId")
    return Event(
        moment=moment,
        name=name,
        conversation=str(conversation or ""),
        folders=_folders(payload),
        tool=str(tool or ""),
        arguments=_parsed(first(payload, "tool_input", "toolArgs")),
        result=first(payload, "tool_response", "toolResult", "tool_result") or _parsed(payload.get("tool_output")),
        again=bool(payload.get("stop_hook_active") or payload.get("loop_count")),
        subagent=str(first(payload, "agent_id", "agentId") or ""),
        parent=str(first(payload, "parentAgentId", "parent_agent_id", "parent_conversation_id") or ""),
    )


def _folders(payload: Payload) -> list[str]:
    candidates = [payload.get("cwd")]
    workspace_roots = payload.get("workspace_roots")
    if isinstance(workspace_roots, list):
        candidates += workspace_roots
    return [folder for folder in candidates if folder and isinstance(folder, str)]


def with_absolute_folders(event: Event, environment: Environment) -> Event:
    """After the payload's folders come those that the host's variables name, and failing all, the hook's own."""
    named = [*event.folders, *filter(None, map(environment.variables.get, _PROJECT_VARIABLES))]
    folders = [os.path.normpath(os.path.join(environment.folder, folder)) for folder in named]
    return event._replace(folders=folders or [environment.folder])
