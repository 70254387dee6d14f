"""Follows a path through modules, and through the `use` declarations that give modules other names."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from repolaw.languages.rust.cargo import Crate
from repolaw.languages.rust.modules import Module, ModuleTree
from repolaw.languages.rust.names import NOT_CRATES, STANDARD_CRATES
from repolaw.languages.statements import EVERY_NAME
from repolaw.model import limits


class Place(NamedTuple):
    """How far a path has been followed."""

    module: Module | None  # None in another's crate, whose name is then the first of the rest
    rest: tuple[str, ...] = ()

    @property
    def is_module(self) -> bool:
        return self.module is not None and not self.rest


def first_and_rest(path: str) -> tuple[str, str]:
    """The first segment keeps a `::` before it, which marks it as a crate."""
    end = path.find("::", 1)
    if end < 0:
        return path, ""
    return path[:end], path[end + 2 :]


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("::") if segment]


def _walk(places: list[Place], segments: Sequence[str], modules: Callable[[Module, str], list[Place]]) -> list[Place]:
    for segment in segments:
        further = []
        for module, rest in places:
            if module and not rest and (inner := modules(module, segment)):
                further += inner
            else:
                further.append(Place(module, (*rest, segment)))
        places = further
    return places


def _no_modules(module: Module, name: str) -> list[Place]:
    return []


class Paths:
    """Each answer comes from a search of its own, so none depends on what was asked before."""

    def __init__(self, tree: ModuleTree) -> None:
        self.tree = tree
        self.declared = cache(lambda module, name: tuple(_Search(tree).declared(module, name)))
        self.guessed = cache(lambda module, name: tuple(_Search(tree).guess(module, name)))
        self._modules = cache(lambda module, name: _Search(tree).modules(module, name))

    def follow(self, starts: Sequence[Place], rest: str, *, is_use: bool) -> list[Place]:
        """A function may have the name of a module, so only a `use` can end in a module."""
        segments = _segments(rest)
        places = _walk(list(starts), segments[:-1], self._modules)
        if is_use:
            return _walk(places, segments[-1:], self._last_modules)
        return _walk(places, segments[-1:], _no_modules)

    def _last_modules(self, module: Module, name: str) -> list[Place]:
        """After `mod parse; pub use parse::parse;` others get the function."""
        is_private = any(not child.is_public for child in self.tree.children(module).get(name, ()))
        if is_private and any(use.is_public for use in self.tree.uses(module).get(name, ())):
            return []
        return self._modules(module, name)

    def globs(self, module: Module) -> list[Place]:
        return list(_Search(self.tree).globs(module, sees_private=True))


class _Search:
    """`use` declarations can go round in circles, so a search notes where it has been."""

    def __init__(self, tree: ModuleTree) -> None:
        self.tree = tree
        self._found: dict[tuple[Module, str, bool], list[Place]] = {}
        self._depth = 0

    def declared(self, module: Module, name: str) -> list[Place]:
        """What the first segment of a path stands for, if the code or Cargo.toml says."""
        if name == "crate":
            return [Place(module.root)]
        if name in ("self", "super"):
            return self.modules(module, name)
        in_scope = self._named(module, name, sees_private=True)
        if paths := [place for place in in_scope if place.is_module or place.module is None]:
            return paths
        name = name.removeprefix("::")
        if name in STANDARD_CRATES:
            return [Place(None, (name,))]
        if crate := self.tree.packages.crates(self.tree.home(module)).get(name):
            return [self._root_of(crate)]
        if in_scope or not name[:1].islower():
            return in_scope
        # `extern crate` in the root names a crate for every module, and in the 2015 edition a `use` starts there.
        return self._named(module.root, name, sees_private=True) or self._without_mod(module, name)

    def guess(self, module: Module, name: str) -> list[Place]:
        """Any other name is a type, comes from another crate's glob, or is a crate that is not listed yet."""
        name = name.removeprefix("::")
        if name in NOT_CRATES or not name[:1].islower():
            return []
        if crate := self.tree.packages.member(self.tree.home(module), name):
            return [self._root_of(crate)]
        return [Place(None, (name,))]

    def modules(self, module: Module, name: str) -> list[Place]:
        """What a later segment stands for, if it is a module."""
        if name == "self":
            return [Place(module)]
        if name == "super":
            return [Place(module.parent or module)]
        if name == EVERY_NAME:
            return []
        named = self._named(module, name, sees_private=True)
        if not named and name[0].islower():
            return self._without_mod(module, name)
        return [place for place in named if place.is_module]

    def globs(self, module: Module, *, sees_private: bool) -> Iterator[Place]:
        for use in self.tree.uses(module).get(EVERY_NAME, ()):
            if use.is_public or sees_private:
                yield from self._follow(module, use.path.removesuffix("::*"))

    def _root_of(self, crate: Crate) -> Place:
        if crate.root:
            return Place(self.tree.of_file(crate.root))
        return Place(None, (crate.name,))

    def _without_mod(self, module: Module, name: str) -> list[Place]:
        if child := self.tree.undeclared_child(module, name):
            return [Place(child)]
        return []

    def _named(self, module: Module, name: str, *, sees_private: bool) -> list[Place]:
        key = (module, name, sees_private)
        if key not in self._found:
            self._found[key] = []
            if self._depth < limits.NESTING:
                self._depth += 1
                self._found[key] = list(dict.fromkeys(self._find(module, name, sees_private=sees_private)))
                self._depth -= 1
        return self._found[key]

    def _find(self, module: Module, name: str, *, sees_private: bool) -> list[Place]:
        children = self.tree.children(module).get(name, ())
        if found := [Place(child) for child in children if child.is_public or sees_private]:
            return found
        for use in self.tree.uses(module).get(name, ()):
            if use.is_public or sees_private:
                found += self._follow(module, use.path)
        if found:
            return [place for place in found if place.rest != (name, name)]  # `use log::log` leaves `log` a crate
        if name.startswith("::"):
            return []
        for place in self.globs(module, sees_private=sees_private):
            if place.module and not place.rest:
                is_inside = sees_private and place.module in module.and_above()
                found += self._named(place.module, name, sees_private=is_inside)
        return found

    def _follow(self, module: Module, path: str) -> list[Place]:
        first, rest = first_and_rest(path)
        places = self.declared(module, first) or self.guess(module, first)
        return _walk(places, _segments(rest), self.modules)
