"""Whether a rule's quotation still stands in its file."""

import json

import pytest


def suspended(repo, quote, document):
    repo.policy(f"- {{id: r, forbid: delete, source: {{file: A.md, quote: {json.dumps(quote)}}}}}")
    return bool(repo.write({"A.md": document}).load().check().suspended)


@pytest.mark.parametrize(
    "marked",
    [
        "Never call `print` here.",
        "Never call ``print`` here.",
        "Never call :func:`print` here.",
        "**Never** call _print_ here.",
        "***Never call\nprint*** here.",
        "**Never call _print_ here.**",
        "Never call [print](https://example.com/print) here.",
        "Never call [`print`][1] here.",
        "Never call <code>print</code> here\\.",
    ],
)
def test_markup_on_either_side_keeps_a_quotation(repo, marked):
    assert not suspended(repo, "Never call print here.", marked)
    assert not suspended(repo, marked, "Never call print here.")


@pytest.mark.parametrize(
    ("quote", "document"),
    [
        ("Never call print here.", "~~Never~~ call print here."),
        ("Never call print here.", "**Always** call `print` here."),
        ("Never edit *.py or *.js files.", "Never edit .py or .js files."),
        ("Use snake_case_names.", "Use snakecasenames."),
        ("``", "Anything."),
    ],
)
def test_other_words_break_it(repo, quote, document):
    assert suspended(repo, quote, document)


def test_the_line_is_that_of_the_marked_sentence(repo):
    repo.policy("- {id: r, forbid: keep, source: {file: A.md, quote: Never call print.}}")
    repo.write({"A.md": "```\ncode\n```\n\n*Never* call `print`."})
    assert repo.json("rules", "verify")["verified"] == {"r": 5}
