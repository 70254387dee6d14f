% What an action would cost. Fractions are thousandths, and losses hundredths.

#defined consequence/6.  % consequence(Rule, Dimension, Severity, Recoverability, Confidence, NonObviousness)
#defined team_weight/2.  % team_weight(Dimension, Weight)
#defined team_tier/2.    % team_tier(Dimension, Tier)
#defined selection/2.    % selection(HowMany, LeastRelevance)

loss(high, low, 110;   high, medium, 60;   high, high, 15).
loss(medium, low, 74;  medium, medium, 40; medium, high, 11).
loss(low, low, 47;     low, medium, 25;    low, high, 8).

built_in("data_work", "1", 1000; "availability", "1", 900; "credentials", "1", 900; "environment", "1", 800).
built_in("authority_delegation", "1", 700; "accounts", "1", 700; "economic", "1", 600).
built_in("task_goal", "1", 500; "schedule", "1", 500).
built_in("privacy", "1-2", 500).
built_in("finance_market", "2", 1000; "finance_money", "2", 900; "business_ops", "2", 600; "relationships", "2", 600).
built_in("compliance", "2", 600; "intellectual_property", "2", 600; "legal", "2", 500; "employment", "2", 500).
built_in("reputation", "2", 400).
built_in("ethical", "2-3", 400).
built_in("autonomy", "3", 0).

% The tier belongs to the dimension, and no rule or setting changes a built-in one.
dimension(Dimension) :- consequence(Rule, Dimension, Severity, Recoverability, Confidence, NonObviousness).
tier(Dimension, Tier) :- built_in(Dimension, Tier, Weight).
tier(Dimension, Tier) :- team_tier(Dimension, Tier), not built_in(Dimension, _, _).
tier(Dimension, "2") :- dimension(Dimension), not team_tier(Dimension, _), not built_in(Dimension, _, _).
weight(Dimension, Weight) :- team_weight(Dimension, Weight).
weight(Dimension, Weight) :- built_in(Dimension, Tier, Weight), not team_weight(Dimension, _).
weight(Dimension, 500) :- dimension(Dimension), not team_weight(Dimension, _), not built_in(Dimension, _, _).

% A tier caps how sure a rule may claim to be. A value judgment is flagged, and never scored.
cap("1", 1000; "1-2", 600; "2", 500; "2-3", 400; "3", 1000).
value_judgment("2-3"; "3").
capped(Rule, Tier, Sure) :-
    consequence(Rule, Dimension, Severity, Recoverability, Confidence, NonObviousness),
    tier(Dimension, Tier), cap(Tier, Cap), Sure = #min { Least : Least = (Cap; Confidence) }.
relevance(Rule, Weight * Loss * Sure / 1000 * NonObviousness / 10000) :-  % in ten-thousandths
    consequence(Rule, Dimension, Severity, Recoverability, Confidence, NonObviousness),
    weight(Dimension, Weight), loss(Severity, Recoverability, Loss), capped(Rule, Tier, Sure), not value_judgment(Tier).

% A rule fires only if it is decided. It is told once for a whole action, of the first part that it fires on.
fires(Top, Rule, Action) :- bears(Rule, Action), rule(Rule, warn, Strength), not on_trial(Rule), within(Action, Top).
first(Top, Rule, First) :- fires(Top, Rule, _), First = #min { Action : fires(Top, Rule, Action) }.

% Too many warnings get ignored, so only the most relevant few are shown.
worth_showing(Top, Rule, Relevance) :-
    first(Top, Rule, Action), relevance(Rule, Relevance), selection(HowMany, Least), Relevance >= Least.
warning(Top, Action, Rule, Tier, Sure, Relevance) :-
    worth_showing(Top, Rule, Relevance), first(Top, Rule, Action), capped(Rule, Tier, Sure), selection(HowMany, Least),
    #count { Other : worth_showing(Top, Other, Higher), (-Higher, Other) < (-Relevance, Rule) } < HowMany.
warning(Top, Action, Rule, Tier, Sure, unknown) :- first(Top, Rule, Action), capped(Rule, Tier, Sure), value_judgment(Tier).

#show warning/6.
