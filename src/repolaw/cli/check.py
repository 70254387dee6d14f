"""`repolaw check`."""

from typing import Annotated

import typer

from repolaw.cli import checking, options
from repolaw.report import outputs

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Check only these files and folders.", show_default=False),
]
Staged = Annotated[bool, typer.Option("--staged", help="Check the commit that is being made.")]
Push = Annotated[
    bool, typer.Option("--push", help="Check a push, from the pre-push hook. Give the remote as the argument.")
]
Base = Annotated[
    str | None,
    typer.Option(
        metavar="REF", help="Check the merge of HEAD into REF, by the policy of REF. `A...B` merges B into A."
    ),
]
Action = Annotated[
    str,
    typer.Option(metavar="KIND", help="Ask whether each file may be written, deleted or read: write, delete or read."),
]
All = Annotated[bool, typer.Option("--all", help="List every finding, every gap and every permitted file.")]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="ID", help="Check only this rule, and list all its findings. Can be repeated."),
]
Owner = Annotated[
    str | None,
    typer.Option(metavar="WHO", help="Report only on the files of this owner in CODEOWNERS, or of this team's folder."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Quiet = Annotated[bool, typer.Option("--quiet", help="Print nothing if the check passes.")]
Format = Annotated[str, typer.Option("--format", metavar="FORMAT", help=f"One of {', '.join(outputs.FORMATS)}.")]


def check(
    paths: Paths = None,
    staged: Staged = False,
    message: options.Message = None,
    push: Push = False,
    base: Base = None,
    pr: options.PullRequest = None,
    action: Action = "keep",
    all: All = False,
    rules: Rules = None,
    owner: Owner = None,
    fail_on: options.FailOn = "undetermined",
    no_cache: NoCache = False,
    quiet: Quiet = False,
    actor: options.Actor = None,
    facts: options.Facts = None,
    format: Format = "text",
    files: options.Outputs = None,
) -> None:
    """Check the repository, a commit, a push or a merge.

    With no options it checks every file that git does not ignore. A commit, a push or a merge fails only for the
    findings that it adds.
    """
    given = checking.CheckOptions(
        paths=paths or (),
        staged=staged,
        message=message,
        push=push,
        base=base,
        pr=pr,
        action=action,
        all=all,
        fail_on=fail_on,
        no_cache=no_cache,
        quiet=quiet,
        actor=actor,
        facts=facts or (),
        format=format,
        outputs=files or (),
        rules=rules or (),
        owner=owner,
    )
    checking.run(given)
