"""`repolaw install`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options
from repolaw.repo.snapshots import find_root


def install(
    what: Annotated[str, typer.Argument(metavar="git")],
    remove: Annotated[bool, typer.Option("--remove", help="Take repolaw's hooks out again.")] = False,
) -> None:
    """Install the hooks, and keep those that are there."""
    from repolaw.api import git_hooks

    options.one_of("install", what, "git")
    options.finish("".join(f"{line}\n" for line in git_hooks.install(find_root(os.getcwd()), remove)))
