"""Names, text and time."""

from repolaw.facts.context import FactContext
from repolaw.facts.searching import Matches, search
from repolaw.model import patterns, values
from repolaw.model.errors import UndecidedError
from repolaw.model.values import Value


def name_matches(context: FactContext, name: str, glob: tuple[str, ...]) -> bool:
    return patterns.matches_name(glob, name)


def ref_matches(context: FactContext, ref: str, glob: tuple[str, ...]) -> bool:
    return patterns.matches_ref(glob, ref)


def matches(context: FactContext, text: Value, regex: str) -> Matches:
    return search(context.view, regex, str(text))


def text(context: FactContext, text: Value) -> Value:
    return text


def lower(context: FactContext, text: Value) -> str:
    return str(text).lower()


def length(context: FactContext, text: Value) -> int:
    return len(str(text))


def date(context: FactContext, text: Value) -> int:
    minutes = values.parse_date(str(text))
    if minutes is None:
        raise UndecidedError(f"`{text}` is not a date")
    return minutes


def duration(context: FactContext, text: Value) -> int:
    minutes = values.parse_duration(str(text))
    if minutes is None:
        raise UndecidedError(f"`{text}` is not a duration such as `2d`")
    return minutes


def now(context: FactContext) -> int:
    return values.now()


def env_is_set(context: FactContext, name: str) -> bool:
    return not context.is_example and bool(context.environment.variables.get(name))
