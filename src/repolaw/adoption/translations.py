"""Every peer's settings, into a draft."""

import re
from copy import deepcopy
from typing import NamedTuple

from repolaw.adoption.draft import Draft
from repolaw.adoption.peers import dependency_cruiser, depguard, import_linter, markers, nx, tach, unread
from repolaw.adoption.peers.markers import Exemption
from repolaw.facts.view import View
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.model.rulings import Report
from repolaw.model.values import REGEX_ERRORS
from repolaw.queries.workspace import Workspace

_PEERS = (import_linter, tach, depguard, dependency_cruiser, nx)
_WRONG_SHAPE = (AttributeError, KeyError, TypeError, ValueError)


class Translated(NamedTuple):
    draft: Draft
    exemptions: dict[str, Exemption]  # by tool

    def add_exceptions(self, view: View, report: Report) -> None:
        """For what the draft's rules found here, and their tools pass over."""
        for tool, rule_ids in self.draft.rule_ids.items():
            markers.add_exemptions(self.draft, report, rule_ids, self.exemptions[tool])
            markers.accept_computed_imports(self.draft, view, report, tool)
        dependency_cruiser.excuse_compiled_away(self.draft, view, report)


def translate_all(blank: Workspace, view: View, draft: Draft) -> Translated:
    """Another tool's settings may hold anything, so a translation is kept only if it loads."""
    exemptions = {}
    for peer in _PEERS:
        trial = deepcopy(draft)
        try:
            exemptions[peer.TOOL] = peer.translate(view, trial)
            if trial.files() != draft.files():
                blank.under(trial.files())
        except (RepolawError, UndecidedError, *REGEX_ERRORS, *_WRONG_SHAPE) as error:
            draft.untranslated.append(f"any of {peer.TOOL}'s settings: {_short_reason(error)}")
        else:
            draft = trial
    draft.untranslated = list(dict.fromkeys([*draft.untranslated, *unread.settings(view)]))
    return Translated(draft, exemptions)


def _short_reason(error: Exception) -> str:
    """The error's first line, without its place in a file that was never written."""
    if isinstance(error, KeyError):
        return f"an entry has no `{error.args[0]}`"
    if isinstance(error, _WRONG_SHAPE):
        return f"they do not have the shape that the tool asks for ({error})"
    first_line, _, _ = str(error).partition("\n")
    return re.sub(rf"^{FOLDER}/\S+ ", "", first_line)
