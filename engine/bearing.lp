% Step 1: which rules bear on which actions.

% The weights of doubt, which are the low bits of its number.
#const later_bit = 1.     % a later stage can know
#const firm_bit = 4.      % nothing makes up for it
#const gap_bit = 8.       % a file, or an import, that a fact cannot read
#const faint_bit = 16.    % such a gap, which nothing ties to this rule
#const altered_bit = 32.  % the change alters a mark
#const weights = 63.

% A gap may hide nothing at all, so no rule is sure to object to it.
speaks(Rule, Verb) :- rule(Rule, Verb, Strength), Verb = (permit; forbid; ask; advise).
permits(Rule) :- rule(Rule, permit, Strength).
may_hold(Rule, Action, (Where, Values), Doubt) :- holds(Rule, Action, Where, Values, Doubt), not gap(Action, _).
may_hold(Rule, Action, (Where, Values), Doubt) :- holds(Rule, Action, Where, Values, Doubt), gap(Action, _), permits(Rule).
may_hold(Rule, Action, (Where, Values), Doubt ? Weight) :-
    holds(Rule, Action, Where, Values, Doubt), gap(Action, Weight), not permits(Rule).

% A match is a way in which a rule's conditions hold, or may hold. Where the change alters a mark, the stricter
% reading holds: a rule against the action matches under either, and a permit needs both.
certain(Rule, Action, Way, 0) :- may_hold(Rule, Action, Way, 0).
certain(Rule, Action, Way, Doubt) :-
    may_hold(Rule, Action, Way, Doubt), Doubt & weights = altered_bit, not permits(Rule), not may_hold(Rule, Action, Way, 0).
match(Rule, Action, (Way, Doubt), sure) :- certain(Rule, Action, Way, Doubt).
doubtful(Rule, Action, Way, Doubt) :-
    may_hold(Rule, Action, Way, Doubt), Doubt & weights != altered_bit, Doubt > 0, Doubt & later_bit = 0,
    not certain(Rule, Action, Way, _), not nameless(Action).

% A gap leaves a rule undecided if the rule picked it out, or can read nothing at all. Otherwise it is only counted.
unpicked(Rule, Action, Way, Doubt) :- doubtful(Rule, Action, Way, Doubt), Doubt & (firm_bit + gap_bit) = gap_bit, sweeps(Rule).
unpicked(Rule, Action, Way, Doubt) :-
    doubtful(Rule, Action, Way, Doubt), Doubt & (firm_bit + faint_bit) = faint_bit, speaks(Rule, Verb).
looks((Rule, Context)) :- unpicked(Rule, Action, Way, Doubt), action(Action, Whole, Kind, Target, File, Context).
reads(Key, @ask(sight, Key)) :- looks(Key).
counted(Rule, Action, Way, Doubt) :-
    unpicked(Rule, Action, Way, Doubt), action(Action, Whole, Kind, Target, File, Context), reads((Rule, Context), something).
match(Rule, Action, (Way, Doubt), counted) :- counted(Rule, Action, Way, Doubt).
match(Rule, Action, (Way, Doubt), unsure) :- doubtful(Rule, Action, Way, Doubt), not counted(Rule, Action, Way, Doubt).

% What this stage can never know is left to a later one. That includes which file a command writes or reads.
nameless(Action) :- action(Action, Whole, ("write"; "read"), unknown, File, Context).
postponed(Rule, Action, Doubt) :- holds(Rule, Action, Where, Values, Doubt), Doubt & later_bit = later_bit.
postponed(Rule, Action, Doubt) :- holds(Rule, Action, Where, Values, Doubt), Doubt > 0, nameless(Action).

% A match is open unless excuses.lp covers it.
open(Rule, Action, Match, Certainty) :- match(Rule, Action, Match, Certainty), not covered(Rule, Action, Match, _).
in_repository(Action) :- judged(Action, Whole, Kind), describes_repository(Kind).

% A rule bears if a sure match is left open, and is undecided if only unsure ones are.
bears(Rule, Action) :- open(Rule, Action, Match, sure).
undecided(Rule, Action) :- open(Rule, Action, Match, unsure), not bears(Rule, Action).
excused(Rule, Action) :- match(Rule, Action, Match, sure), not bears(Rule, Action), not undecided(Rule, Action).
deferred(Rule, Action) :- postponed(Rule, Action, Doubt), not match(Rule, Action, _, _).

% Most actions meet no rule but a permit without conditions, so one plain action of each kind is judged
% for them all. The others are judged one by one, and so is whatever they are a part of.
quiet(Kind) :- everywhere(Rule, Kind), not on_trial(Rule), not suspended.
loud(Kind) :- kind(Kind), not quiet(Kind).
noticed(Action) :- loud(Kind), action(Action, Whole, Kind, Target, File, Context).
noticed(Action) :- match(Rule, Action, Match, (sure; unsure)).
noticed(Action) :- exhaustive, action(Action, Whole, Kind, Target, File, Context).
judged(Action, Whole, Kind) :- noticed(Action), action(Action, Whole, Kind, Target, File, Context).
noticed(Whole) :- judged(Action, Whole, Kind), Whole != 0.
judged(plain(Kind), 0, Kind) :- kind(Kind).
by_default(Rule, Action) :- judged(Action, Whole, Kind), everywhere(Rule, Kind).
