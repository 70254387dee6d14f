"""Takes values of an expected shape out of YAML nodes, and notes each problem instead of stopping at the first."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.formats import nodes
from repolaw.formats.nodes import Items, Node, Pairs, Text
from repolaw.model import patterns, team_paths
from repolaw.model.errors import Place, PolicyError, Problem, suggest
from repolaw.model.rules import Fault
from repolaw.model.values import parse_date
from repolaw.policy.keys import Choice, Shape, Word
from repolaw.policy.origins import ROOT, Origin

Mapping = dict[str, Node]
_STRAY_COMMA = "a comma ends a value between braces; put the value in quotes"
_WHOLE_NUMBER = r"[0-9]+"
_DECIMAL_NUMBER = r"[0-9]*\.?[0-9]+"
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fields:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.faults: list[Fault] = []
        self.patterns: list[tuple[str, Place]] = []
        self.unreadable: set[str] = set()  # the files that could not be parsed as YAML
        self.origin = ROOT  # whose files are being read

    @contextmanager
    def reading(self, origin: Origin) -> Iterator[None]:
        outer = self.origin
        self.origin = origin
        yield
        self.origin = outer

    def refuse(self, place: Place, message: str, help: str = "") -> None:
        self.problems.append(Problem(place, message, help))

    def documents(self, path: str, content: bytes) -> list[Node]:
        try:
            return nodes.documents(path, content)
        except PolicyError as error:
            self.problems += error.problems
            self.unreadable.add(path)
            return []

    def mapping(self, node: Node | None, shape: Shape) -> Mapping:
        """If the shape has keys, any other key is refused and left out."""
        if node is None or (node == "" and not shape.required):
            return {}
        if not isinstance(node, Pairs):
            self.refuse(node.place, f"{shape.name} must be a mapping", "write `key: value` lines")
            return {}
        found: Mapping = {}
        for key, value in node.items():
            if not shape.keys or key in shape.keys:
                found[key] = value
            else:
                hint = _hint_for_unknown_key(key, node, shape)
                self.refuse(key.place, f"`{key}` is not a key of {shape.name}", hint)
        for name in shape.required:
            if name not in node:
                self.refuse(node.place, f"{shape.name} has no `{name}`", f"add `{name}:`")
        return found

    def items(self, node: Node | None) -> list[Node]:
        """A single value is a list of one."""
        if node is None or node == "":
            return []
        if isinstance(node, Items):
            return list(node)
        return [node]

    def text(self, node: Node | None, what: str, default: str = "") -> str:
        if node is None:
            return default
        if not isinstance(node, Text):
            self.refuse(node.place, f"{what} must be one piece of text", "if it is meant as one, put it in quotes")
            return default
        return str(node)

    def prose(self, node: Node | None, what: str) -> str:
        """Text for people, in which `#12` is not meant as a comment."""
        if isinstance(node, Text) and re.match(r"#\w", node.comment):
            first_lost_word = node.comment.split()[0]
            self.refuse(node.place, f"YAML cuts {what} off at `{first_lost_word}`", "put the text in quotes")
        return self.text(node, what).strip()

    def texts(self, node: Node | None, what: str) -> list[Text]:
        found = []
        for item in self.items(node):
            if isinstance(item, Text):
                found.append(item)
            else:
                hint = "put it in quotes, with no space after `pkg:`"
                self.refuse(item.place, f"each entry of {what} must be text", hint)
        return found

    def strings(self, node: Node | None, what: str) -> tuple[str, ...]:
        """As `texts`, without their places."""
        return tuple(map(str, self.texts(node, what)))

    def choice(self, node: Node | None, choice: Choice[Word]) -> Word | None:
        """None if the word is left out or refused."""
        written = self.text(node, choice.name)
        if not isinstance(node, Text):
            return None
        for word in choice.words:
            if word == written:
                return word
        self.refuse(node.place, f"`{written}` is not a known {choice.name}", suggest(written, choice.words))
        return None

    def truth(self, node: Node | None, key: str, *, default: bool = False) -> bool:
        word = self.text(node, f"`{key}`")
        if node is not None and word.lower() not in _TRUTHS:
            self.refuse(node.place, f"`{key}` is `{word}`", "write `true` or `false`")
        return _TRUTHS.get(word.lower(), default)

    def choices(self, node: Node | None, choice: Choice[Word]) -> tuple[Word, ...]:
        chosen = []
        for item in self.items(node):
            word = self.choice(item, choice)
            if word and word not in chosen:
                chosen.append(word)
        return tuple(chosen)

    def number(self, node: Node | None, what: str, *, default: float, most: float = 1, scale: int = 1000) -> int:
        """A number from 0 to `most`, times `scale`, because clingo has no fractions."""
        text = self.text(node, what, str(default))
        if scale == 1:
            spelling = _WHOLE_NUMBER
            wanted = "a whole number"
        else:
            spelling = _DECIMAL_NUMBER
            wanted = "a number"
        if re.fullmatch(spelling, text) and float(text) <= most:
            return round(float(text) * scale)
        assert node is not None
        self.refuse(node.place, f"{what} is `{text}`", f"write {wanted} from 0 to {most}")
        return round(default * scale)

    def date(self, node: Node | None, what: str) -> int | None:
        text = self.text(node, what)
        if node is None or not text:
            return None
        minutes = parse_date(text)
        if minutes is None:
            self.refuse(node.place, f"`{text}` is not a date, or could be read as more than one", "write YYYY-MM-DD")
        return minutes

    def pattern(self, text: str, place: Place) -> str:
        """As the root would write it."""
        meant = team_paths.pattern_from_root(self.origin.team, text)
        if fault := patterns.fault(meant) or patterns.fault(text.replace("../", "./")):
            what_is_wrong, hint = fault
            self.refuse(place, f"the pattern `{text}` {what_is_wrong}", hint)
        else:
            self.patterns.append((meant, place))
        return meant

    def path_patterns(self, node: Node | None, what: str, *, paths: bool = True) -> tuple[str, ...]:
        texts = self.texts(node, what)
        meant = tuple(self.pattern(str(text), text.place) if paths else str(text) for text in texts)
        if texts and all(text.startswith("!") for text in texts):
            self.refuse(texts[0].place, f"{what} only excludes with `!`, so it matches nothing", 'put `"*"` first')
        return meant

    @contextmanager
    def patterns_unlisted(self) -> Iterator[None]:
        """Patterns that are read inside are checked, but not added to `patterns`."""
        listed = len(self.patterns)
        yield
        del self.patterns[listed:]

    def version(self, node: Node | None, newest: int = 1) -> None:
        if node is None:
            return
        known = [str(number) for number in range(1, newest + 1)]
        if self.text(node, "`version`").removesuffix(".0") in known:
            return
        hint = "upgrade repolaw"
        if not node:
            hint = "write `version: 1`"
        self.refuse(node.place, f"this repolaw reads version {' or '.join(known)}, not `{node}`", hint)


def _hint_for_unknown_key(key: Text, node: Pairs, shape: Shape) -> str:
    """In `{message: one, two}` the text after the comma becomes a key that has no value."""
    has_no_value = node[key] == ""
    if has_no_value and (node.flow or " " in key or key.isdigit()):
        return _STRAY_COMMA
    return suggest(key, shape.keys)
