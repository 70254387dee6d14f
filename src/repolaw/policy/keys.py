"""Every mapping and every closed set of words in a policy's files. The loader and the JSON Schema both read this."""

from collections.abc import Iterable, Mapping
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from repolaw.model import shipped
from repolaw.model.actions import KINDS
from repolaw.model.programs import ScriptLanguage
from repolaw.model.rules import DIMENSIONS, LIBRARY_AGENTS, LIBRARY_TYPES, STATUSES, VERBS
from repolaw.policy import action_types

Word = TypeVar("Word", bound=str, covariant=True)


class Value(NamedTuple):
    """A value that only the code which reads it looks into."""

    json_types: tuple[str, ...] = ()  # with none, any type will do


ANY = Value()
NUMBER = Value(("number", "string"))  # the loader also reads a number in quotes


class Choice(NamedTuple, Generic[Word]):
    name: str  # what messages call it
    words: tuple[Word, ...]
    extensible: bool = False  # a team may declare more words

    def including(self, more: Iterable[str]) -> "Choice[str]":
        return Choice(self.name, (*self.words, *more))


class Shape(NamedTuple):
    name: str  # what messages call it
    keys: Mapping[str, "Spec"] = {}  # with none, the team chooses the keys
    required: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()  # exactly one of these keys is given; the reader says so in its own words
    values: "Spec" = ANY  # what stands under the keys that the team chooses


class ListOf(NamedTuple):
    """A single item may be written without the list."""

    item: "Spec"
    may_be_empty: bool = True


class Either(NamedTuple):
    alternatives: tuple["Spec", ...]


Spec = Value | Choice[str] | Shape | ListOf | Either


def _plain_keys(*names: str) -> dict[str, Spec]:
    return dict.fromkeys(names, ANY)


# What rules of every family have

ExampleVerdict = Literal["permitted", "forbidden", "undetermined"]
ExampleOutcome = Literal[
    "applied", "overruled", "excused", "blocked", "undecided", "advised", "on-trial", "shown", "silent"
]
ExampleMode = Literal["M1", "M2", "M3", "M4", "M5", "M6", "M7", "M8"]

STATUS = Choice("status", STATUSES)
KIND = Choice("kind of action", tuple(KINDS), extensible=True)
KIND_OR_TYPE = Choice("kind of action", (*action_types.TYPES, *KINDS), extensible=True)
VERDICT: Choice[ExampleVerdict] = Choice("verdict", get_args(ExampleVerdict))
OUTCOME: Choice[ExampleOutcome] = Choice("outcome", get_args(ExampleOutcome))
MODE: Choice[ExampleMode] = Choice("mode", get_args(ExampleMode))
INSTRUCTION: Choice[Literal["allow", "never"]] = Choice("instruction", ("allow", "never"))

SOURCE = Shape("`source`", _plain_keys("file", "quote", "url"))
SYNTAX = Shape("`syntax`")
EXAMPLE_FILES = Shape("the files of an example")
EXAMPLE_EXPECTS: dict[str, Choice[str]] = {
    "verdict": VERDICT,
    "outcome": OUTCOME,
    "mode": MODE,
}
EXAMPLE_GIVEN: dict[str, Spec] = {
    **_plain_keys("content", "message", "actor"),
    "instructed": INSTRUCTION,
    **_plain_keys("domain", "audience", "yes"),
}
EXAMPLE = Shape(
    "an example",
    {
        **_plain_keys("name", "action", "flags"),
        "files": EXAMPLE_FILES,
        "before": EXAMPLE_FILES,
        **_plain_keys("facts", "journal", "rule"),
        **EXAMPLE_EXPECTS,
        **EXAMPLE_GIVEN,
    },
    required=("action",),
)
_COMMON_KEYS: dict[str, Spec] = {
    **_plain_keys("when", "unless"),
    "status": STATUS,
    **_plain_keys("declared_by", "declared_date", "last_reviewed", "rationale"),
    "examples": ListOf(EXAMPLE),
    "syntax": SYNTAX,
    "source": ListOf(SOURCE),
}

# Verdict rules and macros

Strength = Literal["strict", "defeasible", "default"]

VERB = Choice("verb", VERBS)
STRENGTH: Choice[Strength] = Choice("strength", get_args(Strength))
IMPORT_FLAG = Choice("flag of an import", ("dynamic", "type-only"))
TRUTH: Choice[Literal["true", "false"]] = Choice("truth value", ("true", "false"))
CHAINS = Shape("`chains`", {"without": ListOf(IMPORT_FLAG), "within": ANY})

VERDICT_RULE = Shape(
    "a rule",
    {
        "id": ANY,
        **{verb: ListOf(KIND, may_be_empty=False) for verb in VERBS},
        "strength": STRENGTH,
        **_plain_keys("target", "overrides", "message", "remedy"),
        "chains": CHAINS,
        "overridable": TRUTH,
        **_COMMON_KEYS,
    },
    required=("id",),
    one_of=VERBS,
)
MACRO = Shape(
    "a macro",
    {**_plain_keys("define", "when", "unless", "rationale"), "syntax": SYNTAX},
    required=("define",),
)

# Templates

ParameterType = Literal["text", "paths", "imports", "commands", "subcommands", "flags", "literal"]

PARAMETER_TYPE: Choice[ParameterType] = Choice("type", get_args(ParameterType))
MEANS = Shape("`means`")
PARAMETER = Shape(
    "a parameter", {"type": PARAMETER_TYPE, **_plain_keys("about", "example", "default", "optional"), "means": MEANS}
)
PARAMETERS = Shape("`parameters`", values=PARAMETER)
_RULE_BODY = {key: spec for key, spec in VERDICT_RULE.keys.items() if key != "id"}
TEMPLATE = Shape(
    "a template",
    {**_plain_keys("template", "about"), "parameters": PARAMETERS, **_RULE_BODY},
    required=("template",),
    one_of=VERBS,
)
WITH = Shape("`with`")
TEMPLATE_USE = Shape(
    "a rule", {**_plain_keys("id", "like"), "with": WITH, "verb": VERB, **_RULE_BODY}, required=("id", "like")
)

# Consequences

Level = Literal["low", "medium", "high"]

SEVERITY: Choice[Level] = Choice("severity", get_args(Level))
RECOVERABILITY: Choice[Level] = Choice("recoverability", get_args(Level))

ACTION = Shape(
    "`action`",
    {"type": ListOf(KIND_OR_TYPE, may_be_empty=False), "target_kind": ANY},
    required=("type",),
)
INTEREST_AT_STAKE = Shape("`interest`", _plain_keys("dimension", "item"), required=("dimension",))
COST = Shape(
    "`consequence`",
    {"type": ANY, "severity": SEVERITY, "recoverability": RECOVERABILITY, "confidence": NUMBER},
    required=("severity", "recoverability", "confidence"),
)
DISCLOSURE = Shape(
    "`disclosure`",
    _plain_keys("life", "technical", "life_zh", "technical_zh", "evidence"),
    required=("life", "technical"),
)
OPTION = Shape("an option", _plain_keys("id", "loss", "loss_zh"), required=("id",))
CONSEQUENCE = Shape(
    "a consequence",
    {
        "id": ANY,
        "action": ACTION,
        "interest": INTEREST_AT_STAKE,
        "consequence": COST,
        "disclosure": DISCLOSURE,
        "non_obviousness": NUMBER,
        "options": ListOf(OPTION),
        **_plain_keys("target", "state_predicates", "evidence"),
        **_COMMON_KEYS,
    },
    required=("id", "action", "interest", "consequence", "disclosure"),
)

# Perception rules

LOWER = Shape("`lower`", dict.fromkeys(DIMENSIONS, NUMBER))
PERCEPTION = Shape(
    "a perception rule",
    {
        "id": ANY,
        "lower": LOWER,
        "action": ListOf(KIND_OR_TYPE, may_be_empty=False),
        **_plain_keys("target", "say", "say_zh"),
        **_COMMON_KEYS,
    },
    required=("id", "lower"),
)

# Library entries

LIBRARY_TYPE = Choice("type", LIBRARY_TYPES)
LIBRARY_AGENT = Choice("agent", LIBRARY_AGENTS)
CLEARANCE_CHECK: Choice[Literal["required", "not_required"]] = Choice("check", ("required", "not_required"))

APPLIES_TO = Shape("`applies_to`", {"agent": LIBRARY_AGENT, "triggers": ANY}, required=("agent", "triggers"))
DISCLOSURE_POLICY = Shape(
    "`disclosure_policy`",
    {
        "audience_clearance_check": CLEARANCE_CHECK,
        **_plain_keys("default_allowed_tiers", "default_restricted_tiers", "attachment_policy"),
    },
)
LIBRARY_ENTRY = Shape(
    "a library entry",
    {
        **_plain_keys("rule_id", "name", "domain", "conditions", "action", "confidence_framework"),
        "type": LIBRARY_TYPE,
        "applies_to": APPLIES_TO,
        "disclosure_policy": DISCLOSURE_POLICY,
        **_COMMON_KEYS,
    },
    required=("rule_id", "type", "domain", "applies_to", "action"),
)

# A rule file

RULE = Either((VERDICT_RULE, TEMPLATE_USE, TEMPLATE, MACRO, CONSEQUENCE, PERCEPTION, LIBRARY_ENTRY))
EXPECTS = Shape("`expects`")
RULE_FILE = Shape("a rule file", {"version": ANY, "expects": EXPECTS, "rules": ListOf(RULE)}, required=("rules",))

# project.yaml

Tier = Literal["1", "1-2", "2", "2-3", "3"]

PACK = Choice("pack", tuple(name.removesuffix(".yaml") for name in shipped.names("rules")))
ONLY: Choice[Literal["gaps"]] = Choice("thing to cover", ("gaps",))
TIER: Choice[Tier] = Choice("tier", get_args(Tier))
LANGUAGE: Choice[Literal["en", "zh"]] = Choice("language", ("en", "zh"))
STAKES: Choice[Literal["throwaway", "product"]] = Choice("stakes", ("throwaway", "product"))

SHARED_PACK = Shape("a shared pack", _plain_keys("name", "git", "rev", "path"), required=("name",))
GROUPS = Shape("`groups`")
ORDERS = Shape("`orders`")
TABLES = Shape("`tables`")
ALIASES = Shape("`aliases`")
EXCEPTION = Shape(
    "an exception",
    {**_plain_keys("rule", "file", "target", "reason", "until"), "only": ONLY},
    required=("rule", "reason"),
)
MANUAL = Shape(
    "a manual directive",
    _plain_keys("file", "quote", "section", "reason"),
    required=("file", "reason"),
    one_of=("quote", "section"),
)
ADJUSTMENT = Shape("an adjustment", {"verb": VERB, "status": STATUS, "overridable": TRUTH, "source": ListOf(SOURCE)})
ADJUST = Shape("`adjust`", values=ADJUSTMENT)
INTEREST = Shape("an interest", {"weight": NUMBER, "tier": TIER})
INTERESTS = Shape("`interests`", values=Either((NUMBER, INTEREST)))
CONSEQUENCE_SELECTION = Shape("`consequences`", {"k": NUMBER, "min_relevance": NUMBER})
PROJECT = Shape(
    "project.yaml",
    {
        "version": ANY,
        "use": ListOf(Either((PACK, SHARED_PACK))),
        "groups": GROUPS,
        "orders": ORDERS,
        "tables": TABLES,
        "aliases": ALIASES,
        "exceptions": ListOf(EXCEPTION),
        "adjust": ADJUST,
        **_plain_keys("actions", "ignore", "roots", "guides", "include", "waivable"),
        "manual": ListOf(MANUAL),
        "interests": INTERESTS,
        "consequences": CONSEQUENCE_SELECTION,
        "language": LANGUAGE,
        "stakes": STAKES,
    },
)

# The keys that a team or a shared pack has too. The others speak for the whole repository.
TEAM_KEYS = ("version", "use", "groups", "orders", "tables", "exceptions", "adjust", "ignore", "waivable", "manual")
PACK_KEYS = (*TEAM_KEYS, "actions", "guides")

PACK_RECORD = Shape(
    "a pack's record", _plain_keys("version", "git", "rev", "path", "commit", "hash"), required=("version", "hash")
)

# baseline.yaml

FINDING = Shape("a finding", {**_plain_keys("path", "target", "text", "gap"), "count": NUMBER})
FINDINGS = Shape("`findings`", values=ListOf(FINDING))
BASELINE = Shape("the baseline", {"version": ANY, "findings": FINDINGS}, required=("version",))

# A file of programs

SCRIPT_LANGUAGE: Choice[ScriptLanguage] = Choice("language", get_args(ScriptLanguage))
PROGRAM = Shape(
    "a program",
    {
        **_plain_keys(
            "command", "then", "with", "matching", "unless", "like", "before", "implied", "aliases", "goals", "one_dash"
        ),
        **_plain_keys("valued", "attached", "paired", "leading", "reads", "writes", "folder", "instead", "dry"),
        **_plain_keys("operands", "does", "flags", "wrapper", "remote", "throwaway", "detaches", "replaces"),
        **_plain_keys("script", "erases", "deletes", "spawns", "installs", "manifest", "everywhere"),
        "language": SCRIPT_LANGUAGE,
    },
    required=("command",),
)
SHIPPED_PROGRAM_KEYS = _plain_keys("handler", "in_repository", "drops_options")

# A YAML document in any of the files

DOCUMENT = Either((PROJECT, ListOf(RULE), RULE_FILE, BASELINE, PACK_RECORD, ListOf(PROGRAM)))
