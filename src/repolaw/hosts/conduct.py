"""What the hook does at each moment, the same for every host."""

from collections.abc import Iterator
from contextlib import contextmanager

from repolaw.api import agents
from repolaw.api.agents import Conversation, ToolCall
from repolaw.hosts.events import Answer, Event, call_of, succeeded
from repolaw.model.errors import PolicyError, RepolawError
from repolaw.model.rulings import Report
from repolaw.report import agent, items
from repolaw.store.folders import digest
from repolaw.store.journal import Entry

MOST_CHARACTERS = 6000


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
    decisions = [each.decision for each in answers]
    texts = (
        "\n".join(dict.fromkeys(filter(None, each)))[:MOST_CHARACTERS] for each in list(zip(*answers, strict=True))[1:]
    )
    return Answer("deny" if "deny" in decisions else "ask" if "ask" in decisions else "", *texts)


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
            found = {"start": self.start, "compact": self.compact, "stop": self.stop}[self.event.moment]()
        return found._replace(notice="\n".join(self.notices))

    def start(self) -> Answer:
        with self.keeping_records():
            self.conversation.start()
        return Answer(context=agent.digest(self.conversation.repository.policy))

    def compact(self) -> Answer:
        """These hosts take no context now, so the digest goes with the next tool's result."""
        self.journal.add([Entry("compacted", [])])
        return Answer()

    def identity(self, call: ToolCall) -> str:
        return digest(ascii(call.line.text if call.line else [effect[:2] for effect in call.effects]).encode())

    def before(self, call: ToolCall) -> Answer:
        report = self.conversation.before(call)
        found = items.items(report)
        modes = [ruling.judgement for ruling in report.rulings if ruling.judgement]
        decision = "deny" if report.verdict == "forbidden" else "ask" if report.asks else ""
        advice = agent.advice(found)
        with self.keeping_records():
            self.conversation.record(report, decision or "none")
        with self.keeping_records():
            if call.line and any("opaque" in each.flags for each in call.line.calls):
                self.conversation.start()  # in case the host sent no start event
            told = " ".join(each.line for each in modes if each.mode == "M2")
            asked = " ".join(_key(item) for item in found if item.level in items.FAILING)
            plan = [advice * (not self.advises_before), told, asked, *self.conversation.new_paths(call)]
            if decision != "deny" and (any(plan) or any("replaces" in each.flags for each in call.all_effects())):
                self.journal.add([Entry("planned", [self.identity(call), *plan])])
        return Answer(decision, agent.objection(report, found) if decision else "", advice * self.advises_before)

    def after(self, call: ToolCall) -> Answer:
        """The call ran, so a person said yes to whatever was asked about it."""
        identity = self.identity(call)
        own = [
            entry for entry in self.journal.entries if entry.did in ("planned", "done") and entry.words[0] == identity
        ]
        plan = own[-1].words if own and own[-1].did == "planned" else None
        _, advice, told, asked, *new = plan or ["", "", "", ""]
        self.conversation.after(call, succeeded(self.event), new if plan else None)
        notes = [Entry("done", [identity])] * bool(plan) + [Entry("report", [told])] * bool(told)
        notes += [Entry("raised", asked.split())] * bool(asked)
        if len(self.journal.of("compacted")) > len(self.journal.of("reminded")):
            notes += [Entry("reminded", [])] * (len(self.journal.of("compacted")) - len(self.journal.of("reminded")))
            advice = f"{agent.digest(self.conversation.repository.policy)}\n{advice}".strip()
        self.journal.add(notes)
        return Answer(context=advice)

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
        with self.keeping_records():
            self.conversation.record(report, "block" if blocks else "none") if report else None
        return Answer("deny", reason) if blocks else Answer()
