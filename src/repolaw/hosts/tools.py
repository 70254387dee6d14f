"""A host's tool call as effects on files, or as a command line."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from repolaw.actions import edits
from repolaw.actions.effects import Effect
from repolaw.hosts.events import Event, Payload, first, texts_in
from repolaw.model.errors import RepolawError
from repolaw.session.tool_calls import ToolCall
from repolaw.system.environment import Environment

Role = Literal["shell", "foreign shell", "edit", "notebook", "read", "search", "delete", "make folder", "none"]
Locate = Callable[[str], str]

_TOOLS_BY_ROLE: dict[Role, str] = {
    "shell": "bash shell run_shell_command run_terminal_cmd local_shell exec_command shell_command run_in_terminal",
    "foreign shell": "powershell",
    "edit": "write write_file create edit multiedit replace strreplace str_replace str_replace_editor apply_patch"
    " str_replace_based_edit_tool create_file replace_string_in_file"
    " multi_replace_string_in_file insert_edit_into_file edit_notebook_file",
    "notebook": "notebookedit",
    "read": "read read_file view view_image",
    "search": "grep rg grep_search search_file_content",
    "delete": "delete delete_file",
    "make folder": "create_directory",
    # These have a path or a command among their arguments, and neither read nor change the project's files.
    "none": "glob ls list_dir list_directory file_search get_errors list_code_usages memory run_vscode_command"
    " enterworktree lsp readlints slashcommand runtests run_tests",
}
_PATH_KEYS = ("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file", "dirPath")
_SEARCHED_KEYS = (*_PATH_KEYS, "paths")
_GLOB_KEYS = ("glob", "includePattern", "include_pattern", "include")
_CONTENT_KEYS = ("content", "file_text", "contents")
_OLD_TEXT_KEYS = ("old_string", "old_str", "oldString")
_NEW_TEXT_KEYS = ("new_string", "new_str", "newString")
_IMPOSSIBLE_IN_A_PATH = r"[\0\ud800-\udc7f\udd00-\udfff]"


def _role(tool: str) -> Role | None:
    for role, names in _TOOLS_BY_ROLE.items():
        if tool.lower() in names.split():
            return role
    return None


def call_of(event: Event, environment: Environment) -> ToolCall:
    call = ToolCall("attachments") if event.moment == "prompt" else _call_of_the_tool(event, environment)
    attached = [_read(_locate(event.folders[0], environment, path)) for path in event.attachments]
    return call._replace(effects=(*call.effects, *attached))


def _call_of_the_tool(event: Event, environment: Environment) -> ToolCall:
    if not event.tool:
        raise RepolawError("the payload names no tool")
    role = _role(event.tool)
    arguments = event.arguments
    if not isinstance(arguments, dict):
        arguments = {"command": arguments} if role else {}
    subfolder = first(arguments, "dir_path", "working_directory", "workdir", "cwd")
    folder = os.path.join(event.folders[0], str(subfolder or ""))
    locate = partial(_locate, folder, environment)

    if role is None:
        return _guessed_call(event.tool, arguments, folder, environment)
    if role == "none":
        return ToolCall(event.tool)
    if role in ("shell", "foreign shell"):
        return _shell_call(event.tool, role, first(arguments, "command", "cmd"), folder, environment)
    if role == "search":
        paths = _searched_paths(arguments, folder if subfolder else "")
        return ToolCall(event.tool, tuple(_read(locate(path)) for path in paths))
    return ToolCall(event.tool, tuple(_file_effects(role, arguments, locate)))


def _searched_paths(arguments: Payload, named_folder: str) -> list[str]:
    """A glob is taken as if it were the name of a file below the first path."""
    paths = texts_in([arguments.get(key) for key in _SEARCHED_KEYS])
    if named_folder and not paths:
        paths = [named_folder]
    for glob in texts_in([arguments.get(key) for key in _GLOB_KEYS]):
        top = paths[0] if paths else ""
        paths.append(os.path.join(top, glob.replace("**/", "")))
    return [path for path in paths if _is_possible(path)]


def _file_effects(role: Role, arguments: Payload, locate: Locate) -> list[Effect]:
    if role == "edit" and isinstance(arguments.get("replacements"), list):
        by_file: dict[str, list[Payload]] = {}
        for change in arguments["replacements"]:
            if not isinstance(change, dict):
                raise _unusable(_PATH_KEYS[0])
            by_file.setdefault(locate(_required_path(change)), []).append(change)
        return [_file_effect(role, path, {"edits": changes}) for path, changes in by_file.items()]
    if role == "edit" and first(arguments, *_PATH_KEYS) is None:
        return _patch_effects(arguments, locate)
    return [_file_effect(role, locate(_required_path(arguments)), arguments)]


def _guessed_call(tool: str, arguments: Payload, folder: str, environment: Environment) -> ToolCall:
    from repolaw.hosts.unknown_tools import guess

    guessed = guess(tool, arguments)
    if guessed.command:
        return _shell_call(tool, "shell", guessed.command, folder, environment)._replace(is_guessed=True)
    paths = [_locate(folder, environment, path) for path in guessed.paths if _is_possible(path)]
    effects = []
    for path in dict.fromkeys(paths):
        effects += [Effect(kind, path, ("direct",)) for kind in guessed.kinds]
    return ToolCall(tool, tuple(effects), is_guessed=bool(effects))


def _is_possible(path: str) -> bool:
    return path.isprintable() or not re.search(_IMPOSSIBLE_IN_A_PATH, path)


def _read(path: str) -> Effect:
    return Effect("read", path, ("direct",))


def _locate(folder: str, environment: Environment, path: str) -> str:
    return os.path.join(folder, environment.expand_user(path))


def _unusable(key: str) -> RepolawError:
    return RepolawError(f"the tool's input has no usable `{key}`")


def _required_text(arguments: Payload, *keys: str) -> str:
    text = first(arguments, *keys)
    if not isinstance(text, str):
        raise _unusable(keys[0])
    return text


def _required_path(arguments: Payload) -> str:
    path = _required_text(arguments, *_PATH_KEYS)
    if not path or not _is_possible(path):
        raise _unusable(_PATH_KEYS[0])
    return path


def _shell_call(tool: str, role: Role, command: object, folder: str, environment: Environment) -> ToolCall:
    import shlex

    from repolaw.actions.shell.line import follow
    from repolaw.policy.shipped_programs import catalog

    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if not isinstance(command, str):
        raise _unusable("command")
    if role == "foreign shell":
        command = shlex.join([tool, command])
    return ToolCall(tool, line=follow(command, os.path.normpath(folder), environment, catalog(environment)))


def _patch_effects(arguments: Payload, locate: Locate) -> list[Effect]:
    patch = _required_text(arguments, "command", "input", "patch")
    effects = edits.patch(patch, locate)
    if not effects:
        raise RepolawError("the patch names no file")
    return [effect for effect in effects if effect.kind != "read"]


def _file_effect(role: Role, path: str, arguments: Payload) -> Effect:
    if role == "delete":
        return Effect("delete", path, ("direct",))
    if role == "make folder":
        return Effect("write", path, ("direct", "folder"))
    if role == "read" or arguments.get("command") == "view":
        return _read(path)

    write = Effect("write", path, ("direct",))
    if role == "notebook":
        return write._replace(content=partial(edits.notebook, path, arguments))
    if first(arguments, *_CONTENT_KEYS) is not None:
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
    return isinstance(change, dict) and first(change, *_OLD_TEXT_KEYS, *_NEW_TEXT_KEYS) is not None


def _replacement(change: Payload) -> tuple[str, str, bool]:
    old = _required_text(change, *_OLD_TEXT_KEYS)
    new = str(first(change, *_NEW_TEXT_KEYS) or "")
    everywhere = bool(first(change, "replace_all", "allow_multiple"))
    return old, new, everywhere
