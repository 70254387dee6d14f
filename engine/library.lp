% The decision library: which entry answers a lookup. The lookup is action 1.

#defined entry/3.      % entry(Rule, Domain, DeclaredDate)
#defined serves/3.     % serves(Rule, type or agent, Name)
#defined asked/2.      % asked(type, agent, domain or audience, Name)
#defined any_domain/0. % the entries of every domain are wanted
#defined triggered/2.  % triggered(Rule, Trigger)
#defined condition/2.  % condition(Rule, Prose)
#defined answered/2.   % answered(Prose, yes or no)
#defined checks_clearance/1.
#defined audience/3.   % audience(Rule, allowed or restricted, Tier)

% An entry matches when its type, agent and domain fit, a trigger is found, and no condition is false.
may_bear(Rule) :- bears(Rule, 1).
may_bear(Rule) :- undecided(Rule, 1).
misfit(Rule) :- serves(Rule, What, Name), asked(What, Other), Name != Other.
misfit(Rule) :- entry(Rule, Domain, Date), Domain != "all", not asked(domain, Domain), not any_domain.
misfit(Rule) :- condition(Rule, Prose), answered(Prose, no).
matching(Rule) :- may_bear(Rule), triggered(Rule, _), not misfit(Rule).
candidate(Rule) :- matching(Rule), not on_trial(Rule).

% A condition in prose is never guessed.
unanswered(Rule, Prose) :- candidate(Rule), condition(Rule, Prose), not answered(Prose, yes).
unsure(Rule) :- unanswered(Rule, Prose).
unsure(Rule) :- candidate(Rule), undecided(Rule, 1).
sure(Rule) :- candidate(Rule), not unsure(Rule).

% A named domain beats `all`; then more matched triggers; then the later date.
named(Rule, 0) :- entry(Rule, "all", Date).
named(Rule, 1) :- entry(Rule, Domain, Date), Domain != "all".
standing(Rule, (Named, Triggers, Date)) :-
    candidate(Rule), named(Rule, Named), entry(Rule, Domain, Date), Triggers = #count { Trigger : triggered(Rule, Trigger) }.
outranks(Winner, Loser) :- sure(Winner), standing(Winner, High), standing(Loser, Low), High > Low.
contender(Rule) :- candidate(Rule), not outranks(_, Rule).

% An entry wins if it is the only contender, and sure.
rivalled(Rule) :- contender(Rule), contender(Other), Rule != Other.
wins(Rule) :- contender(Rule), sure(Rule), not rivalled(Rule).
open_question(Prose) :- contender(Rule), unanswered(Rule, Prose).

% Where clearance is checked, the audience must be named, allowed and not restricted.
refused(Rule) :- wins(Rule), checks_clearance(Rule), asked(audience, Tier), not audience(Rule, allowed, Tier).
refused(Rule) :- wins(Rule), checks_clearance(Rule), asked(audience, Tier), audience(Rule, restricted, Tier).
needs_audience(Rule) :- contender(Rule), checks_clearance(Rule), not asked(audience, _).
answer(Rule) :- wins(Rule), not refused(Rule), not needs_audience(Rule).

waiting :- open_question(Prose).
waiting :- wins(Rule), needs_audience(Rule).
doubtful :- contender(Rule), unsure(Rule).
no_answer("rule-gap") :- not candidate(_).
no_answer("refused") :- refused(Rule).
no_answer("question") :- waiting.
no_answer("missing-fact") :- doubtful, not waiting.
no_answer("conflict") :- rivalled(Rule), not doubtful.

fate(Rule, applied) :- answer(Rule).
fate(Rule, overruled) :- outranks(Winner, Rule).
fate(Rule, undecided) :- contender(Rule), unsure(Rule).
fate(Rule, blocked) :- contender(Rule), sure(Rule), not answer(Rule).
fate(Rule, on_trial) :- matching(Rule), on_trial(Rule).
fate(Rule, excused) :- excused(Rule, 1), triggered(Rule, _), not misfit(Rule).

#show answer/1.
#show no_answer/1.
#show fate/2.
#show outranks/2.
#show standing/2.
#show open_question/1.
#show needs_audience/1.
