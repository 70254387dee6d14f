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
_CODE_MARKS = r":\w+:(?=`)|`+"  # with a reStructuredText role, if there is one
_LINK = r"\[([^\[\]]+)\](?:\([^()\n]*\)|\[[^\[\]\n]*\])"
_INLINE_TAG = r"</?(?:a|b|i|u|em|strong|code|kbd|tt|mark)(?: [^<>\n]*)?>"
_ESCAPE = r"\\([^\w\s]|_)"
_EMPHASIS = r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*])((?:[^\n]|\n(?!\n)){1,2000}?)(?<=\S)\1(?![\w*])"
# Each kind of markup, and what is left of it. Text that is struck out is no longer said, so `~~` is not here.
_MARKUP = (
    (_CODE_MARKS, ""),
    (_LINK, r"\1"),
    (_INLINE_TAG, ""),
    (_ESCAPE, r"\1"),
    (_EMPHASIS, r"\2"),
    (_EMPHASIS, r"\2"),  # emphasis inside emphasis
)


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def without_markup(text: str) -> str:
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
    return line_in(text, source.quote)


def line_in(text: str, quote: str) -> int | None:
    text = _plain(text)
    quote = _plain(quote)
    return _find(text, quote) or _find(without_markup(text), without_markup(quote))


def _find(text: str, quote: str) -> int | None:
    """The line on which the quote starts."""
    start = _offset(text, quote)
    if start is None:
        return None
    return text.count("\n", 0, start) + 1


def _offset(text: str, quote: str) -> int | None:
    words = quote.split()
    if not words:
        return None
    exact = text.find(quote)
    if exact >= 0:
        return exact
    # Searching the text with its white space evened out is much quicker than compiling the expression below.
    flowed = " ".join(text.split())
    flowed_offset = flowed.find(" ".join(words))
    if flowed_offset >= 0:
        words_before = flowed.count(" ", 0, flowed_offset)
        rest = text.split(maxsplit=words_before)[-1]
        return len(text) - len(rest)
    if found := re.search(_GAP.join(map(re.escape, words)), text):
        return found.start()
    return None


def verify(rules: Iterable[Rule], snapshot: Snapshot) -> tuple[dict[str, int], tuple[Note, ...]]:
    """The line of each rule's quote, and a note for each active rule whose quote does not stand."""
    lines = {}
    broken = []
    for rule in rules:
        for source in rule.quotations:
            line, reason = line_or_reason(snapshot, source)
            if line is None and rule.status == "active" and rule.in_force:
                broken.append(Note(reason, rule.place.file, rule.place.line, rule.id, source.file))
            elif line is not None and source == rule.source:
                lines[rule.id] = line
    return lines, tuple(broken)


def line_or_reason(snapshot: Snapshot, source: Source) -> tuple[int | None, str]:
    """The line of the quote, or why it was not found."""
    try:
        line = line_of(snapshot, source)
        if line is not None:
            return line, ""
        return None, _why_missing(snapshot, source)
    except UndecidedError as error:
        return None, f"{source.file}: {error}"


def _why_missing(snapshot: Snapshot, source: Source) -> str:
    if snapshot.exists(source.file):
        quote = " ".join(source.quote.split())
        reason = f'{source.file} does not say "{quote}"'
    else:
        reason = f"{source.file} does not exist"
    if "\ufffd" in (snapshot.text(source.file) or ""):
        reason += " (the file is not UTF-8)"
    return reason
