"""CODEOWNERS, as GitHub reads it. That is close to gitignore, and differs where it matters."""

import re
from typing import NamedTuple

from repolaw.facts.scene import View
from repolaw.model.patterns import STAR, joined

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_OWNER = r"@[\w.-]+(/[\w./-]+)?|[^@\s]+@[^@\s]+\.\w+"


class Line(NamedTuple):
    regex: str
    owners: tuple[str, ...]
    number: int


class Owners(NamedTuple):
    path: str = ""
    lines: tuple[Line, ...] = ()
    prefix: str = ""  # from git's top level, where the file lives, to the root
    faults: str = ""

    def line_for(self, path: str) -> Line | None:
        """The last line that matches wins, even if it names nobody."""
        name = self.prefix + path.removeprefix("./")
        return next((line for line in reversed(self.lines) if re.fullmatch(line.regex, name)), None)


def regex(pattern: str) -> str:
    """No ranges and no negation, and `docs/*` stops at the files directly in `docs`."""
    segments = pattern.strip("/").split("/")
    pieces = []
    for segment in segments:
        tokens = re.findall(r"\\.|\*+|.", segment)
        piece = joined([STAR if t[0] == "*" else "[^/]" if t == "?" else re.escape(t[-1]) for t in tokens])
        pieces.append("(?:.+/)?" if segment == "**" else piece + "/")
    anchored = pattern.startswith("/") or len(segments) > 1
    start = "(?s)" + ("" if anchored else "(?:.+/)?") + "".join(pieces)
    if pattern.endswith("/") or segments[-1] == "**":
        return start + ".*" if pattern != "/" else "(?!)"
    return start[:-1] + ("" if anchored and segments[-1] == "*" else "(?:/.*)?")


def parse(text: str) -> tuple[tuple[Line, ...], list[str]]:
    """The lines, and what is wrong with those that GitHub would skip."""
    lines, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if not (words := re.findall(r"(?:\\.|\S)+", re.sub(r"(^|\s)#.*", "", line))):
            continue
        pattern, *owners = words
        if pattern.startswith("!") or re.search(r"(?<!\\)\[[^\]]*\](?![^/]*/)", pattern):
            faults.append(f"line {number}: GitHub has no ranges and no negation, and skips `{pattern}`")
        elif bad := [name for name in owners if not re.fullmatch(_OWNER, name)]:
            faults.append(f"line {number}: `{bad[0]}` is not a login, a team or an address, so GitHub skips the line")
        else:
            lines.append(Line(regex(pattern), tuple(name.removeprefix("@") for name in owners), number))
    return tuple(lines), faults


def of(view: View) -> Owners:
    def find() -> Owners:
        git = view.snapshot.git
        for snapshot, prefix in ((view.snapshot.at_top(), git.prefix if git else ""), (view.snapshot, "")):
            for path in PLACES:
                if (text := snapshot.text(path)) is not None:
                    lines, faults = parse(text)
                    return Owners(path, lines, prefix, "; ".join(faults))
        return Owners()

    return view.keep("owners", find)
