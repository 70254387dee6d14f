"""The imports that another tool is told to skip by a comment."""

import re
from collections.abc import Iterator

from repolaw.facts.view import View


def marked_imports(view: View, extension: str, comment: str) -> Iterator[tuple[str, str]]:
    """The importer and the target of each import that the regex `comment` marks."""
    for path in view.snapshot.files:
        if not path.endswith(extension):
            continue
        text = view.text(path) or ""
        if not re.search(comment, text):
            continue
        lines = _marked_lines(text, comment)
        targets = [found.target for found in view.graph.imports(path) if found.line in lines]
        for target in dict.fromkeys(targets):
            yield path, target


def _marked_lines(text: str, comment: str) -> set[int]:
    """A comment after code marks its own line, and a comment on a line of its own marks the next."""
    numbers = set()
    for number, line in enumerate(text.split("\n"), 1):
        found = re.search(comment, line)
        if not found:
            continue
        code = line[: found.start()]
        if code.strip():
            numbers.add(number)
        else:
            numbers.add(number + 1)
    return numbers
