"""Provenance: whether the sentence that a rule quotes still stands in its file."""

import re
import unicodedata
from collections.abc import Iterable

from repolaw.model.errors import UndecidedError
from repolaw.model.rules import Rule, Source
from repolaw.model.rulings import Note
from repolaw.repo.snapshots import Snapshot

# Between two words: spaces, or a line break and the marks that carry a quotation or a comment on to the next line.
_GAP = r"(?:\s*\n[ \t]*(?:(?:>|#|//|\*)[ \t]*)+|\s+)"
_PLAIN = str.maketrans("‘’“”", "''\"\"")
_EMPHASIS = r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*])((?:[^\n]|\n(?!\n)){1,2000}?)(?<=\S)\1(?![\w*])"
# Each kind of markup, and what is left of it. Text that is struck out is no longer said, so `~~` is not here.
_MARKUP = (
    (r":\w+:(?=`)|`+", ""),  # code, with a reStructuredText role if it has one
    (r"\[([^\[\]]+)\](?:\([^()\n]*\)|\[[^\[\]\n]*\])", r"\1"),  # links
    (r"</?(?:a|b|i|u|em|strong|code|kbd|tt|mark)(?: [^<>\n]*)?>", ""),
    (r"\\([^\w\s]|_)", r"\1"),  # escapes
    (_EMPHASIS, r"\2"),
    (_EMPHASIS, r"\2"),  # emphasis inside emphasis
)


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)


def _without_markup(text: str) -> str:
    """The words that a reader sees, on the lines where they were."""
    for markup, words in _MARKUP:
        text = re.sub(markup, words, text)
    return text


def line_of(snapshot: Snapshot, source: Source) -> int | None:
    """Where the quote starts, whatever the line breaks and markup. 0 if there is no quote, and None if it is gone."""
    text = snapshot.text(source.file)
    if text is None:
        return None
    if not source.quote:
        return 0
    text, quote = _plain(text), _plain(source.quote)
    return _find(text, quote) or _find(_without_markup(text), _without_markup(quote))


def _find(text: str, quote: str) -> int | None:
    if not (words := quote.split()):
        return None
    if (start := text.find(quote)) < 0:
        flowed = " ".join(text.split())
        if (at := flowed.find(" ".join(words))) >= 0:  # much quicker than compiling the expression
            start = len(text) - len(text.split(None, flowed.count(" ", 0, at))[-1])
        elif found := re.search(_GAP.join(map(re.escape, words)), text):
            start = found.start()
        else:
            return None
    return text.count("\n", 0, start) + 1


def verify(rules: Iterable[Rule], snapshot: Snapshot) -> tuple[dict[str, int], tuple[Note, ...]]:
    """The line of each rule's quote, and a note for each active rule whose quote does not stand."""
    lines, broken = {}, []
    for rule in rules:
        if not (rule.source and rule.source.file and rule.source.quote):
            continue
        file, quote = rule.source.file, " ".join(rule.source.quote.split())
        try:
            line = line_of(snapshot, rule.source)
            reason = f'{file} no longer says "{quote}"' if snapshot.exists(file) else f"{file} does not exist"
            if line is None and "\ufffd" in (snapshot.text(file) or ""):
                reason += " (the file is not UTF-8)"
        except UndecidedError as error:
            line, reason = None, f"{file}: {error}"
        if line is not None:
            lines[rule.id] = line
        elif rule.status == "active" and rule.in_force:
            broken.append(Note(reason, rule.place.file, rule.place.line, rule.id, file))
    return lines, tuple(broken)
