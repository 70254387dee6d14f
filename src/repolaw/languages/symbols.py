"""The names in one file's syntax tree: what it defines, what it calls, and what each name stands for where it is used.

Each language says which nodes are which. There are no types here, so a method is known only by its own name.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.statements import EVERY_NAME, OWN_MODULE
from repolaw.languages.trees import Parsed, line_of, span_of

RuleObject = dict[str, Any]

_SEPARATOR = r"(?:[?!]*\.|::)"
_WORD = r"[\w$]+"
_PATH = re.compile(rf"(?:::)?{_WORD}(?:{_SEPARATOR}{_WORD})*+!?")
_LAST_WORD = re.compile(rf"\.({_WORD})\Z")
_MEMBERS = re.compile(rf"(?:\s*{_SEPARATOR}\s*{_WORD})+")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>()]*>")
_OPERATORS = r"\A(?:(?:await|void|typeof)\s+|[!*+~-]\s*)+"  # some grammars take them for part of what is called
_LONGEST_CALLEE = 300


class Meaning(NamedTuple):
    """A module as it is written, and a path within it. With no module it is a name that the language provides."""

    module: str
    rest: tuple[str, ...] = ()


class Binding(NamedTuple):
    """A name that the file declares or imports."""

    name: str  # `*` for a wildcard
    node: SgNode
    meaning: Meaning | None = None  # None for a variable, a parameter or a function within another


class Call(NamedTuple):
    path: tuple[str, ...]  # as it is written. The first is empty if the call is on the result of an expression
    node: SgNode


class Definition(NamedTuple):
    name: str
    full_name: str  # after the classes and functions around it
    line: int
    text: str


def identifiers(kinds: Iterable[str], *places: RuleObject) -> RuleObject:
    """A rule for a node of one of these kinds, directly inside one of these places."""
    return {"all": [one_of(kinds), {"any": [{"inside": place} for place in places]}]}


def one_of(kinds: Iterable[str]) -> RuleObject:
    return {"any": [{"kind": kind} for kind in kinds]}


def field_of(kinds: str, field: str = "") -> RuleObject:
    """A place for `identifiers`. The kinds are separated by spaces."""
    place = one_of(kinds.split())
    if field:
        place["field"] = field
    return place


class Symbols:
    IDENTIFIERS: ClassVar[tuple[str, ...]] = ("identifier",)
    BINDERS: ClassVar[RuleObject]  # the identifiers that declare a name
    SCOPES: ClassVar[tuple[str, ...]]
    CLOSED_SCOPES: ClassVar[tuple[str, ...]] = ()  # their names cannot be used bare, as those of a Python class
    IN_ORDER: ClassVar[tuple[str, ...]] = ()  # the declarations whose names hold only from their end on
    CALLS: ClassVar[tuple[str, ...]]
    AFTER_CALLEE: ClassVar[tuple[str, ...]]  # the children of a call that follow what is called
    DEFINITIONS: ClassVar[tuple[str, ...]]  # functions and types
    VARIABLES: ClassVar[tuple[str, ...]] = ()  # they count as definitions outside functions
    FUNCTIONS: ClassVar[tuple[str, ...]] = ()
    WRAPPERS: ClassVar[tuple[str, ...]] = ()  # what stands round a definition and is part of it, as a decorator is
    IMPLICIT: ClassVar[tuple[str, ...]] = ()  # the modules whose names need no import

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.root = parsed.roots[-1]
        self._declared: dict[str, list[Binding]] = {}

    def find_imports(self) -> Iterable[Binding]:
        return ()

    def defined_names(self, node: SgNode) -> list[str]:
        return [name.text() for name in node.field_children("name") if name.is_named()]

    def owner(self, node: SgNode) -> str:
        """The type that a definition belongs to without standing inside it."""
        return ""

    def text_of(self, definition: SgNode) -> str:
        while (parent := definition.parent()) and parent.kind() in self.WRAPPERS:
            definition = parent
        return self.parsed.text_of(definition)

    # Definitions.

    @cached_property
    def definitions(self) -> list[Definition]:
        found = []
        for node in self.root.find_all(trees.matcher(one_of((*self.DEFINITIONS, *self.VARIABLES)))):
            around = node.ancestors()[::-1]
            if node.kind() in self.VARIABLES and any(each.kind() in self.FUNCTIONS for each in around):
                continue
            outer = [self._prefix(each) for each in around]
            for name in self.defined_names(node):
                full_name = ".".join(filter(None, [*outer, self.owner(node), name]))
                found.append(Definition(name, full_name, line_of(node), self.text_of(node)))
        return found

    def _prefix(self, node: SgNode) -> str:
        if node.kind() in (*self.DEFINITIONS, *self.VARIABLES):
            return "".join(self.defined_names(node)[:1])
        return ""

    # Calls.

    @cached_property
    def calls(self) -> list[Call]:
        found = {}
        for root in self.parsed.roots:
            for node in root.find_all(trees.matcher(one_of(self.CALLS))):
                if span_of(node) not in found and (path := self.path_of(node)):
                    found[span_of(node)] = Call(path, node)
        return list(found.values())

    def callee(self, call: SgNode) -> str:
        words = []
        for child in call.children():
            if child.kind() in self.AFTER_CALLEE:
                break
            if child.kind() not in ("new", "type_arguments") and "comment" not in child.kind():
                words.append(child.text())
        return "".join(words)

    def path_of(self, call: SgNode) -> tuple[str, ...]:
        written = re.sub(_OPERATORS, "", self.callee(call))
        callee = "".join(written[-_LONGEST_CALLEE:].split())
        while "<" in callee and (bare := _TYPE_ARGUMENTS.sub("", callee)) != callee:
            callee = bare
        if len(written) <= _LONGEST_CALLEE and _PATH.fullmatch(callee):
            return tuple(re.split(_SEPARATOR, callee.removeprefix("::")))
        if method := _LAST_WORD.search(callee):
            return ("", method[1])
        return ()

    # What a name stands for.

    def meanings(self, path: Sequence[str], at: SgNode) -> list[Meaning]:
        first, *rest = path
        if not first:
            return []
        if bindings := self.bindings(first, at):
            meant = (binding.meaning for binding in bindings if binding.meaning)
            return [Meaning(each.module, (*each.rest, *rest)) for each in meant]
        wildcards = [binding.meaning for binding in self.bindings(EVERY_NAME, at) if binding.meaning]
        starts = [Meaning(""), *map(Meaning, self.IMPLICIT), *wildcards]
        return [Meaning(each.module, (*each.rest, *path)) for each in starts]

    def uses_of_import(self, line: int) -> Iterator[Meaning]:
        """Each `a.b` in the code, where `a` is a name that the import on this line binds."""
        bindings = [each for each in self.imports if line_of(each.node) == line and each.name != EVERY_NAME]
        for binding in bindings:
            for node in self._named(binding.name, one_of(self.IDENTIFIERS)):
                start, end = span_of(node)
                members = _MEMBERS.match(self.parsed.code, end)
                is_member = self.parsed.code.endswith(".", 0, start) and not self.parsed.code.endswith("...", 0, start)
                if not members or is_member or self._is_in_an_import(start):
                    continue
                if binding.meaning and binding in self.bindings(binding.name, node):
                    yield Meaning(binding.meaning.module, (*binding.meaning.rest, *re.findall(_WORD, members[0])))

    @cached_property
    def imports(self) -> list[Binding]:
        return list(self.find_imports())

    @cached_property
    def _import_spans(self) -> list[tuple[int, int]]:
        return [span_of(binding.node) for binding in self.imports]

    def _is_in_an_import(self, position: int) -> bool:
        return any(start <= position < end for start, end in self._import_spans)

    def _named(self, name: str, rule: Mapping[str, Any]) -> list[SgNode]:
        if not re.fullmatch(_WORD, name):
            return []
        exactly = {"regex": f"^{re.escape(name)}$"}
        return self.root.find_all(trees.matcher({"all": [exactly, rule]}))

    def can_stand_for(self, binding: Binding, at: SgNode) -> bool:
        """For a language in which a variable and a method may have one name."""
        return True

    def bindings(self, name: str, at: SgNode) -> list[Binding]:
        """Those of the innermost scope that has any. One may be a fallback for another, so they all count."""
        position, _ = span_of(at)
        by_scope: dict[tuple[int, int], list[Binding]] = {}
        for binding in self._all_bindings(name):
            if (scope := self._reach(binding)) and scope[0] <= position < scope[1] and self.can_stand_for(binding, at):
                by_scope.setdefault(scope, []).append(binding)
        if not by_scope:
            return []
        innermost = by_scope[min(by_scope, key=lambda scope: scope[1] - scope[0])]
        last = max(innermost, key=lambda binding: span_of(binding.node))
        if self._is_plain_definition(last) and span_of(last.node)[0] < position:
            return [last]
        return innermost

    def _all_bindings(self, name: str) -> list[Binding]:
        if name not in self._declared:
            found = [binding for binding in self.imports if binding.name == name]
            for node in self._named(name, self.BINDERS):
                if not self._is_in_an_import(span_of(node)[0]):
                    found.append(self._own_binding(name, node))
            self._declared[name] = found
        return self._declared[name]

    def _own_binding(self, name: str, node: SgNode) -> Binding:
        if self._scope(node) is None:
            return Binding(name, node, Meaning(OWN_MODULE, (name,)))
        return Binding(name, node)

    def _is_plain_definition(self, binding: Binding) -> bool:
        """One at the top of the file, under no condition, takes the place of an import above it."""
        around = [node.kind() for node in binding.node.ancestors()[:-1]]
        return bool(around) and around[0] in self.DEFINITIONS and set(around[1:]).issubset(self.WRAPPERS)

    def _scope(self, node: SgNode) -> SgNode | None:
        """None for the whole file. The name of a function lies outside the function's own scope."""
        around = node.ancestors()
        if around and around[0].kind() in self.DEFINITIONS and node.text() in self.defined_names(around[0]):
            around = around[1:]
        return next((each for each in around if each.kind() in (*self.SCOPES, *self.CLOSED_SCOPES)), None)

    def _reach(self, binding: Binding) -> tuple[int, int] | None:
        scope = self._scope(binding.node)
        if scope is None:
            return (0, len(self.parsed.code))
        if scope.kind() in self.CLOSED_SCOPES:
            return None
        start, end = span_of(scope)
        for node in binding.node.ancestors():
            if node == scope:
                break
            if node.kind() in self.IN_ORDER:
                return (span_of(node)[1], end)
        return (start, end)
