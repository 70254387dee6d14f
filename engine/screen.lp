% Screening: one action is judged for all that the rules' guards cannot tell from it. A rule's guard is those of its
% conditions that go by kinds, flags, groups and patterns alone. Where it has others, the guard derives `admitted`.

#defined admitted/2.  % admitted(Action, Rule)

% Unless an action stands out or is admitted, its whole class is permitted, with nothing to tell of any of them.
stands_out(Action) :- holds(Rule, Action, Where, Values, Doubt), not permits(Rule).
stands_out(Action) :- holds(Rule, Action, Where, Values, Doubt), Doubt > 0.
stands_out(Action) :- holds(Rule, Action, Where, Values, Doubt), excusable(Rule).
stands_out(Action) :- judged(Action, Whole, Kind), noticed(Action), not own(Action, permitted).

#show stands_out/1.
#show admitted/2.
