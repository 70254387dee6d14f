% Perception rules describe a situation as eleven numbers, in ten-thousandths. They can only lower one.

#defined lowers/3.  % lowers(Rule, Dimension, Value)
#defined caller/2.  % caller(Dimension, Value), from --vector

start("int", 9000; "cap", 9000; "csq", 9000; "rel", 6000; "cer", 9000; "aut", 8000).
start("rev", 9500; "evd", 8000; "sov", 9500; "ine", 7000; "ext", 9000).

% A rule that is undecided lowers too.
active(Rule, Action) :- bears(Rule, Action).
active(Rule, Action) :- undecided(Rule, Action).
lowered(Top, Rule, Action) :- active(Rule, Action), rule(Rule, lower, Strength), not on_trial(Rule), within(Action, Top).

% The vector is the minimum over an action and all its parts.
situation(Top) :- action(Top, 0, Kind, Target, File, Context).
at_most(Top, Dimension, Value) :- situation(Top), start(Dimension, Value).
at_most(Top, Dimension, Value) :- situation(Top), caller(Dimension, Value).
at_most(Top, Dimension, Value) :- lowered(Top, Rule, Action), lowers(Rule, Dimension, Value).
vector(Top, Dimension, Least) :-
    situation(Top), start(Dimension, Start), Least = #min { Value : at_most(Top, Dimension, Value) }.

% The mode rests on the dimensions of its gate; else on authority, if that alone would ask; else on them all.
little_authority(Top) :- mode(Top, 3), vector(Top, "aut", Value), Value < 5500.
telling(Top, Dimension) :- first_gate(Top, Mode, Dimension).
telling(Top, "aut") :- little_authority(Top).
telling(Top, Dimension) :- score(Top, Score), start(Dimension, Start), not little_authority(Top).

% A rule may speak for the mode only if it set one of those.
accounts_for(Top, Rule, Value) :-
    lowered(Top, Rule, Action), lowers(Rule, Dimension, Value), vector(Top, Dimension, Value), telling(Top, Dimension).
assumed(Top, Rule) :- lowered(Top, Rule, _), not bears(Rule, Action) : lowered(Top, Rule, Action).

#show lowered/3.
#show accounts_for/3.
#show assumed/2.
