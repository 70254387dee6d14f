% For `rules lint`: the consequences that are too slight ever to be shown.
never_shown(Rule, Score) :- relevance(Rule, Score), selection(HowMany, Least), Score < Least.
#show never_shown/2.
