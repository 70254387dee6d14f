"""`repolaw install`."""

from typing import Annotated

import typer

from repolaw.cli import console
from repolaw.hosts import HOSTS

_CHOICES = ("git", *HOSTS)


def install(
    what: Annotated[str, typer.Argument(metavar="|".join(_CHOICES))],
    remove: Annotated[bool, typer.Option("--remove", help="Take repolaw's hooks out again.")] = False,
) -> None:
    """Install the hooks, and keep those that are there."""
    from repolaw.adoption import git_hooks
    from repolaw.hosts import settings

    console.one_of("install", what, _CHOICES)
    root = console.root()
    if what in HOSTS:
        console.finish_lines(settings.install(what, root, remove))
    with console.environment() as environment:
        lines = git_hooks.install(root, environment, remove=remove)
    console.finish_lines(lines)
