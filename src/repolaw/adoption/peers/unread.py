"""Other tools' settings that `init` sees and does not read."""

import re
from collections.abc import Iterator
from contextlib import suppress

from repolaw.facts.view import View
from repolaw.languages import nul_bytes, registry
from repolaw.languages.language import is_borrowed
from repolaw.model.errors import UndecidedError
from repolaw.model.values import HOLDS_NUL_BYTES

_SCRIPT = r"\.[cm]?[jt]s"
_ESLINT = rf"(?:\.eslintrc[\w.-]*|eslint[\w.-]*\.config{_SCRIPT})"
_BELOW = r".+/"
_ANYWHERE = r"(?:.+/)?"
_IS_CODE = "is code, which is never run"
_IS_BELOW = "is not at the root"
_HAS_NO_READER = "repolaw does not translate"
_IN_ONE_PROJECT = r"""enforce-module-boundaries["']?\s*:"""

# The tool, the file's path, what the file must say, and why it is not read. The first row that fits counts.
_SETTINGS = (
    ("dependency-cruiser", rf"{_ANYWHERE}\.dependency-cruiser[\w.-]*{_SCRIPT}", "", _IS_CODE),
    ("dependency-cruiser", rf"{_BELOW}\.dependency-cruiser\.json", "", _IS_BELOW),
    ("dependency-cruiser", r"\.dependency-cruiser-known-violations\.json", "", "`repolaw baseline` replaces"),
    ("Nx", rf"{_ANYWHERE}(?:\.eslintrc[\w.-]*|eslint[\w.-]*\.config){_SCRIPT}", "enforce-module-boundaries", _IS_CODE),
    ("Nx", rf"{_BELOW}{_ESLINT}", _IN_ONE_PROJECT, _IS_BELOW),
    ("Nx", r"\.eslintrc\.ya?ml|nx\.json", "enforce-(?:module|project)-boundaries", _HAS_NO_READER),
    (
        "import-linter",
        rf"{_BELOW}(?:\.importlinter|setup\.cfg|pyproject\.toml)",
        r"\[(?:tool\.)?importlinter",
        _IS_BELOW,
    ),
    ("tach", rf"{_BELOW}tach\.toml", "", _IS_BELOW),
    ("tach", rf"{_BELOW}pyproject\.toml", r"\[+tool\.tach", _IS_BELOW),
    ("tach", r"tach\.ya?ml", "", "tach itself can convert"),
    ("depguard", rf"{_BELOW}\.golangci\.\w+", "depguard", _IS_BELOW),
    ("ESLint", rf"{_ANYWHERE}{_ESLINT}", "no-restricted-(?:imports|paths)|boundaries/", _HAS_NO_READER),
    ("Ruff", rf"{_ANYWHERE}(?:pyproject|\.?ruff)\.toml", "banned-api", _HAS_NO_READER),
    ("Clippy", rf"{_ANYWHERE}\.?clippy\.toml", "disallowed-", _HAS_NO_READER),
    ("cargo-deny", rf"{_ANYWHERE}deny\.toml", r"\[bans", _HAS_NO_READER),
    (
        "ArchUnit",
        rf"{_ANYWHERE}(?:pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml)",
        "archunit",
        "is used by tests",
    ),
    ("go-arch-lint", rf"{_ANYWHERE}\.go-arch-lint\.ya?ml", "", _HAS_NO_READER),
    ("Deptrac", rf"{_ANYWHERE}(?:deptrac\.(?:ya?ml|php)|depfile\.ya?ml)", "", _HAS_NO_READER),
    ("Packwerk", r"packwerk\.yml", "", _HAS_NO_READER),
    ("Sheriff", rf"sheriff\.config{_SCRIPT}", "", _IS_CODE),
    ("Turborepo", r"turbo\.jsonc?", '"boundaries"', _HAS_NO_READER),
    ("Danger", rf"(?i:dangerfile)(?:{_SCRIPT}|\.\w+)?", "", _IS_CODE),
    ("conftest", r"conftest\.toml|policy/.+\.rego", "", _HAS_NO_READER),
    ("alint", r"\.alint\.ya?ml", "", _HAS_NO_READER),
    ("fallow", r"\.fallowrc\.jsonc?|\.?fallow\.toml", "boundaries", _HAS_NO_READER),
    ("archgate", r"\.archgate/.+\.rules\.ts", "", _IS_CODE),
)
_ANY_OF_THEM = "|".join(f"(?:{path})" for _, path, _, _ in _SETTINGS)
_SAMPLES = r"(?:^|/)(?:examples?|fixtures|__fixtures__)/"


def settings(view: View) -> Iterator[str]:
    """A line for each tool and reason."""
    found: dict[tuple[str, str], list[str]] = {}
    for path in filter(re.compile(_ANY_OF_THEM).fullmatch, view.snapshot.files):
        if registry.is_test(path) or is_borrowed(path) or re.search(_SAMPLES, path):
            continue
        if key := _tool_and_reason(view, path):
            found.setdefault(key, []).append(path)
        elif _has_nul_bytes(view, path):
            yield f"any settings in {path}, which {HOLDS_NUL_BYTES}"
    for (tool, reason), (first, *others) in found.items():
        more = f" and {len(others)} more" if others else ""
        yield f"{first}{more}: {tool}'s settings, in a file that {reason}"


def _tool_and_reason(view: View, path: str) -> tuple[str, str] | None:
    with suppress(UndecidedError):
        for tool, paths, says, reason in _SETTINGS:
            if re.fullmatch(paths, path) and re.search(says, view.snapshot.text(path) or ""):
                return tool, reason
    return None


def _has_nul_bytes(view: View, path: str) -> bool:
    with suppress(UndecidedError):
        return nul_bytes.garble_code(view.snapshot.text(path) or "")
    return False
