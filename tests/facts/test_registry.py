"""A fact is one declaration and one function."""

import inspect

import pytest

from repolaw.facts import registry
from repolaw.model.errors import RepolawError

SOUND = {"given": {"path": "path"}, "says": "${path} is odd", "reads": "name"}
COLLECTED = [name for name, fact in registry.built_in().items() if fact.reads != "action"]


@pytest.mark.parametrize("name", COLLECTED)
def test_each_collector_takes_what_its_fact_is_given(name):
    fact = registry.built_in()[name]
    arguments = ["context", *(parameter.name for parameter in fact.parameters if parameter.given)]
    if fact.told:
        arguments.append(fact.told)
    assert inspect.signature(registry.collector(fact)).bind(*arguments)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"raeds": "name"}, "did you mean `reads`"),
        ({"reads": "the content"}, "did you mean `content`"),
        ({"reads": "content"}, "it has no `can_read`"),
        ({"reads": "commit"}, "it has no `known`"),
        ({"reads": "machine"}, "it has no `consults`"),
        ({"located": "yes"}, "`yes`"),
        ({"given": {"path": "paht"}}, "did you mean `path`"),
    ],
)
def test_a_faulty_declaration_is_refused_with_its_place(change, said):
    with pytest.raises(RepolawError) as refusal:
        registry.declare("files", "file.odd", SOUND | change)
    assert str(refusal.value).startswith("facts/files.yaml: `file.odd`:")
    assert said in str(refusal.value)


def test_a_fact_without_a_function_says_which_to_write():
    fact = registry.declare("files", "file.odd", SOUND)
    with pytest.raises(RepolawError, match="write `file_odd` in"):
        registry.collector(fact)
