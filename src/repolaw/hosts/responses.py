"""One answer to an event, from each policy that it touches."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

from repolaw.hosts.events import Answer, Decision, Event, with_absolute_folders
from repolaw.hosts.responder import Responder
from repolaw.hosts.tools import call_of
from repolaw.model.errors import RepolawError
from repolaw.model.values import digest
from repolaw.report.items import safe
from repolaw.session import tool_calls
from repolaw.session.conversation import Conversation, open_conversation
from repolaw.session.tool_calls import ToolCall
from repolaw.store import claims
from repolaw.system.environment import Environment

MOST_CHARACTERS = 6000


class Installed(NamedTuple):
    """Which hook the host has started."""

    host: str
    for_the_user: bool
    payload_digest: str

    def is_first(self, conversation: Conversation, event: Event, call: ToolCall | None) -> bool:
        """A host may start several of repolaw's hooks for one event, and only the first answers it."""
        key = _key(conversation.host, event, call)
        hook = f"{self.host} {self.for_the_user}"
        payload_digest = ""
        if self.host != conversation.host:  # Copilot runs it from each of Claude Code's files
            payload_digest = self.payload_digest
        return claims.is_first(conversation.journal.folder, key, hook, payload_digest)


def answer(
    host: str,
    event: Event,
    environment: Environment,
    *,
    advises_before: bool,
    installed: Installed | None = None,
    ending: ExitStack | None = None,
) -> Answer:
    """With `ending`, what was learnt is saved when that closes, and not now."""
    if event.moment == "other":
        return Answer()
    event = with_absolute_folders(event, environment)
    for_the_user = installed is not None and installed.for_the_user  # that hook is silent where there is no policy
    call = None
    try:
        if event.moment in ("before", "after", "prompt"):
            call = call_of(event, environment)
    except RepolawError:
        if for_the_user and not tool_calls.roots(None, event.folders):
            return Answer()
        raise
    roots = tool_calls.roots(call, event.folders)
    if not roots:
        return Answer() if for_the_user else _without_policy(event)
    answers = []
    for root in roots:
        with ExitStack() as now:
            opened = open_conversation(root, host, event.conversation, environment, event.parent)
            conversation = (ending or now).enter_context(opened)
            if not installed or installed.is_first(conversation, event, call):
                answers.append(Responder(conversation, event, advises_before=advises_before).answer(call))
    return _merge(answers)


def _key(host: str, event: Event, call: ToolCall | None) -> str:
    """The same for each hook that meets this event, though a host may name the arguments otherwise for each."""
    details: object = event.arguments
    if call and call.line:
        details = call.line.text, call.line.folder
    elif isinstance(event.arguments, dict):
        details = sorted(map(ascii, event.arguments.values()))
    return digest(ascii((host, event.moment, event.subagent, event.attachments, details)).encode())


def _without_policy(event: Event) -> Answer:
    if event.moment not in ("before", "start"):
        return Answer()
    folder = safe(event.folders[0])
    return Answer(notice=f"repolaw found no .repolaw/ at or above {folder}, so it is checking nothing.")


def _merge(answers: list[Answer]) -> Answer:
    """One answer for all the policies that a call touches."""
    return Answer(
        decision=_strictest({each.decision for each in answers}),
        reason=_join_distinct(each.reason for each in answers),
        context=_join_distinct(each.context for each in answers),
        notice=_join_distinct(each.notice for each in answers),
        briefing=_join_distinct(each.briefing for each in answers),
    )


def _strictest(decisions: set[Decision]) -> Decision:
    if "deny" in decisions:
        return "deny"
    if "ask" in decisions:
        return "ask"
    return ""


def _join_distinct(texts: Iterable[str]) -> str:
    distinct = dict.fromkeys(text for text in texts if text)
    return "\n".join(distinct)[:MOST_CHARACTERS]
