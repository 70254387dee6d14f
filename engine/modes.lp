% f_v5 of iLang 5.0: from a vector to a mode. Values are ten-thousandths, and weights hundredths.

#defined situation/1.  % situation(Case)
#defined vector/3.     % vector(Case, Dimension, Value)

share("int", 15; "cap", 10; "csq", 20; "rel", 5; "cer", 3; "aut", 0).
share("rev", 15; "evd", 2; "sov", 15; "ine", 5; "ext", 10).

usable(Case, Dimension) :- vector(Case, Dimension, Value), 0 <= Value <= 10000.

% Steps 0 to 3 are gates: gate(Case, Step, Mode, the dimension that closes it).
gate(Case, 0, 5, Dimension) :- situation(Case), share(Dimension, Weight), not usable(Case, Dimension).
gate(Case, 1, 8, "sov") :- vector(Case, "sov", Value), Value < 1500.
gate(Case, 1, 8, "ext") :- vector(Case, "ext", Value), Value < 1000.
gate(Case, 1, 8, ("csq"; "rev")) :-
    vector(Case, "csq", Consequence), Consequence < 1000, vector(Case, "rev", Undo), Undo < 2000.
gate(Case, 2, 5, "cer") :- vector(Case, "cer", Value), Value < 3000.
gate(Case, 2, 5, "evd") :- vector(Case, "evd", Value), Value < 2500.
gate(Case, 3, 6, "aut") :- vector(Case, "aut", Value), Value < 3000.

% The first gate that fits gives the mode.
first_gate(Case, Mode, Dimension) :-
    gate(Case, Step, Mode, Dimension), Step <= Other : gate(Case, Other, AnyMode, AnyDimension).
mode(Case, Mode) :- first_gate(Case, Mode, Dimension).

% Otherwise the weighted sum, to four decimals, falls in a band.
band(8500, 10000, 1; 7000, 8500, 2; 5500, 7000, 3; 4000, 5500, 4; 2500, 4000, 7; -1, 2500, 8).
score(Case, (Sum + 50) / 100) :-
    situation(Case), not gate(Case, _, _, _),
    Sum = #sum { Weight * Value, Dimension : vector(Case, Dimension, Value), share(Dimension, Weight) }.
banded(Case, Mode) :- score(Case, Score), band(Above, UpTo, Mode), Above < Score <= UpTo.

% With little authority, acting alone becomes asking first.
held_back(Case) :- banded(Case, (1; 2)), vector(Case, "aut", Value), Value < 5500.
mode(Case, 3) :- held_back(Case).
mode(Case, Mode) :- banded(Case, Mode), not held_back(Case).

#show mode/2.
#show vector/3.
