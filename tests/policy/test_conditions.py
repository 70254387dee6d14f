import itertools
import random

import pytest
from reading import matches, rule, truth

import repolaw
from repolaw.policy import syntax

PROJECT = """
groups: {layer: {domain: [a/], storage: [b/]}, secret: ["*.env"]}
orders: {layer_above: [storage, domain]}
tables: {member: [[core, ada], [core, lin], [web, lin]], size: [[a, 3], [b, big]], word: [not, type-only, unknown]}
"""
MACROS = """
- {define: either(P), when: secret(P)}
- {define: either(P), when: 'layer(P, domain)'}
- {define: by(Who), when: actor == Who}
- {define: teamed(Who), when: 'member(Team, Who)'}
- {define: large(N), when: N > 2, unless: N > 100}
"""
DOUBT = "actor == ada"  # nobody is named


def asked(repo, conditions, more="", **options):
    repo.policy(rule(conditions, more) + MACROS, PROJECT).write({"a/x.txt": "v=3\nv=12\nname=a.c\n", "b/abc": ""})
    return repo.load().why("keep", "a/x.txt", **options)


HOLD = [
    "always()",
    "layer(target, domain)",
    "layer(target, L)\nlayer_above(_, L)",
    "not secret(target)",
    "not not always()",
    "secret(target) == false\ntrue == either(target)",
    "file.lines(target) >= 3\nfile.lines(target) <= 3\nfile.lines(target) != 4",
    "1 + 2 * 3 - 4 == 3\n(1 + 2) * -3 < 0",
    "N == file.lines(target) + 1\nM == N * N\nM == 16",
    "text.matches(regex='^v=12$', path=target)",
    r"target =~ '\.txt$'",
    "now - 2020-01-01 > 52w\n2020-01-01 + 1d == 2020-1-2\n2 * 12h == 1d",
    "date('2020-01-01') < now\nduration('2d') > 1d",
    "count(W where member(_, W)) == 2\ncount(T, W where member(T, W)) == 3",
    "count(W where member(nobody, W)) == 0",
    "count(T where member(T, _) and count(W where member(T, W)) > 1) == 1",
    "count(W where member(core, W)) > count(W where member(web, W))",
    "N == count(W where member(core, W))\nN == 2",
    "any:\n  secret(target)\n  layer(target, domain)",
    "member(web, W) or size(W, 3)\nW == a",
    "secret(target) and always() or always()",
    "either(target)\nlarge(3)\nnot large(101)\nteamed(ada)\nTeam == other",
    "size(a, '3')\nsize('a', N)\nN == 3",
    "word('not')\nword(type-only)\nword(W)\nW == unknown",
    "path.exists('b/${Name}')\nName == abc",
    "text.matches(target, 'v=(?P<N>[0-9]+)')\nN > 9",
    "'${target}!' == 'a/x.txt!'",
    f"{DOUBT} or always()",
    f"not ({DOUBT} and secret(target))",
    f"count(W where member(_, W) and (W == lin or {DOUBT})) >= 1",
    f"count(W where member(_, W) and {DOUBT}) <= 2",
    "30000 * 30000 == 900000000\n1000000000 > -1000000000",
]
FAIL = [
    "not always()",
    "layer(target, storage)",
    "file.lines(target) > 3",
    "file.lines('b/gone') >= 0",
    "member(X, X)",
    "X == actor\nlayer(target, X)\nX == storage",
    "not member(_, lin)",
    "either('b/abc')",
    "text.matches(target, 'name=(?P<Name>.*)')\n'abc' =~ '${Name}'",
    "Name == '*'\npath.exists('b/${Name}')",
    f"{DOUBT}\nsecret(target)",
    f"not ({DOUBT} or always())",
    f"count(W where member(_, W) and {DOUBT}) > 2",
]
UNDECIDED = [
    DOUBT,
    f"not {DOUBT}",
    "actor != ada",
    "member(core, actor)",
    "not member(core, actor)",
    "by(ada)",
    "not by(ada)",
    f"{DOUBT} or secret(target)",
    f"count(W where member(_, W) and {DOUBT}) == 1",
    f"not count(W where member(_, W) and {DOUBT}) < 2",
    f"N == count(W where member(_, W) and {DOUBT})\nN > 0",
    "count(W where W == actor) > 0",
    "path.exists('b/${Who}')\nWho == actor",
    "size(b, N)\nN > 500",
    "size(b, N)\nnot N > 500",
    "1000000000 + 1000000000 + 1000000000 < 0",
    "100 * 110 * 100 * 100 * 100 < 0",
    "65536 * 65536 == 0",
    "date(path.name(target)) < now",
]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [(each, value) for value, listed in {True: HOLD, False: FAIL, None: UNDECIDED}.items() for each in listed],
)
def test_condition(repo, conditions, expected):
    assert truth(asked(repo, conditions)) is expected


@pytest.mark.parametrize(("actor", "expected"), [("ada", True), ("@Ada", True), ("lin", False)])
def test_a_named_actor_settles_the_doubt(repo, actor, expected):
    assert truth(asked(repo, "by(ada)", actor=actor)) is expected


@pytest.mark.parametrize(("unless", "expected"), [("secret(target)", True), ("always()", False), (DOUBT, None)])
def test_unless_is_none_of(repo, unless, expected):
    assert truth(asked(repo, "always()", f"  unless: [secret(target), {unless}]")) is expected


def test_the_order_of_conditions_does_not_matter(repo):
    lines = ["member(T, W)", "not member(web, W)", "N == count(X where member(T, X))", "N > 1"]
    for order in itertools.permutations(lines):
        report = asked(repo, "\n".join(order), "  message: ${T} ${W} ${N}")
        assert [match.message for match in matches(report)] == ["core ada 2"], order


def test_a_named_group_binds_once_for_each_match(repo):
    report = asked(repo, r"text.matches(target, '^(?P<Key>\w+)=(?P<N>\d+)')", "  message: ${Key} is ${N}")
    assert [(match.message, match.line) for match in matches(report)] == [("v is 3", 1), ("v is 12", 2)]


@pytest.mark.parametrize("text", ['a"). bad :- b("', "tab\té😀\\", "%41", "a\0b", "unknown", "3000000000", "010"])
def test_any_text_crosses_the_solver_unchanged(repo, text):
    repo.policy(rule("text.matches(target, '(?s)<(?P<A>.*)>(?P<B>.*)')\nA != B", "  message: ${A}"))
    repo.write({"x": f"{' ' * 9000}<{text}>{text}c".encode()})
    assert [match.message for match in matches(repo.load().why("keep", "x"))] == [text]


def test_a_file_name_that_is_not_utf_8_is_judged(repo):
    repo.policy(rule("text.matches(target, bad)")).write({"caf\udce9.txt": "bad"})
    assert [match.path for match in matches(repo.load().check(["caf\udce9.txt"]))] == ["caf\udce9.txt"]


def test_the_parser_raises_nothing_but_its_own_error():
    chance, parsed = random.Random(1), 0
    pieces = [
        *"()(),,'\"\\=<>!~+-*:#_ \n\0é٣",
        "a",
        "X",
        "1",
        "7d",
        "2027-06-31",
        "'s'",
        " not ",
        " or ",
        "count(",
        " where ",
        "==",
    ]
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 8))) for _ in range(10_000)]
    for text in [*texts, "(" * 5000, "not " * 5000, "-" * 5000, "a(" * 5000, "1+" * 5000 + "1"]:
        try:
            parsed += bool(syntax.parse(text))
        except syntax.ConditionError as error:
            assert error.message, text
            assert error.help, text
    assert parsed > 100


def random_condition(chance, depth=2):
    def value(depth):
        plain = ["X", "Y", "_", "target", "actor", "now", "3", "2d", "ada", "domain", "'${X}'", "'(?P<Y>a)'"]
        if depth < 0 or chance.random() < 0.7:
            return chance.choice(plain)
        form = chance.choice(["{} + {}", "{} * {}", "length({})", "file.lines({})", "count(X where {c})"])
        return form.format(value(depth - 1), value(depth - 1), c=random_condition(chance, depth - 1))

    if depth > 0 and chance.random() < 0.4:
        form = chance.choice(["not ({})", "({} or {})", "({} and {})"])
        return form.format(random_condition(chance, depth - 1), random_condition(chance, depth - 1))
    forms = [
        "member({}, {})",
        "size({}, {})",
        "layer({}, {})",
        "either({})",
        "by({})",
        "large({})",
        "text.matches({}, {})",
    ]
    return chance.choice([*forms, "{} == {}", "{} != {}", "{} < {}", "{} =~ {}"]).format(value(depth), value(depth))


def test_a_rule_that_loads_can_be_judged_in_either_order(repo):
    chance, judged = random.Random(1), 0
    for _ in range(150):
        lines = [chance.choice(["member(X, Y)", "size(Y, X)", "always()"]), random_condition(chance)]
        try:
            one = truth(asked(repo, "\n".join(lines)))
        except repolaw.PolicyError:
            continue
        assert truth(asked(repo, "\n".join(reversed(lines)))) is one, lines
        judged += 1
    assert judged > 20
