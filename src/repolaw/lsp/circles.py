"""A ruling's circle as Markdown, for when the pointer is over a finding."""

import re
from collections.abc import Iterator

from repolaw.model.actions import Action
from repolaw.model.rulings import Bearing
from repolaw.report import items


def markdown(action: Action, circle: tuple[Bearing, ...], line: int) -> str:
    """The rules against the action come first. Of those, only the ones that point at this line are told."""
    against = [bearing for bearing in circle if bearing.verb != "permit" and _points_at(bearing, line)]
    permits = [bearing for bearing in circle if bearing.verb == "permit"]
    paragraphs = [f"**repolaw** on {_plain(str(action))}"]
    for bearing in (*against, *permits):
        paragraphs += _rule(bearing)
    return "\n\n".join(paragraphs)


def _points_at(bearing: Bearing, line: int) -> bool:
    return not bearing.matches or any(match.line == line for match in bearing.matches)


def _rule(bearing: Bearing) -> Iterator[str]:
    kind: str = bearing.verb
    if bearing.strength != "defeasible":
        kind += f", {bearing.strength}"
    outcome = items.outcome(bearing)
    if bearing.reason:
        outcome += f": {bearing.reason}"
    yield f"`{bearing.rule}` ({kind}): {_plain(outcome)}"
    if bearing.source:
        quote = items.prose(bearing.source.quote)
        yield f"> {_plain(quote)} ({_plain(items.source_place(bearing.source))})"


def _plain(text: str) -> str:
    """Text from the repository must not become a link or a picture."""
    return re.sub(r"[\\*_\[\]<>]", r"\\\g<0>", items.safe(text))
