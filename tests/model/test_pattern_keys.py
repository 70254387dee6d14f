"""An index by these keys loses no match."""

import random

from repolaw.model import pattern_keys, patterns

PATTERN_PIECES = ("a", "b", "a.py", "/", "/", "*", "**", "?", "{a,b}", "{x}", "[ab]", ".", "./", "é", "-", "\\*")
NAME_PIECES = ("a", "b", "a.py", "/", "/", ".", "é", "e\u0301", "-", "*")


def test_a_pattern_that_matches_a_name_has_a_key_in_common_with_it():
    chance = random.Random(1)
    matched = 0
    for _ in range(3000):
        prefix = chance.choice(["", "", "pkg:"])
        pattern = prefix + "".join(chance.choices(PATTERN_PIECES, k=chance.randint(1, 4)))
        if patterns.fault(pattern):
            continue
        for _ in range(20):
            name = prefix + "".join(chance.choices(NAME_PIECES, k=chance.randint(1, 4)))
            if patterns.winner([pattern], [name]):
                matched += 1
                assert pattern_keys.of_patterns([pattern]) & pattern_keys.of_names([name]), (pattern, name)
    assert matched > 1000


def test_patterns_for_different_files_have_different_keys():
    assert pattern_keys.of_patterns(["p/a.txt"]).isdisjoint(pattern_keys.of_names(["p/b.txt"]))
    assert pattern_keys.of_patterns(["pkg:p.a"]).isdisjoint(pattern_keys.of_names(["pkg:p.b"]))
