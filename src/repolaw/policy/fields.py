"""Takes values of an expected shape out of YAML nodes, and notes each problem instead of stopping at the first."""

import re
from collections.abc import Collection, Iterable

from repolaw.formats.nodes import Items, Node, Pairs, Text
from repolaw.model import patterns
from repolaw.model.errors import Place, Problem, suggest
from repolaw.model.rules import Fault
from repolaw.model.values import parse_date

Mapping = dict[str, Node]
_STRAY_COMMA = "a comma ends a value between braces; put the value in quotes"


class Fields:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.faults: list[Fault] = []
        self.patterns: list[tuple[str, Place]] = []

    def refuse(self, place: Place, message: str, help: str = "") -> None:
        self.problems.append(Problem(place, message, help))

    def mapping(
        self, node: Node | None, what: str, keys: Collection[str] = (), required: Iterable[str] = ()
    ) -> Mapping:
        """With `keys` given, any other key is refused."""
        if node is None or (node == "" and not required):
            return {}
        if not isinstance(node, Pairs):
            self.refuse(node.place, f"{what} must be a mapping", "write `key: value` lines")
            return {}
        for key, value in node.items():
            if keys and key not in keys:
                hint = suggest(key, keys)
                if value == "" and (" " in key or key.isdigit()):
                    hint = _STRAY_COMMA
                elif value == "" and node.flow:
                    hint = suggest(key, keys, _STRAY_COMMA)
                self.refuse(key.place, f"`{key}` is not a key of {what}", hint)
        for name in required:
            if name not in node:
                self.refuse(node.place, f"{what} has no `{name}`", f"add `{name}:`")
        return {key: value for key, value in node.items() if not keys or key in keys}

    def items(self, node: Node | None) -> list[Node]:
        """A single value is a list of one."""
        return [] if node is None or node == "" else list(node) if isinstance(node, Items) else [node]

    def text(self, node: Node | None, what: str, default: str = "") -> str:
        if node is None:
            return default
        if not isinstance(node, Text):
            self.refuse(node.place, f"{what} must be one piece of text", "if it is meant as one, put it in quotes")
            return default
        return str(node)

    def prose(self, node: Node | None, what: str) -> str:
        if isinstance(node, Text) and re.match(r"#\w", node.comment):
            self.refuse(node.place, f"YAML cuts {what} off at `{node.comment.split()[0]}`", "put the text in quotes")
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

    def choice(self, node: Node | None, what: str, choices: Collection[str], default: str = "") -> str:
        value = self.text(node, what, default)
        if isinstance(node, Text) and value not in choices:
            self.refuse(node.place, f"`{value}` is not a known {what}", suggest(value, choices))
            return default
        return value

    def choices(self, node: Node | None, what: str, choices: Collection[str]) -> tuple[str, ...]:
        chosen = [self.choice(item, what, choices) for item in self.items(node)]
        return tuple(dict.fromkeys(filter(None, chosen)))

    def number(self, node: Node | None, what: str, default: float, most: float = 1, scale: int = 1000) -> int:
        """A number from 0 to `most`, times `scale`, because clingo has no fractions."""
        text = self.text(node, what, str(default))
        whole = scale == 1
        if re.fullmatch(r"[0-9]+" if whole else r"[0-9]*\.?[0-9]+", text) and float(text) <= most:
            return round(float(text) * scale)
        assert node is not None
        self.refuse(node.place, f"{what} is `{text}`", f"write a {'whole ' * whole}number from 0 to {most}")
        return round(default * scale)

    def date(self, node: Node | None, what: str) -> int | None:
        if not (text := self.text(node, what)):
            return None
        assert node is not None
        if (minutes := parse_date(text)) is None:
            self.refuse(node.place, f"`{text}` is not a date that can be read in one way only", "write YYYY-MM-DD")
        return minutes

    def pattern(self, text: str, place: Place) -> None:
        if fault := patterns.fault(text):
            self.refuse(place, f"the pattern `{text}` {fault[0]}", fault[1])
        else:
            self.patterns.append((text, place))

    def path_patterns(self, node: Node | None, what: str, *, paths: bool = True) -> tuple[str, ...]:
        texts = self.texts(node, what)
        for text in texts if paths else ():
            self.pattern(str(text), text.place)
        if texts and all(text.startswith("!") for text in texts):
            self.refuse(texts[0].place, f"{what} only takes out, so it matches nothing", 'put `"*"` first')
        return tuple(map(str, texts))

    def version(self, node: Node | None, newest: int = 1) -> None:
        known = [str(number) for number in range(1, newest + 1)]
        if node is not None and self.text(node, "`version`").removesuffix(".0") not in known:
            hint = "upgrade repolaw" if node else "write `version: 1`"
            self.refuse(node.place, f"this repolaw reads version {' or '.join(known)}, not `{node}`", hint)
