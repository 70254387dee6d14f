"""A peer's settings files and regular expressions, with errors that say which one is at fault."""

import re

from repolaw.adoption.peers import Table
from repolaw.facts.view import View
from repolaw.formats import data
from repolaw.languages.nul_bytes import readable_text
from repolaw.model.errors import UndecidedError
from repolaw.model.values import REGEX_ERRORS


def read_table(view: View, path: str) -> Table:
    readable_text(view.snapshot, path)  # a parser's error would not name this cause
    try:
        return data.settings(view.snapshot, path)
    except UndecidedError as error:
        raise UndecidedError(f"{path}: {error}") from None


def checked_regex(regex: str) -> str:
    try:
        re.compile(regex)
    except REGEX_ERRORS as error:
        raise UndecidedError(f"the regular expression `{regex}` cannot be read: {error}") from None
    return regex
