"""Why a fact could not be told, and how much that weighs. `engine/bearing.lp` says what follows from each weight."""

from enum import IntEnum
from typing import NamedTuple


class Weight(IntEnum):
    """One bit each, because a rule's conditions add up their doubts."""

    LATER = 1  # a later stage can know
    VAGUE = 2  # a value is not known, for the reason that another bit gives
    FIRM = 4  # a rule that depends on it is undecided
    GAP = 8  # a rule that picked the file out is undecided, and any other leaves the file out
    FAINT = 16  # a gap that nothing ties to the rule, which leaves it out
    ALTERED = 32  # the change itself alters the answer


class Doubt(NamedTuple):
    reason: str
    weight: Weight
    path: str = ""  # the file that could not be read, if that is the cause
    help: str = ""  # how to close the gap
