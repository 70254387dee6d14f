"""The imports that another tool is told to skip by a comment."""

import re
from collections.abc import Iterator

from repolaw.facts.scene import View


def marked(view: View, ending: str, comment: str) -> Iterator[tuple[str, str]]:
    """Each importer and target. A comment on a line of its own marks the next."""
    for path in view.snapshot.files:
        if path.endswith(ending) and re.search(comment, text := view.text(path) or ""):
            found = ((number, re.search(comment, line)) for number, line in enumerate(text.split("\n"), 1))
            lines = {number + (not hit.string[: hit.start()].strip()) for number, hit in found if hit}
            yield from dict.fromkeys((path, each.target) for each in view.graph.of(path) if each.line in lines)
