% For `rules lint`: which rule would overrule which, wherever both bear. verdicts.lp judges one action for each pair.
pair((Winner, Loser)) :- rule(Winner, Verb, _), rule(Loser, Other, _), may_overrule(Verb, Other).
judged(Pair, 0, "pair") :- pair(Pair).
bears(Rule, (Winner, Loser)) :- pair((Winner, Loser)), Rule = (Winner; Loser).

beats(Winner, Loser) :- overrules((Winner, Loser), known, Winner, Loser).
#show beats/2.
