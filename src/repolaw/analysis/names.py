"""Whether some name matches just the patterns that a world says it does. If none can, the reason why not."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations

from repolaw.analysis import paths, shapes
from repolaw.analysis.automata import TooHardError
from repolaw.analysis.formulas import FILE, SEVERAL_FILES, TARGET, Compare, Const, Formula, Term, Var, Within
from repolaw.analysis.shapes import Shape, place_of
from repolaw.model import patterns
from repolaw.model.actions import Kind
from repolaw.model.targets import Target
from repolaw.model.values import Value

Clash = dict[Formula, bool]  # these cannot all have these truths

_ANY_FILE = Shape("path", "*")


class Names:
    def __init__(self, kind: Kind, home: str) -> None:
        self.kind = kind
        self.home = home

    def clashes(self, truths: Mapping[Formula, bool], values: Mapping[Term, Value]) -> Iterator[Clash]:
        """`truths` has each atom of the world, and `values` each quantity that a rule names the value of."""
        for subject in (TARGET, FILE):
            of_packages: dict[Within, bool] = {}
            of_paths: dict[Within, bool] = {}
            for atom, is_true in truths.items():
                if isinstance(atom, Within) and atom.path == subject and paths.is_one_pattern(atom):
                    own = of_packages if place_of(atom.listed[0]) == "package" else of_paths
                    own[atom] = is_true
            if subject in values:
                yield from self._with_the_name(subject, values[subject], of_paths)
            yield from self._among_paths(subject, of_paths, is_several=truths.get(SEVERAL_FILES, False))
            for atom, is_true in of_packages.items():  # one at a time: a file answers to several packages' names
                if is_true:
                    yield from self._clash(subject, [atom], of_packages)

    def _is_a_file(self, subject: Var) -> bool:
        return subject == FILE or self.kind == "keep"

    def _with_the_name(self, subject: Var, value: Value, atoms: dict[Within, bool]) -> Iterator[Clash]:
        name = str(value)
        if Target.parse(name).form not in ("file", "package"):
            return
        spellings = [name] if self._is_a_file(subject) else [name, f"{name}/"]
        for atom, is_true in atoms.items():
            if all(self._shape(atom).fits(each) != is_true for each in spellings):
                yield {Compare("==", subject, Const(value)): True, atom: is_true}

    def _among_paths(self, subject: Var, atoms: dict[Within, bool], *, is_several: bool) -> Iterator[Clash]:
        true = [atom for atom in atoms if atoms[atom]]
        if not true and self._is_a_file(subject):  # it has a name all the same
            for atom in atoms:
                if shapes.lies_within(_ANY_FILE, self._shape(atom)):
                    yield {atom: False}
        elif not is_several or not paths.is_of_several_files(self.kind, subject):
            yield from self._clash(subject, true, atoms)
        else:
            of_the_folder = [atom for atom in true if paths.goes_by_the_folder(atom.listed[0])]
            for atom in true:
                yield from self._clash(subject, list(dict.fromkeys([*of_the_folder, atom])), atoms)

    def _clash(self, subject: Var, true: list[Within], atoms: dict[Within, bool]) -> Iterator[Clash]:
        """The fewer atoms it has, the more worlds it rules out."""
        false = [atom for atom in atoms if not atoms[atom]]
        tries: list[tuple[list[Within], list[Within]]] = []  # the wanted and the unwanted
        tries += [(list(pair), []) for pair in combinations(true, 2) if _lie_apart(*pair)]
        tries += [([atom], false) for atom in true]
        if true:
            tries.append((true, false))
        for wanted, unwanted in tries:
            obstacles = self._obstacles(subject, wanted, unwanted)
            if obstacles is None:
                continue
            clash: Clash = {**dict.fromkeys(wanted, True), **dict.fromkeys(obstacles, False)}
            by_file = [atom for atom in wanted if not paths.goes_by_the_folder(atom.listed[0])]
            if len(by_file) > 1 and paths.is_of_several_files(self.kind, subject):
                clash[SEVERAL_FILES] = False
            yield clash
            return

    def _obstacles(self, subject: Var, wanted: list[Within], unwanted: list[Within]) -> list[Within] | None:
        """Those of the unwanted that leave no name for the wanted. None if there is a name, or may be."""
        if any(_lie_apart(*pair) for pair in combinations(wanted, 2)):
            return []
        first = self._shape(wanted[0])
        near = {self._shape(atom): atom for atom in unwanted if not _lie_apart(atom, wanted[0])}
        required = [*map(self._shape, wanted), *shapes.names_at(first, files_only=self._is_a_file(subject))]
        with suppress(TooHardError):
            name, obstacles = shapes.text_or_obstacles(required, list(near))
            if name is None:
                return [near[shape] for shape in obstacles]
        return None

    def _shape(self, atom: Within) -> Shape:
        return Shape("path", atom.listed[0], self.home)


def _lie_apart(one: Within, other: Within) -> bool:
    """By their places or their first folders, which settles most pairs at once."""
    first, second = sorted(patterns.beginning(atom.listed[0]) for atom in (one, other))
    return place_of(one.listed[0]) != place_of(other.listed[0]) or not second.startswith(first)
