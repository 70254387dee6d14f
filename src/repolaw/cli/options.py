"""The arguments and options that commands share."""

from typing import Annotated

import typer

from repolaw.model.errors import RepolawError

Target = Annotated[
    list[str] | None, typer.Argument(metavar="TARGET", help="For an import: FILE TARGET.", show_default=False)
]
Content = Annotated[str | None, typer.Option(metavar="FILE", help="What would be written; `-` is standard input.")]
Format = Annotated[str, typer.Option("--format", metavar="text|json", help="How to report.")]
Actor = Annotated[str | None, typer.Option("--as", metavar="ACTOR", help="Who acts. `agent` is any coding agent.")]
Facts = Annotated[list[str] | None, typer.Option("--fact", metavar="FACT", help="Supply a fact: 'pr.label(urgent)'.")]
Flags = Annotated[
    list[str] | None, typer.Option("--flag", metavar="FLAG", help="A flag of the action, such as forced.")
]
FailOn = Annotated[str, typer.Option(metavar="VERDICT", help="With `forbidden`, undetermined passes.")]
Outputs = Annotated[
    list[str] | None,
    typer.Option("--output", metavar="FORMAT=FILE", help="Also write this report. It can be repeated."),
]
Message = Annotated[str | None, typer.Option(metavar="FILE", help="The commit's message.")]
PullRequest = Annotated[
    str | None, typer.Option(metavar="FILE", help="GitHub's pull request or GitLab's merge request.")
]
Vector = Annotated[str | None, typer.Option(metavar="csq=0.6,…", help="Lower these dimensions.")]
Language = Annotated[
    str | None, typer.Option(metavar="en|zh", help="The language of consequences and of the one line.")
]


def vector(text: str | None) -> dict[str, str]:
    dimensions = {}
    for item in (text or "").split(","):
        if item.strip():
            name, _, value = item.partition("=")
            dimensions[name.strip()] = value.strip()
    return dimensions


def file_and_target(kind: str, words: list[str] | None) -> tuple[str, str]:
    """Only an import has a file, which is the importer."""
    if not words:
        return "", ""
    if len(words) == 1:
        return "", words[0]
    if len(words) == 2 and kind == "import":
        return words[0], words[1]
    raise RepolawError(f"`{kind}` takes one target, and got {len(words)}", "put a command line or a name in quotes")
