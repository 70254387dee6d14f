% For `rules lint`: the made-up actions on which no condition of a rule is false.

% A made-up action says by a flag which instructions cover it.
instructed(Action, Word) :- flag(Action, Word), Word = ("allow"; "never").

may(Rule, Action) :- holds(Rule, Action, Where, Values, Doubt).
may(Rule, Action) :- everywhere(Rule, Kind), action(Action, Whole, Kind, Target, File, Context).

#show may/2.
