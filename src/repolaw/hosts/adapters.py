"""What the module for each host provides, and how one is loaded by name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from repolaw.hosts.events import Answer, Event, Moment, Payload


class Host(Protocol):
    FILE: str  # its settings file, from the repository's root
    SWITCHES: tuple[str, ...]  # the files in which `disableAllHooks` turns the hooks off
    MOMENTS: dict[str, Moment]  # the events to hook, by the host's names for them
    ADVISES_BEFORE: bool  # whether it passes advice to the agent before a tool runs
    AFTER_INSTALL: str  # what to tell the user once the hooks are installed

    def event(self, payload: Payload) -> Event: ...

    def settings(self, command: str) -> dict[str, Any]: ...

    def reply(self, event: Event, answer: Answer) -> Payload: ...


if TYPE_CHECKING:
    from repolaw.hosts import claude, codex, copilot, cursor, gemini

    # mypy cannot see through `import_module`, so it checks the modules against the protocol here.
    _CHECKED: tuple[Host, ...] = (claude, codex, copilot, cursor, gemini)


def load_host(name: str) -> Host:
    return cast(Host, import_module(f"repolaw.hosts.{name}"))
