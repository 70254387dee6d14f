% The smallest set of changes that could take every objection away. repolaw judges each proposal again,
% and reports back those that failed and those that worked.

#defined may_answer/2.  % may_answer(Change, Objection)
#defined objection/1.
#defined effort/2.      % effort(Change, Rank): of two proposals of one size, the one that bends fewer rules comes first
#defined tried/2.       % tried(Proposal, Change)
#defined worked/1.

{ chosen(Change) } :- may_answer(Change, Objection).
answered(Objection) :- chosen(Change), may_answer(Change, Objection).
:- objection(Objection), not answered(Objection).

% Nothing is proposed twice, and nothing that adds to what already worked.
repeats(Proposal) :- tried(Proposal, _), chosen(Change) : tried(Proposal, Change).
adds_to(Proposal) :- tried(Proposal, _), chosen(Change), not tried(Proposal, Change).
:- repeats(Proposal), not adds_to(Proposal).
:- repeats(Proposal), worked(Proposal).

% Once an effort of one rank has worked, the next proposal does without that rank.
:- worked(Proposal), tried(Proposal, Earlier), effort(Earlier, Rank), Rank > 0, chosen(Change), effort(Change, Rank).

% The fewest changes; then the fewest sorts of change; then the least effort.
#minimize { 1@3, Change : chosen(Change) }.
#minimize { 1@2, Rank : chosen(Change), effort(Change, Rank) }.
#minimize { Rank@1, Change : chosen(Change), effort(Change, Rank) }.
#show chosen/1.
