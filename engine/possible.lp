% Whether some rules' conditions can be true together while others' are not, in any state of the world.
% Conditions come as formulas. A fact is a free choice, except that a quantity has one value at a time.

#defined all_of/1.    % all_of(Formula), any_of(Formula) or none_of(Formula), with part(Formula, Part)
#defined any_of/1.
#defined none_of/1.
#defined part/2.
#defined free/1.      % free(Formula): a fact that may be either
#defined may_be/2.    % may_be(Quantity, Value): one value for each case that the rules can tell apart
#defined true_at/3.   % true_at(Formula, Quantity, Value)
#defined wanted/1.
#defined unwanted/1.

{ true(Formula) } :- free(Formula).
1 { value(Quantity, Value) : may_be(Quantity, Value) } 1 :- may_be(Quantity, _).
true(Formula) :- true_at(Formula, Quantity, Value), value(Quantity, Value).
true(Formula) :- all_of(Formula), true(Part) : part(Formula, Part).
true(Formula) :- any_of(Formula), part(Formula, Part), true(Part).
true(Formula) :- none_of(Formula), not true(Part) : part(Formula, Part).

:- wanted(Formula), not true(Formula).
:- unwanted(Formula), true(Formula).

% The witness supposes as little as it can.
supposed(Formula) :- free(Formula), true(Formula).
#minimize { 1, Formula : supposed(Formula) }.
#show supposed/1.
#show value/2.
