"""The comments of the form `# repolaw: allow RULE -- reason`. What they excuse is for `engine/excuses.lp` to say."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from repolaw.facts.view import View
from repolaw.languages.comments import MARKS, Comments
from repolaw.model import limits
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import Policy, Rule
from repolaw.model.targets import Target, is_within
from repolaw.store.reads import for_the_sake_of

OPENING = r"repolaw:\s*allow\b"
_MARK = "|".join(map(re.escape, sorted(MARKS, key=len, reverse=True)))
_WAIVER = rf"(?<![`#/;%*-])(?P<mark>(?:{_MARK})[#/;%*!]{{0,9}})\s*{OPENING}(?P<rest>.*)"
_CLOSING_MARK = r"(\*/|-->|\*\)|#\}).*"
_BEFORE_THE_REASON = r"(?:^|\s)(?:--|—)(?:\s|$)"


class Waiver(NamedTuple):
    path: str
    line: int
    rule: str  # as it is written
    reason: str
    waived_line: int  # its own after code; on a line of its own, the next that is no such waiver
    waived_text: str

    def names(self, rule: Rule) -> bool:
        return self.rule in (rule.id, rule.id.removeprefix(f"{rule.team}/"), rule.copy_of)

    def is_at(self, line: int) -> bool:
        """A finding about a whole file has no line, and takes any waiver that stands on a line of its own."""
        if not line:
            return self.waived_line != self.line
        return line in (self.line, self.waived_line)


def has_leave(policy: Policy, rule: str, path: str) -> bool:
    """Whether `waivable` lists the rule for this file."""
    return any(each.rule == rule and (not each.folder or is_within(path, each.folder)) for each in policy.waivable)


def waivers_in(view: View, path: str, *, for_its_own_sake: bool = False) -> list[Waiver]:
    """A file that cannot be read has none."""
    if Target.parse(path).form != "file":
        return []
    try:
        with for_the_sake_of(view.snapshot, (path,) if for_its_own_sake else ()):
            text = view.text(path)
    except UndecidedError:
        return []
    if not text or "repolaw:" not in text:
        return []
    return view.once(("waivers", path), lambda: read(path, text))


def read(path: str, text: str) -> list[Waiver]:
    lines = text.split("\n")
    found = dict(islice(_comments(path, text, lines), limits.MATCHES_PER_FILE))
    alone = {number for number, match in found.items() if not match.string[: match.start()].strip()}
    waivers = []
    for number, match in found.items():
        waived = number
        while waived in alone:
            waived += 1
        waived_text = ""
        if waived == number:
            waived_text = match.string[: match.start()]
        elif waived <= len(lines):
            waived_text = lines[waived - 1]
        names, reason = _names_and_reason(match["rest"])
        waivers += [Waiver(path, number, name, reason, waived, waived_text.strip()) for name in names]
    return waivers


def _names_and_reason(rest: str) -> tuple[list[str], str]:
    """From what follows `allow`."""
    words = re.sub(_CLOSING_MARK, "", rest)
    names, *reason = re.split(_BEFORE_THE_REASON, words, maxsplit=1)
    return [name.strip() for name in names.split(",")], "".join(reason).strip()


def _comments(path: str, text: str, lines: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    comments = Comments(path, text)
    for number, line in enumerate(lines, 1):
        if "repolaw:" not in line:
            continue
        match = re.search(_WAIVER, line)
        if match and comments.start_at(number, line[: match.start()], match["mark"]):
            yield number, match
