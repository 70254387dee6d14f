"""`repolaw install`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options
from repolaw.hosts import HOSTS
from repolaw.repo.snapshots import find_root


def install(
    what: Annotated[str, typer.Argument(metavar="|".join(("git", *HOSTS)))],
    remove: Annotated[bool, typer.Option("--remove", help="Take repolaw's hooks out again.")] = False,
) -> None:
    """Install the hooks, and keep those that are there."""
    from repolaw.adoption import git_hooks
    from repolaw.hosts import settings

    options.one_of("install", what, "git", *HOSTS)
    root = find_root(os.getcwd())
    said = git_hooks.install(root, remove) if what == "git" else settings.install(what, root, remove)
    options.finish("".join(f"{line}\n" for line in said))
