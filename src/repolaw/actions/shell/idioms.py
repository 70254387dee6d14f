"""Common ways of writing shell that are worth recognising before their commands are followed."""

from repolaw.actions.shell.syntax import Command, Compound, Pipeline
from repolaw.model.catalog import Catalog, look_up

_WORDS_BEFORE_A_PROGRAM = 8  # as in `xargs -0 -r -n 1 rm`


def _plain_words(command: Command) -> list[str]:
    return [word.pieces[0].text for word in command.words if word.pieces[0].is_unquoted_text]


def has_a_deletion(pipeline: Pipeline, catalog: Catalog) -> bool:
    """Only then is it worth walking a tree to learn what `find` prints."""
    return any(_names_a_deletion(command, catalog) for command in pipeline.commands)


def _names_a_deletion(command: Command | Compound, catalog: Catalog) -> bool:
    if isinstance(command, Compound):
        return any(has_a_deletion(pipeline, catalog) for body in command.bodies for pipeline in body.pipelines)
    words = _plain_words(command)[:_WORDS_BEFORE_A_PROGRAM]
    return any("delete" in look_up(catalog.program([word])).row.roles for word in words)


def variable_read_by(loop: Compound) -> str | None:
    """The `f` of `while IFS= read -r f`."""
    if loop.kind != "maybe" or not loop.bodies:
        return None
    condition = loop.bodies[0]
    match condition.pipelines:
        case [Pipeline(commands=[Command() as command])]:
            words = [word for word in _plain_words(command) if "=" not in word and not word.startswith("-")]
            if len(words) == 2 and words[0] == "read":
                return words[1]
    return None


def file_found_missing(test: list[str], after: str) -> str | None:
    """For `[ -f a ] || …` and `[ ! -f a ]`: what follows is for the case that there is no such file."""
    words = [word for word in test if word != "]"]
    is_negated = words[:1] == ["!"]
    if is_negated:
        words = words[1:]
    match words:
        case ["-f" | "-e" | "-s", path] if is_negated != (after == "||"):
            return path
    return None
