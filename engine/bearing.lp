% Step 1: which rules bear on which actions.

% A match is a way in which a rule's conditions hold, or may hold.
match(Rule, Action, (Where, Values), sure) :- holds(Rule, Action, Where, Values, 0).
match(Rule, Action, (Where, Values), unsure) :-
    holds(Rule, Action, Where, Values, Doubt), Doubt > 0, Doubt & 1 = 0,
    not holds(Rule, Action, Where, Values, 0), not nameless(Action).

% What this stage can never know is left to a later one. That includes which file a command writes or reads.
nameless(Action) :- action(Action, Whole, ("write"; "read"), unknown, File, Scene).
later(Rule, Action) :- holds(Rule, Action, Where, Values, Doubt), Doubt & 1 = 1.
later(Rule, Action) :- holds(Rule, Action, Where, Values, Doubt), Doubt > 0, nameless(Action).

% The records that speak of a match are looked up when it turns up, and not before.
question(Action, Match, (Rule, Action, Match, Certainty)) :- excusable(Rule), match(Rule, Action, Match, Certainty).
wanted(Key) :- question(Action, Match, Key).
recorded(Key, @ask(records, Key)) :- wanted(Key).
record(Rule, Action, Match, Record) :- recorded((Rule, Action, Match, Certainty), Record).

% An exception covers the matches that it names. An owner's approval covers a question.
offered(Rule, Action, Match, exception(Number)) :- record(Rule, Action, Match, exception(Number)).
offered(Rule, Action, Match, approval) :- record(Rule, Action, Match, approval), rule(Rule, ask, Strength).

% The baseline and inheritance cover a finding as often as it was there before, oldest lines first.
instance(Excuse, Finding, Times, Rule, Action, Match) :- record(Rule, Action, Match, before(Excuse, Finding, Times)).
offered(Rule, Action, Match, Excuse) :-
    instance(Excuse, Finding, Times, Rule, Action, Match),
    #count { Other, OtherMatch : instance(Excuse, Finding, Times, Rule, Other, OtherMatch),
                                 (OtherMatch, Other) < (Match, Action) } < Times.

% A strict rule is excused by inheritance only, and a permit never.
covered(Rule, Action, Match, Excuse) :-
    offered(Rule, Action, Match, Excuse), rule(Rule, Verb, defeasible), Verb != permit.
covered(Rule, Action, Match, inherited) :- offered(Rule, Action, Match, inherited), rule(Rule, Verb, strict).
open(Rule, Action, Match, Certainty) :- match(Rule, Action, Match, Certainty), not covered(Rule, Action, Match, _).

% A rule bears if a sure match is left open, and is undecided if only unsure ones are.
bears(Rule, Action) :- open(Rule, Action, Match, sure).
undecided(Rule, Action) :- open(Rule, Action, Match, unsure), not bears(Rule, Action).
excused(Rule, Action) :- match(Rule, Action, Match, sure), not open(Rule, Action, _, _).
deferred(Rule, Action) :- later(Rule, Action), not match(Rule, Action, _, _).

% An instruction covers the action that it names and its parts,
% but `allow` stops at a dangerous flag that it was not given with.
dangerous("forced"; "deletes"; "no-verify").
reaches(Rule, Word, Action) :- instruction(Rule, Word, Action).
reaches(Rule, Word, Part) :- reaches(Rule, Word, Whole), action(Part, Whole, Kind, Target, File, Scene).
stops_at(Rule, Action) :- reaches(Rule, allow, Action), flag(Action, Flag), dangerous(Flag), not names_flag(Rule, Flag).
instructs(Rule, Word, Action) :- reaches(Rule, Word, Action), not stops_at(Rule, Action).
bears(Rule, Action) :- instructs(Rule, Word, Action).
instructed(Action, "allow") :- instructs(Rule, allow, Action).
instructed(Action, "never") :- instructs(Rule, never, Action).

% Most actions meet no rule but a permit without conditions, so one plain action of each kind is judged
% for them all. The others are judged one by one, and so is whatever they are a part of.
quiet(Kind) :- everywhere(Rule, Kind), not on_trial(Rule), not suspended.
loud(Kind) :- kind(Kind), not quiet(Kind).
noticed(Action) :- loud(Kind), action(Action, Whole, Kind, Target, File, Scene).
noticed(Action) :- match(Rule, Action, Match, Certainty).
noticed(Action) :- instructs(Rule, Word, Action).
judged(Action, Whole, Kind) :- noticed(Action), action(Action, Whole, Kind, Target, File, Scene).
noticed(Whole) :- judged(Action, Whole, Kind), Whole != 0.
judged(plain(Kind), 0, Kind) :- kind(Kind).
by_default(Rule, Action) :- judged(Action, Whole, Kind), everywhere(Rule, Kind).
