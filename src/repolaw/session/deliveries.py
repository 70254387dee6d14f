"""What follows an answer, once a way in asks for it: a line in the log, and a library entry's action to its channel."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rulings import Consultation, Report
from repolaw.queries.library import Situation
from repolaw.store import log

Channel = Callable[[Any], object]

CHANNELS: dict[str, Channel] = {}
ENTRY_POINTS = "repolaw.channels"
_THE_LOG = "audit-log"


def log_unanswered(state: str, report: Report) -> None:
    """Log a question to `why` that no rule answered. A full disk costs only the record."""
    gaps = [[ruling.action.kind, _logged_target(ruling.action)] for ruling in report.walk() if ruling.is_unanswered]
    if gaps:
        kind, target = gaps[0]
        with suppress(RepolawError, OSError):
            log.add(state, kind=kind, target=target, verdict=report.verdict, cause="gap", rules={}, gaps=gaps)


def _logged_target(action: Action) -> str:
    """A command goes by its program."""
    target = action.target
    if action.kind in ("shell", "run"):
        target, _, _ = target.partition(" ")
    return target[: log.TARGET_CHARACTERS]


def log_consultation(state: str, situation: Situation, found: Consultation) -> None:
    fields = _log_fields(situation, found)
    gaps = []
    if found.cause == "rule-gap":
        gaps.append(["consult", fields["target"]])
    decision = found.cause or "applied"
    log.add(state, kind="consult", **fields, **situation.asked, cause=found.cause, decision=decision, gaps=gaps)


def deliver(state: str, situation: Situation, found: Consultation) -> Consultation:
    name = _THE_LOG
    if isinstance(found.action, dict):
        name = str(found.action.get("channel", _THE_LOG))
    if name != _THE_LOG or name in CHANNELS:
        try:
            _channel(name)(found.action)
        except RepolawError:
            raise
        except Exception as error:
            raise RepolawError(f"the channel `{name}` failed: {error}") from error
    log.add(state, kind="deliver", **_log_fields(situation, found), decision=name, action=found.action)
    return found._replace(delivered=name)


def _log_fields(situation: Situation, found: Consultation) -> dict[str, Any]:
    rules = {bearing.rule: bearing.outcome for bearing in found.circle}
    return {"target": situation.text[: log.TARGET_CHARACTERS], "applied": found.applied, "rules": rules}


def _channel(name: str) -> Channel:
    if name in CHANNELS:
        return CHANNELS[name]
    from importlib.metadata import entry_points

    installed = {point.name: point for point in entry_points(group=ENTRY_POINTS)}
    if name not in installed:
        hint = suggest(name, [_THE_LOG, *CHANNELS, *installed], f"add it under the entry point `{ENTRY_POINTS}`")
        raise RepolawError(f"there is no channel `{name}`, so nothing was delivered", hint)
    channel: Channel = installed[name].load()
    return channel
