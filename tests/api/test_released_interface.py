"""What release 0.1.0 offered to programs and to scripts. Later releases add to these tables, and take nothing out."""

import inspect
from importlib import import_module

import pytest
import typer.main

import repolaw
from repolaw.api.repository import Repository
from repolaw.cli.app import app
from repolaw.model import rulings

NAMES = {
    "repolaw": "load register_channel RepolawError PolicyError __version__",
    "repolaw.api.repository": "Repository",
    "repolaw.model.rulings": "VERDICTS EXIT_CODES Action Finding Source Match Bearing Consequence Judgement Ruling"
    " Note Coverage Proof Report LibraryEntry Consultation",
}
SIGNATURES = {
    repolaw.load: "root='.', *, cache=True",
    repolaw.register_channel: "name, channel",
    Repository: "root, cache, policy_files=None",
    Repository.open: "start='.', *, cache=True",
    Repository.check: "self, paths=(), *, action='keep', all=False, staged=False, message=None, push=None,"
    " remote='origin', base=None, pr=None, actor=None, facts=(), folder=''",
    Repository.why: "self, kind, target='', *, file='', content=None, message=None, pr=None, flags=(), actor=None,"
    " facts=(), tree=False, rule=None, vector=None, lang=None, folder=''",
    Repository.find_rules: "self, text='', *, type=None, domain=None, agent=None",
    Repository.consult: "self, text, *, type=None, domain=None, agent=None, audience=None, yes=(), no=(),"
    " deliver=False, facts=()",
    Repository.compiled: "self, action='keep'",
    Repository.under: "self, policy_files",
    Repository.whole: "self",
    rulings.Report.exit_code: "self, fail_on='undetermined'",
}
FIELDS = {
    "Action": "kind target flags file line parts scene",
    "Finding": "rule path target text",
    "Source": "file quote url line",
    "Match": "message path line finding chain values",
    "Bearing": "rule verb strength outcome by matches remedy source reason",
    "Consequence": "rule target dimension tier confidence relevance life technical options caveat",
    "Judgement": "mode vector lowered_by line about",
    "Ruling": "action verdict own cause circle parts consequences flagged judgement help",
    "Note": "reason path line rule target",
    "Coverage": "files consulted undecided deferred unread unresolved unused",
    "Proof": "text because",
    "Report": "verdict counts rulings coverage rules suspended gate weighed proof ways_out",
    "LibraryEntry": "rule_id name type domain agent triggers conditions action confidence_framework"
    " disclosure_policy rationale declared_by status",
    "Consultation": "applied action cause questions circle entry delivered",
}
METHODS = {
    "Action": "path walk",
    "Bearing": "objects",
    "Ruling": "trails walk",
    "Report": "bearings asks exit_code",
    "Consultation": "exit_code",
}
# Each command's number of arguments, and its options.
COMMANDS = {
    "": (0, "-C --version"),
    "check": (
        1,
        "--staged --message --push --base --pr --action --all --fail-on --no-cache --quiet --as --fact --format",
    ),
    "why": (2, "--content --message --pr --flag --as --fact --tree --rule --vector --lang --format"),
    "facts": (1, "--format"),
    "init": (0, ""),
    "baseline": (0, "--add --format"),
    "graph": (1, "--format"),
    "install": (1, "--remove"),
    "hook": (1, ""),
    "log": (0, "--gaps --limit --format"),
    "judge": (2, "--vector --explain --content --flag --as --fact --lang --format"),
    "consult": (1, "--type --domain --agent --audience --yes --no --deliver --fact --format"),
    "rules list": (0, "--format"),
    "rules verify": (0, "--format"),
    "rules compile": (0, "--action"),
    "rules test": (1, "--packs --format"),
    "rules reach": (0, "--format"),
    "rules lint": (0, "--format"),
    "rules replay": (1, "--against --format"),
    "rules schema": (0, ""),
    "instruct allow": (2, "--flag --for --reason --format"),
    "instruct never": (2, "--flag --for --reason --format"),
    "instruct list": (0, "--format"),
    "instruct revoke": (1, "--all"),
}


def spelt(parameters):
    return [f"{each.name}={each.default!r}".removesuffix(f"={each.empty!r}") for each in parameters]


@pytest.mark.parametrize("module", NAMES)
def test_each_name_is_at_its_import_path(module):
    assert set(NAMES[module].split()) <= set(vars(import_module(module)))


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__qualname__)
def test_each_function_takes_its_arguments(function):
    positional, _, keywords = SIGNATURES[function].partition(", *, ")
    parameters = inspect.signature(function).parameters.values()
    in_order = spelt(each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD)
    assert in_order[: positional.count(", ") + 1] == positional.split(", ")
    assert set(filter(None, keywords.split(", "))) <= set(spelt(parameters))


@pytest.mark.parametrize("name", FIELDS)
def test_each_result_keeps_its_fields_in_their_places(name):
    released = tuple(FIELDS[name].split())
    assert getattr(rulings, name)._fields[: len(released)] == released


@pytest.mark.parametrize("name", METHODS)
def test_each_result_keeps_its_methods(name):
    assert set(METHODS[name].split()) <= set(dir(getattr(rulings, name)))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_keeps_its_arguments_and_flags(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    arguments, flags = COMMANDS[name]
    spellings = [spelling for parameter in command.params for spelling in parameter.opts]
    assert len([each for each in spellings if not each.startswith("-")]) >= arguments
    assert set(flags.split()) <= set(spellings)


def test_the_exit_codes():
    assert rulings.EXIT_CODES == {"permitted": 0, "forbidden": 1, "undetermined": 3, "unknown": 4}


def test_a_repository_keeps_its_attributes(example):
    repository = repolaw.load(example.root / "internal")
    assert type(repository) is Repository
    assert repository.root == str(example.root)
    assert repository.prefix == ""
    assert repository.program.policy is repository.policy
    assert "layers-point-down" in [rule.id for rule in repository.policy.rules]
    assert ".repolaw/project.yaml" in repository.policy_files
    assert Repository(repository.root, repository.cache).check().verdict == "forbidden"
    assert repository.under({".repolaw/project.yaml": b""}).check().verdict == "permitted"


def test_the_words_in_a_result_are_plain_text(example):
    ruling, bearing = next(pair for pair in example.load().check().bearings() if pair[1].objects)
    words = (ruling.verdict, ruling.action.kind, ruling.action.target, bearing.outcome, bearing.matches[0].path)
    assert {type(word) for word in words} == {str}


def test_a_team_keeps_its_own_fact_when_a_release_adds_one_of_that_name(repo):
    rules = """
        - {define: "code.calls(File, Name)", when: ['text.matches(File, "${Name}")']}
        - {id: r, forbid: keep, when: ["data.before(Name)", "code.calls(target, Name)"]}
        """
    repo.policy(rules, "tables: {data.before: [word]}").write({"a.txt": "a word"})
    assert repo.load().check().verdict == "forbidden"
