"""`repolaw install`."""

import os
from typing import Annotated, NoReturn

import typer

from repolaw.cli import console
from repolaw.hosts import HOSTS
from repolaw.model.errors import RepolawError

_CHOICES = ("git", *HOSTS, "skill")


def install(
    what: Annotated[str | None, typer.Argument(metavar="|".join(_CHOICES), show_default=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove what was installed.")] = False,
    user: Annotated[bool, typer.Option("--user", help="Install in your home folder, for every repository.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Show which hooks are installed and working.")] = False,
) -> None:
    """Install the git hooks, an agent's hook or the skill.

    Hooks that are already there are kept. The skill teaches a coding agent to turn your guides into rules.
    """
    from repolaw.adoption import git_hooks
    from repolaw.hosts import settings

    if what is not None:
        console.one_of("install", what, _CHOICES)
    if status and remove:
        raise RepolawError("--status cannot be combined with --remove", "run them one after the other")
    if status and what == "skill":
        raise RepolawError("--status is about hooks", "run `repolaw install skill` again to bring it up to date")
    if status:
        _show_status(what)
    if what is None:
        raise RepolawError("say what to install", f"choose from {', '.join(_CHOICES)}")

    if what == "skill":
        _install_skill(user=user, remove=remove)
    if user and what not in HOSTS:
        raise RepolawError("--user is only for an agent's hook or the skill", f"choose from {', '.join(HOSTS)}")
    if user:
        console.finish_lines(settings.install_for_the_user(what, remove))

    root = console.root()
    if what in HOSTS:
        console.finish_lines(settings.install(what, root, remove))
    with console.environment() as environment:
        lines = git_hooks.install(root, environment, remove=remove)
    console.finish_lines(lines)


def _install_skill(*, user: bool, remove: bool) -> NoReturn:
    from repolaw.adoption import skill

    if user:
        console.finish_lines(skill.install(os.path.expanduser("~"), remove=remove))
    with console.workspace_or_blank() as workspace:
        lines = skill.install(workspace.root, remove=remove)
    console.finish_lines(lines)


def _show_status(what: str | None) -> NoReturn:
    """Exits 1 if a hook is broken, or if one that was asked about by name is absent."""
    from repolaw.adoption import git_hooks
    from repolaw.hosts import settings
    from repolaw.report.items import safe

    root = console.root()
    hooks = []
    if what in (None, "git"):
        with console.environment() as environment:
            hooks += git_hooks.status(root, environment)
    hooks += [settings.status(host, root) for host in HOSTS if what in (None, host)]

    lines = [f"{hook.name:<16}{hook.state:<8}{hook.detail.replace(f'{root}/', '')}" for hook in hooks]
    failing = ("broken", "absent") if what else ("broken",)
    code = int(any(hook.state in failing for hook in hooks))
    console.finish("".join(f"{safe(line).rstrip()}\n" for line in lines), code)
