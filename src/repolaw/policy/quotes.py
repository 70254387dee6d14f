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


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)


def line_of(snapshot: Snapshot, source: Source) -> int | None:
    """Where the quote starts, whatever the line breaks. 0 if there is no quote, and None if it does not stand."""
    text = snapshot.text(source.file)
    if text is None or not source.quote:
        return None if text is None else 0
    text, quote = _plain(text), _plain(source.quote)
    if (start := text.find(quote)) < 0:
        words, flowed = quote.split(), " ".join(text.split())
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
