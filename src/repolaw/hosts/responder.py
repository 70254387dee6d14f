"""What the hook does at each moment under one policy, the same for every host."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from repolaw.hosts.events import Answer, Decision, Event
from repolaw.hosts.outcomes import outcome_of
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.model.rulings import Report
from repolaw.model.values import digest
from repolaw.policy.sources import is_in_a_policy
from repolaw.report import agent, items
from repolaw.report import digest as digests
from repolaw.report.items import Item, safe
from repolaw.session.conversation import Conversation
from repolaw.session.tool_calls import ToolCall
from repolaw.store.journal import Entry

_ENTRIES_BETWEEN_DIGESTS = 100


def _decide(report: Report) -> Decision:
    if report.verdict == "forbidden":
        return "deny"
    if report.asks:
        return "ask"
    return ""


def _journal_key(item: Item) -> str:
    return digest(ascii(item.identity).encode())


def _notes_if_it_runs(report: Report, found: list[Item]) -> list[Entry]:
    notes = []
    for ruling in report.rulings:
        if ruling.judgement and ruling.judgement.mode == "M2":
            notes.append(Entry("report", [ruling.judgement.line]))
    # If the call runs, the user has agreed to these findings, so the end of the turn need not raise them again.
    for item in found:
        if item.fails:
            notes.append(Entry("raised", [_journal_key(item)]))
    return notes


class Responder:
    """Answers one event under one policy."""

    def __init__(self, conversation: Conversation, event: Event, *, advises_before: bool) -> None:
        self.conversation = conversation
        self.journal = conversation.journal
        self.event = event
        self.advises_before = advises_before
        self.notices: list[str] = []

    @contextmanager
    def keeping_records(self) -> Iterator[None]:
        """A full disk may lose the records, but must never change a decision."""
        try:
            yield
        except PolicyError:
            raise
        except (RepolawError, OSError) as error:
            self.notices.append(f"repolaw could not write its log or journal: {error}")

    def answer(self, call: ToolCall | None) -> Answer:
        moment = self.event.moment
        if call and moment == "after":
            response = self.after(self.conversation.with_own_programs(call))
        elif call:
            response = self.before(self.conversation.with_own_programs(call))
        elif moment == "subagent":
            response = Answer(context=self.policy_digest())
        elif moment == "start":
            response = self.start()
        elif moment == "compact":
            response = self.compact()
        elif moment == "may compact":
            response = self.may_compact()
        else:
            response = self.stop()
        return response._replace(notice="\n".join(self.notices))

    def policy_digest(self) -> str:
        return digests.of_policy(self.conversation.workspace.policy)

    def start(self) -> Answer:
        with self.keeping_records():
            if self.journal.words_of("told"):  # it has been compacted or cleared
                self.journal.add([Entry("reminded", [])])
            self.conversation.start()
        return Answer(context=self.policy_digest())

    def compact(self) -> Answer:
        """These hosts accept no context at this moment, so the digest goes with the next tool's result."""
        self.journal.add([Entry("compacted", [])])
        return Answer()

    def may_compact(self) -> Answer:
        """The host does not say whether it compacted, so the digest is repeated now and then."""
        recent = self.journal.entries[-_ENTRIES_BETWEEN_DIGESTS:]
        was_reminded = any(entry.did == "reminded" for entry in recent)
        if len(recent) < _ENTRIES_BETWEEN_DIGESTS or was_reminded:
            return Answer()
        return self.compact()

    def before(self, call: ToolCall) -> Answer:
        report = self.conversation.judge_call(call)
        found = items.items(report)
        decision = _decide(report)
        reason = agent.objection(report, found) if decision else ""
        if call.is_guessed:
            decision, reason = self.for_a_guess(call, report, decision, reason)
        with self.keeping_records():
            self.conversation.record(report, decision or "none")
        advice = agent.advice(found)
        briefing = ""
        if decision != "deny":
            with self.keeping_records():
                advice = "\n".join(filter(None, [advice, self.rules_not_yet_told(call)]))
                self.expect(call, _notes_if_it_runs(report, found), advice)
            if self.event.starts_subagent:
                briefing = self.policy_digest()
        context = advice if self.advises_before else ""
        return Answer(decision, reason, context, briefing=briefing)

    def expect(self, call: ToolCall, notes: list[Entry], advice: str) -> None:
        """Keep the notes until the call has run, and the advice too if the host takes none before."""
        if self.event.attachments:  # no event tells that they were read
            reads = call.effects[-len(self.event.attachments) :]
            self.conversation.after(ToolCall(call.tool, reads), "passed")
        held_back = "" if self.advises_before else advice
        self.conversation.expect(call, notes, held_back)

    def for_a_guess(self, call: ToolCall, report: Report, decision: Decision, reason: str) -> tuple[Decision, str]:
        """What a tool does to a path is only a guess, and so a question at most."""
        on_the_tool, *on_its_effects = report.rulings
        guess = agent.guess(call.tool, [ruling.action for ruling in on_its_effects])
        if not decision:
            if f"tool {call.tool}" not in self.told():
                self.notices.append(guess)
                with self.keeping_records():
                    self.note_told([f"tool {call.tool}"])
            return decision, reason
        if not call.line and on_the_tool.verdict != "forbidden":
            decision = "ask"
            reason = reason.replace(agent.FORBIDS, agent.ASKS)
        return decision, f"{reason}\n{guess}"

    def rules_not_yet_told(self, call: ToolCall) -> str:
        texts = []
        for path, rules in self.conversation.own_rules(call, self.told()).items():
            texts.append(digests.of_path(path, rules))
            self.note_told([rule.id for rule in rules])
        return "\n".join(texts)

    def told(self) -> set[str]:
        """What this agent has been told since it last had the digest."""
        told: set[str] = set()
        for entry in takewhile(lambda entry: entry.did != "reminded", reversed(self.journal.entries)):
            if entry.did == "told" and entry.words[0] == self.event.subagent:
                told.update(entry.words[1:])
        return told

    def note_told(self, things: list[str]) -> None:
        self.journal.add([Entry("told", [self.event.subagent, *things])])

    def after(self, call: ToolCall) -> Answer:
        advice = self.conversation.after(call, outcome_of(self.event, is_command=call.line is not None))
        if not self.compacted_since_reminder():
            return Answer(context=advice)
        self.journal.add([Entry("reminded", [])])
        return Answer(context=f"{self.policy_digest()}\n{advice}".strip())

    def compacted_since_reminder(self) -> bool:
        for entry in reversed(self.journal.entries):
            if entry.did in ("compacted", "reminded"):
                return entry.did == "compacted"
        return False

    def stop(self) -> Answer:
        """Each finding blocks the end of a turn once, and a stop that follows a block is never blocked."""
        raised: set[str] = set()
        for keys in self.journal.words_of("raised"):
            raised.update(keys)
        try:
            report = self.conversation.judge_turn()
        except PolicyError as error:
            return self.stop_with_broken_policy(error, raised)
        self.note_reports()
        self.note_policy_edits(report)

        failing = [item for item in items.items(report) if item.fails]
        self.note_open_findings([item for item in failing if _journal_key(item) in raised])
        new = [item for item in failing if _journal_key(item) not in raised]
        response = Answer()
        if new:
            actions = [part.action for part in report.rulings[0].parts]
            changed = {action.target for action in actions if action.kind in ("write", "delete")}
            response = self.block(agent.unfinished(new, changed), {_journal_key(item) for item in new})
        with self.keeping_records():
            self.conversation.record(report, "block" if response.decision else "none")
        return response

    def stop_with_broken_policy(self, error: PolicyError, raised: set[str]) -> Answer:
        """The agent may be what broke the policy, so it gets one chance to fix it."""
        reason = f"repolaw could not judge this turn, because the policy does not load:\n{error}"
        key = digest(reason.encode(errors="replace"))
        if key in raised:
            self.notices.append(reason)
            return Answer()
        return self.block(reason, {key})

    def block(self, reason: str, keys: set[str]) -> Answer:
        """Send the agent back to work or, if that has just been tried, tell the user."""
        if self.event.again:
            self.notices.append(reason)
            return Answer()
        self.journal.add([Entry("raised", sorted(keys))])
        return Answer("deny", reason)

    def note_reports(self) -> None:
        """Tell the user of what was done in mode M2 since they were last told."""
        already_told = len(self.journal.words_of("reported"))
        reports = self.journal.words_of("report")[already_told:]
        self.notices += dict.fromkeys(f"repolaw: {words[0]}" for words in reports)
        self.journal.add([Entry("reported", []) for _ in reports])

    def note_policy_edits(self, report: Report) -> None:
        targets = [part.action.target for part in report.rulings[0].parts]
        edited = [target for target in targets if is_in_a_policy(target)]
        if not edited:
            return
        earlier = self.journal.words_of("policy")
        if earlier and earlier[-1] == edited:
            return
        paths = safe(", ".join(edited))
        self.notices.append(f"repolaw: the policy changed in this conversation: {paths}.")
        self.journal.add([Entry("policy", edited)])

    def note_open_findings(self, already_raised: list[Item]) -> None:
        rules = sorted({item.rule for item in already_raised if item.level != "undetermined"})
        if rules:
            self.notices.append(f"repolaw: this turn ends with findings still open: {', '.join(rules)}.")
