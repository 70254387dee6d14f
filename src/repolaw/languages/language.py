"""The protocol that every language follows. Each member has a default, which is that of a language with no reader."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Protocol

from repolaw.model.targets import Target
from repolaw.model.values import HOLDS_NUL_BYTES, decode

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from repolaw.languages.dependencies import Dependency
    from repolaw.languages.statements import Project, Resolver, Scan
    from repolaw.languages.symbols import Symbols
    from repolaw.languages.trees import Opened, Parsed
    from repolaw.repo.snapshots import Snapshot

Sort = Literal["code", "data", "prose", "style", "binary", "unknown"]

_TEST_NAME = r"(^|/)(test_[^/]*\.\w+|[^/]*(_test|_spec|\.test|\.spec|Tests?)\.\w+)$"
_TEST_FOLDER = r"(^|/)(_?tests?|__tests__|__mocks__|testdata|e2e)/"
_BORROWED = r"(^|/)(node_modules|(vendor|third_party)/[^/]+)/"
_TEST_MARKS = r"^test_|(_test|_spec|\.test|\.spec|Tests?)$"

# Shapes of code pattern that need surroundings in several languages.
ANY_PATTERN = ""
CATCH_CLAUSE = r"^catch\b"
GENERIC_TYPE = r"^[&\w.:$ ]+<.*>$"
IN_A_CLASS = (
    (ANY_PATTERN, "class _C { void _f() { _x = %s; } }"),
    (r"^\w+ .*[;}]$", "class _C { %s }"),
    (GENERIC_TYPE, "class _C { %s _x; }"),
    (CATCH_CLAUSE, "class _C { void _f() { try {} %s } }"),
)


def is_borrowed(path: str) -> bool:
    """The manifests of other people's code are not the repository's own.

    Each copy has a folder below `vendor/`, so a manifest directly in that is of a project called `vendor`.
    """
    return re.search(_BORROWED, path) is not None


class Grammar:
    """One of ast-grep's grammars. An unknown name makes ast-grep panic, so no name comes from a policy."""

    def __init__(
        self,
        name: str,
        *surroundings: tuple[str, str],
        unparsed: dict[str, Any] | None = None,
        unparsed_name: str = "macro",
    ) -> None:
        self.name = name
        self.surroundings = surroundings  # what a pattern looks like, and the code in which such code stands
        self.unparsed = unparsed  # a rule object for the nodes whose inside the grammar leaves unparsed
        self.unparsed_name = unparsed_name  # what to call them


class Language(Protocol):
    """The hook loads every language at each call. So a method imports what it needs, and the module imports little."""

    name: str = ""  # as `file.language` gives it. Files of a sort that it has no name for leave this empty
    endings: tuple[str, ...] = ()  # or whole names, for files that have no ending
    sort: Sort = "code"
    family: str = ""  # the languages whose files import each other. Empty if it has no imports
    interpreters: tuple[str, ...] = ()  # what a `#!` line names
    holds_data: bool = False  # code that is really settings, which a rule about data would expect to read

    # Text and syntax.

    grammar: Grammar | None = None
    comment_marks: tuple[str, ...] = ()  # how a comment starts where the grammar does not tell

    def text(self, content: bytes) -> str:
        return decode(content)

    def grammar_for(self, path: str) -> Grammar | None:
        return self.grammar

    def second_grammar_for(self, path: str) -> Grammar | None:
        """The grammar to try if the first finds a syntax error."""
        return None

    def code_in(self, path: str, text: str, is_wanted: Callable[[str], bool]) -> tuple[str, Grammar | None]:
        """The part of a file that is code, on its own lines, and the grammar for it."""
        return text, self.grammar_for(path)

    def opened(self, root: SgNode, code: str, is_wanted: Callable[[str], bool]) -> Opened | None:
        """The code with its outermost macros opened, for a language that can do that."""
        return None

    # Names. Each language that reads imports has them.

    def symbols(self, parsed: Parsed) -> Symbols:
        raise TypeError(f"{self.name} has no reader for names")

    def spellings(self, full_name: str) -> list[str]:
        """The ways in which a rule may write a function's dotted name."""
        return [full_name]

    def provides(self, name: str) -> bool:
        """Whether a rule that writes this name means the language's own function or module."""
        return self.is_standard(name)

    # Imports. In a language that does not read them, each file is a gap.

    reads_imports: bool = False
    declares: bool = False  # what one file declares can change where another's imports lead
    is_read_by_resolvers: bool = False  # of another language, which generates code from it
    imports_folders: bool = False  # an import leads to a whole folder
    folder_file: str = ""  # or to the file of this name that stands for the folder
    names_follow_paths: bool = False  # each word of the name that a file is imported by is in its path
    import_keyword: bytes = b""  # if files use others only by a keyword, one without it is no gap
    imported_family: str = ""  # what that keyword imports, if not its own family
    unresolved_help: str = ""  # what to do about an import that cannot be resolved
    scan_cost: int = 1  # for a byte, where a scan with no syntax tree costs 1
    scans_one_by_one: int = 400  # after this many files it is quicker to open the cache and take them all

    def scan(self, path: str, content: bytes) -> Scan:
        """The import statements of one file. They must follow from the content and the ending alone."""
        found = self.scan_code(path, content)
        if b"\0" in content:
            from repolaw.languages import nul_bytes

            if nul_bytes.garble_code(self.text(content)):
                return found._replace(fault=f"it {HOLDS_NUL_BYTES}", hides=True)
        return found

    def scan_code(self, path: str, content: bytes) -> Scan:
        raise TypeError(f"{self.name} has no scanner")

    def resolver(self, project: Project) -> Resolver:
        """Reads the language's settings files. One serves the whole family."""
        raise TypeError(f"{self.name} has no resolver")

    def is_standard(self, package: str) -> bool:
        return False

    def other_names(self, package: str) -> list[str]:
        """The other names that a package answers to."""
        return []

    def imported_as(self, path: str) -> Target:
        """What others import when they import this file."""
        return Target.file(path)

    def imported_for_itself(self, path: str, module: str) -> Target | None:
        """What an import means that seems to lead to the very file that holds it."""
        return None

    def import_stem(self, path: str) -> str:
        """A file's path, less what an import may leave out."""
        return posixpath.splitext(path)[0]

    # Tests.

    entry_names: tuple[str, ...] = ("index",)  # a file of such a name goes by the name of its folder

    def is_test(self, path: str) -> bool:
        return bool(re.search(_TEST_NAME, path) or re.search(_TEST_FOLDER, path))

    def test_subject(self, path: str) -> str:
        """What a test and the code that it tests have in common."""
        folder, name = posixpath.split(path)
        stem = re.sub(_TEST_MARKS, "", posixpath.splitext(name)[0])
        if stem in self.entry_names:
            return posixpath.basename(folder)
        return stem.lstrip("_")

    def has_test_nearby(self, snapshot: Snapshot, path: str) -> bool | None:
        """Looks in the likely places only. None if a test may still be anywhere else."""
        subject = self.test_subject(path)
        _, ending = posixpath.splitext(path)
        for folder in (posixpath.dirname(path), "tests"):
            for name in (f"test_{subject}{ending}", f"{subject}.test{ending}"):
                if snapshot.is_file(posixpath.join(folder, name)):
                    return True
        return None

    # Manifests.

    unread_manifests: str = ""  # a regular expression for the names of those that `dependencies` does not read

    def is_manifest(self, path: str) -> bool:
        return False

    def dependencies(self, snapshot: Snapshot, manifest: str) -> Iterable[Dependency]:
        raise TypeError(f"{self.name} has no reader for {manifest}")

    def own_packages(self, snapshot: Snapshot, manifest: str) -> set[str]:
        """The names that stand for packages of the repository, if this manifest has them."""
        return set()

    def workspace_members(self, snapshot: Snapshot, folder: str) -> list[str]:
        """The globs, from this folder, for the members of a workspace that is declared in it."""
        return []

    def is_included(self, snapshot: Snapshot, path: str) -> bool:
        """Whether a manifest includes this file, which is none by its name."""
        return False

    def manifest_with_indirect(self, snapshot: Snapshot, path: str) -> str | None:
        """The manifest for this file, in a language whose manifests also list what their dependencies need."""
        return None

    def required(self, snapshot: Snapshot, manifest: str) -> dict[str, bool]:
        """All that such a manifest lists, and whether each is marked indirect."""
        return {}

    def is_part_of(self, package: str, dependency: str) -> bool:
        """Whether declaring the dependency gives this package."""
        return package == dependency

    def may_declare_dependencies(self, manifest: str, text: str) -> bool:
        """For a manifest that is not read."""
        return True


class Listed(Language):
    """A language, or a sort of file, that needs no code of its own."""

    def __init__(
        self,
        name: str,
        endings: str,
        *,
        sort: Sort = "code",
        family: str = "",
        grammar: Grammar | None = None,
        interpreters: tuple[str, ...] = (),
        holds_data: bool = False,
        import_keyword: bytes = b"",
        imported_family: str = "",
        unread_manifests: str = "",
        comments: str = "",
    ) -> None:
        self.name = name
        self.endings = tuple(endings.split())
        self.sort = sort
        self.family = family
        self.grammar = grammar
        self.interpreters = interpreters
        self.holds_data = holds_data
        self.import_keyword = import_keyword
        self.imported_family = imported_family
        self.unread_manifests = unread_manifests
        self.comment_marks = tuple(comments.split())
