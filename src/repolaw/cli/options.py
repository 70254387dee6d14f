"""The arguments and options that commands share."""

from typing import Annotated

import typer

from repolaw.model.errors import RepolawError

Target = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="TARGET",
        help="What it acts on: a path, a command line or a ref. For an import, give FILE TARGET.",
        show_default=False,
    ),
]
Content = Annotated[
    str | None, typer.Option(metavar="FILE", help="A file with the text that would be written. `-` is standard input.")
]
Format = Annotated[str, typer.Option("--format", metavar="text|json", help="The format of the output.")]
Actor = Annotated[
    str | None, typer.Option("--as", metavar="ACTOR", help="Who is acting: a login, or `agent` for any coding agent.")
]
Facts = Annotated[
    list[str] | None, typer.Option("--fact", metavar="FACT", help="Take this fact as true, such as 'pr.label(urgent)'.")
]
Flags = Annotated[
    list[str] | None, typer.Option("--flag", metavar="FLAG", help="Give the action this flag, such as forced.")
]
FailOn = Annotated[str, typer.Option(metavar="VERDICT", help="Give `forbidden` to let an undetermined verdict pass.")]
Outputs = Annotated[
    list[str] | None,
    typer.Option("--output", metavar="FORMAT=FILE", help="Also write a report to a file. Can be repeated."),
]
Message = Annotated[str | None, typer.Option(metavar="FILE", help="A file with the commit's message.")]
PullRequest = Annotated[
    str | None, typer.Option(metavar="FILE", help="A JSON file with the pull request or merge request.")
]
Vector = Annotated[
    str | None,
    typer.Option(metavar="csq=0.6,…", help="Lower some of the numbers that decide whether an agent asks first."),
]
Language = Annotated[
    str | None, typer.Option(metavar="en|zh", help="The language in which to describe consequences and ask.")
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
