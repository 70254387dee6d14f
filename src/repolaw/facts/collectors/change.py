"""A change, and the commits that it is made of."""

import re
from collections import Counter
from collections.abc import Iterator

from repolaw.facts import waivers
from repolaw.facts.context import FactContext
from repolaw.facts.rows import Hit
from repolaw.facts.searching import Matches, search
from repolaw.facts.view import View
from repolaw.model.errors import DeferredError
from repolaw.repo.changes import Change
from repolaw.repo.git import STAGED, Commit

_TRAILER = r"(?m)^([\w-]+)[ \t]*:[ \t]*(.*\S)"
_REVERT = r'(?:Revert|Reapply) "(.*)"(?: \(#\d+\))?'  # GitHub adds the number when it squashes


def change_in(context: FactContext) -> Change:
    if context.change is None:
        raise DeferredError("it needs a change, such as a commit, and this check has none")
    return context.change


def changed(context: FactContext) -> list[str]:
    return change_in(context).paths


def change_adds(context: FactContext) -> list[str]:
    return change_in(context).added


def change_deletes(context: FactContext) -> list[str]:
    return change_in(context).deleted


def change_is_merging(context: FactContext) -> bool:
    change_in(context)
    return context.stage == "merge"


def change_files(context: FactContext) -> int:
    change = change_in(context)
    return len(change.paths) - len(change.renamed)


def change_lines(context: FactContext) -> int:
    change = change_in(context)
    total = 0
    for path in change.paths:
        removed, added = change.lines(path)
        total += len(removed) + len(added)
    return total


def _on_lines(context: FactContext, view: View, path: str, regex: str, lines: set[int]) -> Matches:
    if lines:
        if text := view.text(path):
            yield from search(context.view, regex, text, path, lines)
    elif change_in(context).touches(path) and view.snapshot.link(path) is None:
        view.text(path)  # raises if the file shows no lines only because they cannot be read


def text_added(context: FactContext, path: str, regex: str) -> Matches:
    return _on_lines(context, context.view, path, regex, change_in(context).lines(path).added)


def text_removed(context: FactContext, path: str, regex: str) -> Matches:
    """The line is gone, so the finding points at the file alone."""
    change = change_in(context)
    for row in _on_lines(context, context.before, change.old_name(path), regex, change.lines(path).removed):
        if isinstance(row, Hit):
            row = row._replace(path=path, line=0)
        yield row


def text_before(context: FactContext, path: str, regex: str) -> Matches:
    if context.change:
        path = context.change.old_name(path)
    text = context.before.text(path)
    if text is not None:
        yield from search(context.view, regex, text)


def change_adds_waiver(context: FactContext, path: str) -> Iterator[Hit]:
    """Where what a command writes cannot be known, its own words tell."""
    change = context.change
    if change is None or context.view.deferral(path):
        for name in re.findall(rf"{waivers.OPENING}\s*([\w./:-]*)", context.line or ""):
            yield Hit((name,), path)
        return
    earlier = Counter(map(_what_it_waives, waivers.waivers_in(context.before, change.old_name(path))))
    for waiver in waivers.waivers_in(context.view, path):
        earlier[_what_it_waives(waiver)] -= 1
        if earlier[_what_it_waives(waiver)] < 0:
            yield Hit((waiver.rule,), path, waiver.line)


def _what_it_waives(waiver: waivers.Waiver) -> tuple[str, str, bool]:
    return waiver.rule, waiver.waived_text, bool(waiver.reason)


def _commits(context: FactContext) -> tuple[Commit, ...]:
    if not context.commits:
        raise DeferredError("it needs a commit, and this check has none")
    return context.commits


def commit_message(context: FactContext) -> Iterator[str]:
    for commit in _commits(context):
        if commit.message is None:
            raise DeferredError("the message is not known before `commit-msg`")
        if commit.hash == STAGED and commit.message.startswith(("fixup! ", "squash! ", "amend! ")):
            raise DeferredError("a fixup gets its message when it is squashed")
        yield commit.message.replace("\r\n", "\n").strip()


def commit_subject(context: FactContext) -> Iterator[str]:
    for message in commit_message(context):
        subject, _, _ = message.partition("\n")
        yield subject.rstrip()


def commit_reverts(context: FactContext) -> Iterator[str]:
    for subject in commit_subject(context):
        while revert := re.fullmatch(_REVERT, subject):
            subject = revert[1]
            yield subject


def commit_author_name(context: FactContext) -> list[str]:
    return [commit.name for commit in _commits(context)]


def commit_signed_off_by(context: FactContext) -> Iterator[tuple[str, str]]:
    for key, value in commit_trailer(context):
        if key.casefold() == "signed-off-by" and (person := re.fullmatch(r"(.*\S)\s*<(.*)>", value)):
            yield person[1], person[2]


def commit_author(context: FactContext) -> list[str]:
    return [f"{commit.name} <{commit.email}>" for commit in _commits(context)]


def commit_trailer(context: FactContext) -> Iterator[tuple[str, str]]:
    for message in commit_message(context):
        _subject, *paragraphs = re.split(r"\n\s*\n", message)
        if paragraphs:
            unfolded = re.sub(r"\n[ \t]+", " ", paragraphs[-1])
            yield from re.findall(_TRAILER, unfolded)
