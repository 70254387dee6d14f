"""A host's payload in common terms. Hosts name the same things differently, and unknown fields are passed over."""

import json
import os
import re
from functools import partial
from typing import Any, NamedTuple

from repolaw.actions import edits
from repolaw.actions.effects import Effect
from repolaw.model.errors import RepolawError
from repolaw.session.agents import ToolCall

Payload = dict[str, Any]
TOOLS = {
    name: role
    for role, names in {
        "shell": "bash shell run_shell_command run_terminal_cmd local_shell exec_command shell_command",
        "foreign shell": "powershell",
        "edit": "write write_file create edit multiedit replace strreplace str_replace str_replace_editor apply_patch",
        "notebook": "notebookedit",
        "read": "read read_file view",
        "search": "grep rg grep_search search_file_content",
        "delete": "delete delete_file",
    }.items()
    for name in names.split()
}
_PATH = ("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file")
_NO_NAME = r"[\0\ud800-\udc7f\udd00-\udfff]"  # what no file's name can hold
_NEW = ("new_string", "new_str")


class Event(NamedTuple):
    moment: str  # before, after, start, compact, may compact, stop or other
    name: str  # as the host calls it
    conversation: str
    folders: list[str]  # where the agent is, then where else its project may be
    tool: str = ""
    arguments: Any = None
    result: Any = None
    again: bool = False  # a stop that follows one that was blocked


class Answer(NamedTuple):
    decision: str = ""  # deny, ask, or nothing
    reason: str = ""
    context: str = ""  # for the agent
    notice: str = ""  # for its person

    def without_asking(self) -> "Answer":
        if self.decision != "ask":
            return self
        return self._replace(decision="deny", reason=f"{self.reason}\nDo not work around this: ask your person first.")


def first(payload: Payload, *keys: str) -> Any:
    return next((payload[key] for key in keys if payload.get(key) is not None), None)


def event_of(payload: Payload, moments: dict[str, str], name: str = "") -> Event:
    """A payload that names a tool and no known event is taken to come before the call: that fails closed."""
    name = name or str(payload.get("hook_event_name") or "")
    tool = first(payload, "tool_name", "toolName")
    roots = payload.get("workspace_roots")
    folders = [payload.get("cwd"), *(roots if isinstance(roots, list) else ())]
    folders += [os.environ.get(f"{host}_PROJECT_DIR") for host in ("CLAUDE", "GEMINI", "CURSOR")]
    if not name and not tool:
        raise RepolawError("the payload names no event and no tool")
    return Event(
        moments.get(name, "other" if name else "before"),
        name,
        str(first(payload, "conversation_id", "session_id", "sessionId") or ""),
        [os.path.abspath(folder) for folder in folders if folder and isinstance(folder, str)] or [os.getcwd()],
        str(tool or ""),
        first(payload, "tool_input", "toolArgs"),
        first(payload, "tool_response", "tool_output", "toolResult", "tool_result"),
        bool(payload.get("stop_hook_active") or payload.get("loop_count")),
    )


def succeeded(event: Event) -> bool:
    """Hosts report a failure by another event, by a field, or only in the text that the agent sees."""
    result, arguments = _parsed(event.result), _parsed(event.arguments)
    fields = result if isinstance(result, dict) else {}
    if "Failure" in event.name or fields.get("error") or fields.get("interrupted") or fields.get("success") is False:
        return False
    if isinstance(arguments, dict) and first(arguments, "run_in_background", "is_background"):
        return False  # it has only begun
    if TOOLS.get(event.tool.lower()) != "shell":
        return fields.get("resultType") in (None, "success")
    told = first(fields, "llmContent", "textResultForLlm", "text_result_for_llm") if fields else result
    failed = re.search(r"(?im)^(exit code|process exited with code|<exited with exit code):? *-?[1-9]", str(told))
    return not (failed or first(fields, "exit_code", "exitCode", "returncode") or fields.get("backgroundTaskId"))


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) and value.lstrip().startswith("{") else value
    except ValueError:
        return value


def _text(arguments: Payload, *keys: str) -> str:
    if not isinstance(found := first(arguments, *keys), str) or (
        keys == _PATH and (not found or (not found.isprintable() and re.search(_NO_NAME, found)))
    ):
        raise RepolawError(f"the tool's input has no usable `{keys[0]}`")
    return found


def call_of(event: Event) -> ToolCall:
    if not event.tool:
        raise RepolawError("the payload names no tool")
    role, given = TOOLS.get(event.tool.lower()), _parsed(event.arguments)
    arguments: Payload = given if isinstance(given, dict) else {"command": given}
    folder = os.path.join(event.folders[0], str(first(arguments, "dir_path", "working_directory", "workdir") or ""))

    def locate(path: str) -> str:
        return os.path.join(folder, os.path.expanduser(path))

    if role in ("shell", "foreign shell"):
        import shlex

        from repolaw.actions.shell.line import Line

        words = first(arguments, "command", "cmd")
        command = shlex.join(map(str, words)) if isinstance(words, list) else _text(arguments, "command", "cmd")
        return ToolCall(
            event.tool,
            line=Line(command if role == "shell" else shlex.join([event.tool, command]), os.path.normpath(folder)),
        )
    if role is None or (role == "search" and not first(arguments, *_PATH)):
        return ToolCall(event.tool)
    if role == "edit" and first(arguments, *_PATH) is None:
        if not (effects := edits.patch(_text(arguments, "command", "input", "patch"), locate)):
            raise RepolawError("the patch names no file")
        return ToolCall(event.tool, tuple(effect for effect in effects if effect.kind != "read"))
    return ToolCall(event.tool, (_effect(role, locate(_text(arguments, *_PATH)), arguments),))


def _effect(role: str, path: str, arguments: Payload) -> Effect:
    if role in ("read", "search", "delete") or arguments.get("command") == "view":
        return Effect("delete" if role == "delete" else "read", path, ("direct",))
    write = Effect("write", path, ("direct",))
    if role == "notebook":
        return write._replace(content=partial(edits.notebook, path, arguments))
    if first(arguments, *(whole := ("content", "file_text", "contents"))) is not None:
        return Effect("write", path, ("direct", "replaces"), _text(arguments, *whole).encode(errors="replace"))
    if isinstance(line := arguments.get("insert_line"), int):
        return write._replace(content=partial(edits.inserted, path, line, _text(arguments, "insert_text", *_NEW)))
    listed = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
    if not all(isinstance(each, dict) and first(each, "old_string", "old_str", *_NEW) is not None for each in listed):
        return write  # a shape that is not known here: the file is judged by its name now, and whole at the turn's end
    replacements = [
        (
            _text(each, "old_string", "old_str"),
            str(first(each, *_NEW) or ""),
            bool(first(each, "replace_all", "allow_multiple")),
        )
        for each in listed
    ]
    return write._replace(content=partial(edits.replaced, path, replacements))
