"""The command of a draft."""

from repolaw.analysis.choosing import Values
from repolaw.analysis.formulas import Holds, Patterns, Term
from repolaw.model import patterns


class DraftCommand:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.words: list[str] = []

    def bring_about(self, wish: Holds) -> None:
        last = wish.arguments[-1]
        if wish.fact == "command.matches":
            self.words = self.words or self.values.match_for(wish).split()
        elif wish.fact in ("command.is", "command.fits"):
            self.words = self._words_for(last) + self.words
        elif wish.fact in ("command.has", "command.has_flags"):
            self.words += self._words_for(last)

    def _words_for(self, term: Term) -> list[str]:
        """From a list of commands, one that is in none of the lists that are not to match."""
        if not isinstance(term, Patterns):
            return self.values.text(term).split()
        choices = list(map(self._spelt_out, patterns.positive_choices(term.listed)))
        return next(filter(self._is_wanted, choices), choices[0])

    def _spelt_out(self, command: str) -> list[str]:
        return [self.values.text(Patterns((word,))) for word in command.split()]

    def _is_wanted(self, words: list[str]) -> bool:
        for wish in self.values.wishes.false:
            match wish:
                case Holds(fact, (*_, Patterns(listed))) if fact.startswith("command."):
                    if patterns.matches_command(listed, words):
                        return False
        return True
