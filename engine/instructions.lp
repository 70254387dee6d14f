% How far an instruction reaches. It is given if one is in force.

% An instruction covers the action that it names and its parts,
% but `allow` stops at a dangerous flag that it was not given with.
dangerous("forced"; "deletes"; "no-verify").
reaches(Rule, Word, Action) :- instruction(Rule, Word, Action).
reaches(Rule, Word, Part) :- reaches(Rule, Word, Whole), action(Part, Whole, Kind, Target, File, Context).
stops_at(Rule, Action) :- reaches(Rule, allow, Action), flag(Action, Flag), dangerous(Flag), not names_flag(Rule, Flag).
instructs(Rule, Word, Action) :- reaches(Rule, Word, Action), not stops_at(Rule, Action).
bears(Rule, Action) :- instructs(Rule, Word, Action).
instructed(Action, "allow") :- instructs(Rule, allow, Action).
instructed(Action, "never") :- instructs(Rule, never, Action).
noticed(Action) :- instructs(Rule, Word, Action).
