"""What the hook does at each moment, the same for every host."""

from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.hosts.events import Answer, Event, call_of, succeeded
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.model.rulings import Report
from repolaw.report import agent, items
from repolaw.session import agents
from repolaw.session.agents import Conversation, ToolCall
from repolaw.store.folders import digest
from repolaw.store.journal import Entry

MOST_CHARACTERS = 6000
_ENTRIES_BETWEEN_DIGESTS = 100


def answer(host: str, event: Event, advises_before: bool) -> Answer:
    if event.moment == "other":
        return Answer()
    call = call_of(event) if event.moment in ("before", "after") else None
    if not (roots := agents.roots(call, event.folders)):
        notice = f"repolaw found no .repolaw/ at or above {items.safe(event.folders[0])}, so it is checking nothing."
        return Answer(notice=notice * (event.moment in ("before", "start")))
    answers = [
        _Conduct(Conversation(root, host, event.conversation), event, advises_before).answer(call) for root in roots
    ]
    decisions, *texts = (dict.fromkeys(filter(None, field)) for field in zip(*answers, strict=True))
    decision = "deny" if "deny" in decisions else next(iter(decisions), "")
    return Answer(decision, *("\n".join(each)[:MOST_CHARACTERS] for each in texts))


def _key(item: items.Item) -> str:
    return digest(ascii((item.rule, item.path, item.finding and tuple(item.finding))).encode())


class _Conduct:
    def __init__(self, conversation: Conversation, event: Event, advises_before: bool) -> None:
        self.conversation = conversation
        self.journal = conversation.journal
        self.event = event
        self.advises_before = advises_before
        self.notices: list[str] = []

    @contextmanager
    def keeping_records(self) -> Iterator[None]:
        """A full disk costs the records, and never changes a decision."""
        try:
            yield
        except PolicyError:
            raise
        except (RepolawError, OSError) as error:
            self.notices.append(f"repolaw could not keep its records: {error}")

    def answer(self, call: ToolCall | None) -> Answer:
        if call:
            found = self.before(call) if self.event.moment == "before" else self.after(call)
        else:
            moments = {"start": self.start, "compact": self.compact, "may compact": self.may_compact, "stop": self.stop}
            found = moments[self.event.moment]()
        return found._replace(notice="\n".join(self.notices))

    def start(self) -> Answer:
        with self.keeping_records():
            self.conversation.start()
        return Answer(context=agent.digest(self.conversation.repository.policy))

    def compact(self) -> Answer:
        """These hosts take no context now, so the digest goes with the next tool's result."""
        self.journal.add([Entry("compacted", [])])
        return Answer()

    def may_compact(self) -> Answer:
        """For a host that does not say whether it did. The digest is repeated now and then."""
        recent = self.journal.entries[-_ENTRIES_BETWEEN_DIGESTS:]
        is_due = len(recent) == _ENTRIES_BETWEEN_DIGESTS and all(entry.did != "reminded" for entry in recent)
        return self.compact() if is_due else Answer()

    def before(self, call: ToolCall) -> Answer:
        report = self.conversation.before(call)
        found = items.items(report)
        decision = "deny" if report.verdict == "forbidden" else "ask" if report.asks else ""
        advice = agent.advice(found)
        with self.keeping_records():
            self.conversation.record(report, decision or "none")
        if decision != "deny":
            judgements = filter(None, (ruling.judgement for ruling in report.rulings))
            notes = [Entry("report", [each.line]) for each in judgements if each.mode == "M2"]
            # If the call runs, a person has said yes to these, and the turn's end need not ask again.
            notes += [Entry("raised", [_key(item)]) for item in found if item.level in items.FAILING]
            with self.keeping_records():
                self.conversation.expect(call, notes, "" if self.advises_before else advice)
        return Answer(decision, agent.objection(report, found) if decision else "", advice * self.advises_before)

    def after(self, call: ToolCall) -> Answer:
        advice = self.conversation.after(call, succeeded(self.event))
        if [entry.did for entry in self.journal.entries if entry.did in ("compacted", "reminded")][-1:] != [
            "compacted"
        ]:
            return Answer(context=advice)
        self.journal.add([Entry("reminded", [])])
        return Answer(context=f"{agent.digest(self.conversation.repository.policy)}\n{advice}".strip())

    def stop(self) -> Answer:
        """Each finding blocks once, and a stop that follows a block never does."""
        raised = {key for keys in self.journal.of("raised") for key in keys}
        try:
            report = self.conversation.finish()
        except PolicyError as error:  # the agent may be what broke it, and can mend it
            reason = f"repolaw could not judge this turn, because the policy does not load:\n{error}"
            return self.block(reason, {digest(reason.encode(errors="replace"))} - raised, None)
        self.tell(report)
        failing = [item for item in items.items(report) if item.level in items.FAILING]
        if old := sorted({item.rule for item in failing if _key(item) in raised and item.level != "undetermined"}):
            self.notices.append(f"repolaw: this turn ends with findings still open: {', '.join(old)}.")
        new = [item for item in failing if _key(item) not in raised]
        return self.block(agent.unfinished(new), set(map(_key, new)), report)

    def tell(self, report: Report) -> None:
        reports = self.journal.of("report")[len(self.journal.of("reported")) :]
        self.notices += dict.fromkeys(f"repolaw: {words[0]}" for words in reports)
        self.journal.add([Entry("reported", [])] * len(reports))
        edits = [part.action.target for part in report.rulings[0].parts if part.action.target.startswith(".repolaw/")]
        if edits and [edits] != self.journal.of("policy")[-1:]:
            self.notices.append(f"repolaw: the policy changed in this conversation: {items.safe(', '.join(edits))}.")
            self.journal.add([Entry("policy", edits)])

    def block(self, reason: str, keys: set[str], report: Report | None) -> Answer:
        blocks = bool(keys) and not self.event.again
        if blocks:
            self.journal.add([Entry("raised", sorted(keys))])
        elif keys or not report:
            self.notices.append(reason)
        if report:
            with self.keeping_records():
                self.conversation.record(report, "block" if blocks else "none")
        return Answer("deny", reason) if blocks else Answer()
