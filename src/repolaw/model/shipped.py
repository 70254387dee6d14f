"""Where `engine/`, `facts/` and `rules/` are: inside an installed wheel, or at the top of a checkout."""

import os

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_CHECKOUT = os.path.dirname(os.path.dirname(PACKAGE))
HOME = _CHECKOUT if os.path.isfile(os.path.join(_CHECKOUT, "engine", "verdicts.lp")) else os.path.join(PACKAGE, "data")


def names(folder: str) -> list[str]:
    return sorted(os.listdir(os.path.join(HOME, folder)))


def read(path: str) -> str:
    with open(os.path.join(HOME, path), encoding="utf-8") as file:
        return file.read()
