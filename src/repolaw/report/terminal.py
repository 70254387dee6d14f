"""The colours and the kinds of line that the text layouts of `check` and `why` share."""

from repolaw.model.rules import Source
from repolaw.report.items import prose, safe, source_place

BOLD = "1"
FAINT = "2"
_CYAN = "36"
_VERDICT_STYLES = {
    "forbidden": "1;31",
    "suspended": "1;31",
    "undetermined": "1;33",
    "unknown": "1;35",
    "permitted": "1;32",
}


class Terminal:
    def __init__(self, *, colour: bool) -> None:
        self.colour = colour

    def paint(self, text: str, style: str = "") -> str:
        """Every piece of text from outside passes through here, and is made harmless."""
        text = safe(text).replace("##[", "## [")
        if text.lstrip().startswith("::"):  # a CI runner would take the line for a command
            text = "./" + text
        if self.colour and style:
            return f"\x1b[{style}m{text}\x1b[0m"
        return text

    def verdict(self, word: str) -> str:
        return self.paint(word, _VERDICT_STYLES.get(word, _CYAN))

    def detail(self, text: str, style: str = "", depth: int = 1) -> str:
        return "  " * depth + self.paint(text, style)

    def source(self, source: Source, depth: int = 1) -> str:
        place = source_place(source)
        if source.quote:
            return self.detail(f'"{prose(source.quote)}"  {place}', FAINT, depth)
        return self.detail(f"see {place}", FAINT, depth)
