"""What the module for each host provides, and how one is loaded by name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from repolaw.hosts.events import Answer, Event, Moment, Payload


class Host(Protocol):
    FILE: str  # its settings file, from the repository's root
    USER_FILE: tuple[str, str]  # the variable that may name its folder in the user's home, and the file's usual place
    PERSONAL_FILE: str  # one that is not committed, and is also read when it starts in a subfolder
    SEES_SUBFOLDERS: bool  # whether it runs the project's hooks when it starts in a subfolder
    SWITCHES: tuple[str, ...]  # the files in which `disableAllHooks` turns the hooks off
    MOMENTS: dict[str, Moment]  # the events to hook, by the host's names for them
    ADVISES_BEFORE: bool  # whether it passes advice to the agent before a tool runs
    AFTER_INSTALL: str  # what to tell the user once the hooks are installed

    def event(self, payload: Payload) -> Event: ...

    def settings(self, commands: dict[str, str]) -> dict[str, Any]: ...

    def reply(self, event: Event, answer: Answer) -> Payload: ...


if TYPE_CHECKING:
    from repolaw.hosts import claude, codex, copilot, cursor, gemini

    # mypy cannot see through `import_module`, so it checks the modules against the protocol here.
    _CHECKED: tuple[Host, ...] = (claude, codex, copilot, cursor, gemini)


def load_host(name: str) -> Host:
    return cast(Host, import_module(f"repolaw.hosts.{name}"))


def sender(installed_for: str, payload: Payload) -> str:
    """Cursor and Copilot also run the hooks in Claude Code's settings."""
    if installed_for != "claude":
        return installed_for
    if "cursor_version" in payload:
        return "cursor"
    is_from_claude = "permission_mode" in payload or "prompt_id" in payload
    if "sessionId" in payload or ("timestamp" in payload and not is_from_claude):
        return "copilot"
    return installed_for
