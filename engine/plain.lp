% What `rules compile` shows: the verdict on each action at the top, by name.

verdict(Kind, Target, Verdict) :- action(Action, 0, Kind, Target, File, Context), verdict(Action, Verdict).
verdict(Kind, Target, Verdict) :-
    action(Action, 0, Kind, Target, File, Context), not noticed(Action), verdict(plain(Kind), Verdict).

#show overall/1.
#show verdict/3.
