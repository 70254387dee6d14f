% Consequences and modes are told of a whole action, whichever of its parts they come from.

within(Top, Top) :- judged(Top, 0, Kind).
within(Part, Top) :- within(Whole, Top), part(Part, Whole).
