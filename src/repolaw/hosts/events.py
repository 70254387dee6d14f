"""A host's payload in common terms. Hosts name the same things differently, and unknown fields are passed over."""

import json
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from repolaw.actions import edits
from repolaw.actions.effects import Effect
from repolaw.model.errors import RepolawError
from repolaw.session.tool_calls import ToolCall
from repolaw.system.environment import Environment

Payload = dict[str, Any]
Moment = Literal["before", "after", "start", "compact", "may compact", "stop", "other"]
Decision = Literal["deny", "ask", ""]
Role = Literal["shell", "foreign shell", "edit", "notebook", "read", "search", "delete"]

_TOOLS_BY_ROLE: dict[Role, str] = {
    "shell": "bash shell run_shell_command run_terminal_cmd local_shell exec_command shell_command",
    "foreign shell": "powershell",
    "edit": "write write_file create edit multiedit replace strreplace str_replace str_replace_editor apply_patch",
    "notebook": "notebookedit",
    "read": "read read_file view",
    "search": "grep rg grep_search search_file_content",
    "delete": "delete delete_file",
}
_PATH_KEYS = ("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file")
_CONTENT_KEYS = ("content", "file_text", "contents")
_OLD_TEXT_KEYS = ("old_string", "old_str")
_NEW_TEXT_KEYS = ("new_string", "new_str")
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR")
_IMPOSSIBLE_IN_A_PATH = r"[\0\ud800-\udc7f\udd00-\udfff]"
_NONZERO_EXIT_CODE = r"(?im)^(exit code|process exited with code|<exited with exit code):? *-?[1-9]"


class Event(NamedTuple):
    moment: Moment
    name: str  # as the host calls it
    conversation: str
    folders: list[str]  # where the agent is, then where else its project may be
    tool: str = ""
    arguments: Any = None
    result: Any = None
    again: bool = False  # a stop that follows one that was blocked


class Answer(NamedTuple):
    decision: Decision = ""  # empty if there is no objection
    reason: str = ""
    context: str = ""  # for the agent
    notice: str = ""  # for the user

    def without_asking(self) -> "Answer":
        """The answer for a host that cannot put a question to the user."""
        if self.decision != "ask":
            return self
        return self._replace(decision="deny", reason=f"{self.reason}\nDo not work around this: ask your person first.")


def _first(payload: Payload, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    for key in keys:
        if payload.get(key) is not None:
            return payload[key]
    return None


def _parsed(value: Any) -> Any:
    """Some hosts send an object as a string of JSON."""
    if not isinstance(value, str) or not value.lstrip().startswith("{"):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value


def _role(tool: str) -> Role | None:
    for role, names in _TOOLS_BY_ROLE.items():
        if tool.lower() in names.split():
            return role
    return None


def read_event(payload: Payload, moments: dict[str, Moment], name: str = "") -> Event:
    name = name or str(payload.get("hook_event_name") or "")
    tool = _first(payload, "tool_name", "toolName")
    if name:
        moment = moments.get(name, "other")
    elif tool:
        moment = "before"  # with no event named, this is the guess that fails closed
    else:
        raise RepolawError("the payload names no event and no tool")
    conversation = _first(payload, "conversation_id", "session_id", "sessionId")
    return Event(
        moment=moment,
        name=name,
        conversation=str(conversation or ""),
        folders=_folders(payload),
        tool=str(tool or ""),
        arguments=_first(payload, "tool_input", "toolArgs"),
        result=_first(payload, "tool_response", "tool_output", "toolResult", "tool_result"),
        again=bool(payload.get("stop_hook_active") or payload.get("loop_count")),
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


def succeeded(event: Event) -> bool:
    """Hosts report a failure by another event, by a field, or only in the text that the agent sees."""
    result = _parsed(event.result)
    arguments = _parsed(event.arguments)
    fields: Payload = {}
    if isinstance(result, dict):
        fields = result
    if "Failure" in event.name:
        return False
    if fields.get("error") or fields.get("interrupted") or fields.get("success") is False:
        return False
    if isinstance(arguments, dict) and _first(arguments, "run_in_background", "is_background"):
        return False  # it has only begun
    if _role(event.tool) == "shell":
        return _command_succeeded(result, fields)
    return fields.get("resultType") in (None, "success")


def _command_succeeded(result: Any, fields: Payload) -> bool:
    if _first(fields, "exit_code", "exitCode", "returncode") or fields.get("backgroundTaskId"):
        return False
    output = result
    if fields:
        output = _first(fields, "llmContent", "textResultForLlm", "text_result_for_llm")
    return not re.search(_NONZERO_EXIT_CODE, str(output))


def call_of(event: Event, environment: Environment) -> ToolCall:
    if not event.tool:
        raise RepolawError("the payload names no tool")
    arguments = _parsed(event.arguments)
    if not isinstance(arguments, dict):
        arguments = {"command": arguments}
    subfolder = _first(arguments, "dir_path", "working_directory", "workdir")
    folder = os.path.join(event.folders[0], str(subfolder or ""))

    role = _role(event.tool)
    if role is None:
        return ToolCall(event.tool)
    if role in ("shell", "foreign shell"):
        return _shell_call(event.tool, role, arguments, folder, environment)
    given_path = _first(arguments, *_PATH_KEYS)
    if role == "search" and not given_path:
        return ToolCall(event.tool)
    if role == "edit" and given_path is None:
        return ToolCall(event.tool, _patch_effects(arguments, partial(_locate, folder, environment)))
    path = _locate(folder, environment, _required_path(arguments))
    return ToolCall(event.tool, (_file_effect(role, path, arguments),))


def _locate(folder: str, environment: Environment, path: str) -> str:
    return os.path.join(folder, environment.expand_user(path))


def _unusable(key: str) -> RepolawError:
    return RepolawError(f"the tool's input has no usable `{key}`")


def _required_text(arguments: Payload, *keys: str) -> str:
    text = _first(arguments, *keys)
    if not isinstance(text, str):
        raise _unusable(keys[0])
    return text


def _required_path(arguments: Payload) -> str:
    path = _required_text(arguments, *_PATH_KEYS)
    is_impossible = not path.isprintable() and re.search(_IMPOSSIBLE_IN_A_PATH, path)
    if not path or is_impossible:
        raise _unusable(_PATH_KEYS[0])
    return path


def _shell_call(tool: str, role: Role, arguments: Payload, folder: str, environment: Environment) -> ToolCall:
    import shlex

    from repolaw.actions.shell.line import follow

    command = _first(arguments, "command", "cmd")
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if not isinstance(command, str):
        raise _unusable("command")
    if role == "foreign shell":
        command = shlex.join([tool, command])
    return ToolCall(tool, line=follow(command, os.path.normpath(folder), environment))


def _patch_effects(arguments: Payload, locate: Callable[[str], str]) -> tuple[Effect, ...]:
    patch = _required_text(arguments, "command", "input", "patch")
    effects = edits.patch(patch, locate)
    if not effects:
        raise RepolawError("the patch names no file")
    return tuple(effect for effect in effects if effect.kind != "read")


def _file_effect(role: Role, path: str, arguments: Payload) -> Effect:
    if role == "delete":
        return Effect("delete", path, ("direct",))
    if role in ("read", "search") or arguments.get("command") == "view":
        return Effect("read", path, ("direct",))

    write = Effect("write", path, ("direct",))
    if role == "notebook":
        return write._replace(content=partial(edits.notebook, path, arguments))
    if _first(arguments, *_CONTENT_KEYS) is not None:
        content = _required_text(arguments, *_CONTENT_KEYS).encode(errors="replace")
        return Effect("write", path, ("direct", "replaces"), content)
    line = arguments.get("insert_line")
    if isinstance(line, int):
        text = _required_text(arguments, "insert_text", *_NEW_TEXT_KEYS)
        return write._replace(content=partial(edits.inserted, path, line, text))

    changes = arguments.get("edits")
    if not isinstance(changes, list):
        changes = [arguments]
    if all(map(_is_replacement, changes)):
        replacements = [_replacement(change) for change in changes]
        return write._replace(content=partial(edits.replaced, path, replacements))
    # The edit has an unknown shape, so the file is judged by its name now, and by its content when the turn ends.
    return write


def _is_replacement(change: object) -> bool:
    return isinstance(change, dict) and _first(change, *_OLD_TEXT_KEYS, *_NEW_TEXT_KEYS) is not None


def _replacement(change: Payload) -> tuple[str, str, bool]:
    old = _required_text(change, *_OLD_TEXT_KEYS)
    new = str(_first(change, *_NEW_TEXT_KEYS) or "")
    everywhere = bool(_first(change, "replace_all", "allow_multiple"))
    return old, new, everywhere
