"""What clingo asks while it grounds. A costly fact is looked up only for the keys that a rule reaches."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Literal, Protocol

from repolaw.solve import terms
from repolaw.solve.evidence import Evidence, RawMatch
from repolaw.solve.terms import Term

if TYPE_CHECKING:
    import clingo

# What the engine takes a match for.
MatchSort = Literal["finding", "gap", "neither"]

_ASKING_RULE = r"(?m)^(\w+\(.*), @ask\((\w+|\(\d+, \d+\)), (.*)\)\) :- (.*)\.$"


class ExcuseFinder(Protocol):
    def look_up(self, match: RawMatch, sort: MatchSort) -> list[Term]:
        """What is on record about a match, as `engine/excuses.lp` reads it."""


class Questions:
    def __init__(self, evidence: Evidence, excuses: ExcuseFinder | None = None) -> None:
        self.evidence = evidence
        self.excuses = excuses
        self._rule_ids = list(evidence.program.compiled)
        self._replies: dict[str, list[Term]] = {}
        self._spelt: dict[clingo.Symbol, str] = {}
        self._symbols: dict[str, clingo.Symbol] = {}

    def ask(self, which: clingo.Symbol, key: clingo.Symbol) -> list[clingo.Symbol]:
        """What `@ask` calls. clingo does not cache it, and a reply must never change."""
        import clingo

        if which not in self._spelt:
            self._spelt[which] = str(which)
        question = f"{self._spelt[which]},{key}"
        if question not in self._replies:
            self._replies[question] = self._reply(*terms.decode(question))
        for reply in self._replies[question]:
            if reply not in self._symbols:
                self._symbols[reply] = clingo.parse_term(reply)
        return [self._symbols[reply] for reply in self._replies[question]]

    def _reply(self, which: Any, key: list[Any]) -> list[Term]:
        evidence = self.evidence
        if which == "excuses":
            assert self.excuses is not None
            id, action, match, sort = key
            return self.excuses.look_up(RawMatch.read(id, action, match), sort)
        if which == "sight":
            id, context = key
            if evidence.reads_something(evidence.rules[id], evidence.table.contexts[context]):
                return [terms.symbol("something")]
            return []
        rule_number, query_number = which
        id = self._rule_ids[rule_number]
        return evidence.replies(evidence.rules[id], evidence.program.compiled[id].queries[query_number], key)

    def standalone(self, text: str) -> str:
        """The same program for plain clingo, with each question that was asked replaced by its replies."""
        lines = []
        for question, replies in sorted(self._replies.items()):
            lines += [terms.fact("reply", Term(question), reply) for reply in replies]
        return re.sub(_ASKING_RULE, r"\1, Reply) :- \4, reply(\2, \3, Reply).", text) + "\n".join(lines) + "\n"
