"""`repolaw check`."""

from typing import Annotated

import typer

from repolaw.cli import checking, options


def check(
    paths: Annotated[list[str] | None, typer.Argument(help="Only these files and folders.", show_default=False)] = None,
    staged: Annotated[bool, typer.Option("--staged", help="The commit being made, read from the index.")] = False,
    message: options.Message = None,
    push: Annotated[
        bool, typer.Option("--push", help="What git gives `pre-push`; the argument is the remote.")
    ] = False,
    base: Annotated[str | None, typer.Option(metavar="REF", help="The merge of HEAD into this ref.")] = None,
    pr: options.PullRequest = None,
    action: Annotated[str, typer.Option(metavar="KIND", help="Judge each file for write, delete or read.")] = "keep",
    all: Annotated[bool, typer.Option("--all", help="List the permitted too.")] = False,
    fail_on: Annotated[
        str, typer.Option(metavar="VERDICT", help="With `forbidden`, undetermined passes.")
    ] = "undetermined",
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing if it passes.")] = False,
    actor: options.Actor = None,
    facts: options.Facts = None,
    format: Annotated[str, typer.Option("--format", metavar="FORMAT", help=", ".join(checking.FORMATS))] = "text",
) -> None:
    """Judge the repository, a commit, a push or a merge."""
    checking.run(**locals())
