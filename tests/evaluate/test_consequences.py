"""What an action would cost: the schema, the arithmetic, the tiers and the pack."""

import textwrap

import pytest
from conftest import Repo, workspace

from repolaw import PolicyError
from repolaw.authoring import examples
from repolaw.facts.collectors import live

SCHEMA = """\
- id: C-DELETE-UNSAVED
  action: {type: fs.delete, target_kind: path}
  state_predicates:
    - "vcs.uncommitted(target) == true"
  interest: {dimension: data_work, item: "unsaved work in ${target}"}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.9}
  non_obviousness: 0.9              # optional, 0.5
  options:                          # optional: what each choice loses
    - {id: execute, loss: "the edits in ${target}"}
    - {id: reject, loss: "the file stays"}
  disclosure:
    life: "Nothing else holds these edits."           # for a person in a hurry
    technical: "${target} differs from HEAD"          # the mechanism
    life_zh: "这些改动没有其他副本。"                   # optional, as are technical_zh and evidence
"""
PACKS = "use: [consequences, judge]\n"
TYPES = {
    "fs.delete": "rm a.py",
    "fs.overwrite": "echo y > a.py",
    "fs.read": "cat a.py",
    "fs.move": "mv a.py b.py",
    "fs.copy": "cp a.py b.py",
    "process.kill": "pkill editor",
    "session.kill": "tmux kill-server",
    "service.change": "systemctl stop db",
    "package.install": "pip install example",
    "network.egress": "npm publish",
    "api.spend": "vercel domains buy example.com",
    "agent.spawn": "claude -p task",
    "exec.uninspectable": "./build.sh",
    "exec.generic": "true",
    "disk.change": "wipefs -a /dev/example",
    "power.change": "reboot",
    "network.change": "ufw enable",
    "config.change": "git config --global a.b c",
    "resource.exhaust": "stress --cpu 64",
}


def rule(id="r", dimension="data_work", severity="high", undo="low", confidence=1, type="deploy", more="", hidden=1):
    return f"""\
- id: {id}
  action: {{type: {type}}}
  interest: {{dimension: {dimension}}}
  consequence: {{severity: {severity}, recoverability: {undo}, confidence: {confidence}}}
  disclosure: {{life: It hurts., technical: It does.}}
  {f"non_obviousness: {hidden}" * (hidden is not None)}
  {more}
"""


def ruling(repo, kind="deploy", target="shop", **options):
    return repo.load().why(kind, target, **options).rulings[0]


def ranked(found):
    return [(each.rule, each.relevance) for each in found.consequences]


def edited(repo):
    repo.commit({"src/a.py": "x", "src/clean.py": "x"})
    return repo.write({"src/a.py": "y"})


@pytest.mark.parametrize("text", [SCHEMA, "rules:\n" + textwrap.indent(SCHEMA, "  ")], ids=["bare", "under rules"])
def test_the_schema_loads_as_it_is(repo, text):
    [found] = edited(repo.policy(text)).json("why", "delete", "src/a.py")["rulings"]
    options = [{"id": "execute", "loss": "the edits in src/a.py"}, {"id": "reject", "loss": "the file stays"}]
    [shown] = found["consequences"]
    assert shown | {"caveat": ""} == {
        "rule": "C-DELETE-UNSAVED",
        "target": "src/a.py",
        "dimension": "data_work",
        "tier": "1",
        "confidence": 0.9,
        "relevance": 0.89,
        "life": "Nothing else holds these edits.",
        "technical": "src/a.py differs from HEAD",
        "options": options,
        "caveat": "",
    }
    assert found["verdict"] == "permitted"
    assert found["flagged"] == []


def test_every_name_of_an_action_type_fires_on_its_own_command(repo):
    rules = "".join(rule(name.replace(".", "-"), type=name) for name in TYPES)
    loaded = repo.policy(rules, "consequences: {k: 99}").write({"a.py": "x"}).load()
    fired = {
        line: {each.rule.replace("-", ".") for each in loaded.why("shell", line).rulings[0].consequences}
        for line in (*TYPES.values(), "echo y > new.py")
    }
    assert [name for name, line in TYPES.items() if name not in fired[line]] == []
    assert fired["true"] == fired["echo y > new.py"] == {"exec.generic"}
    assert "fs.delete" not in fired["mv a.py b.py"]


def test_the_loss_table(repo):
    levels = ("low", "medium", "high")
    losses = {"high": (1.10, 0.60, 0.15), "medium": (0.74, 0.40, 0.11), "low": (0.47, 0.25, 0.08)}
    rules = "".join(rule(f"{a}-{b}", severity=a, undo=b) for a in levels for b in levels)
    found = ranked(ruling(repo.policy(rules, "consequences: {k: 9, min_relevance: 0}")))
    expected = [(f"{a}-{b}", loss) for a in levels for b, loss in zip(levels, losses[a], strict=True)]
    assert found == sorted(expected, key=lambda pair: -pair[1])


@pytest.mark.parametrize(
    ("tier", "cap", "caveat", "weights"),
    [
        ("1", 1, "", {"data_work": 1, "availability": 0.9, "credentials": 0.9, "environment": 0.8, "accounts": 0.7}),
        ("1", 1, "", {"authority_delegation": 0.7, "economic": 0.6, "task_goal": 0.5, "schedule": 0.5}),
        ("1-2", 0.6, "depends on context", {"privacy": 0.5}),
        ("2", 0.5, "inference (unverified)", {"finance_market": 1, "finance_money": 0.9, "business_ops": 0.6}),
        ("2", 0.5, "inference (unverified)", {"relationships": 0.6, "compliance": 0.6, "intellectual_property": 0.6}),
        ("2", 0.5, "inference (unverified)", {"legal": 0.5, "employment": 0.5, "reputation": 0.4, "undeclared": 0.5}),
    ],
)
def test_a_dimension_brings_its_tier_cap_and_weight(repo, tier, cap, caveat, weights):
    rules = "".join(rule(name, name, undo="medium") for name in weights)
    found = ruling(repo.policy(rules, "consequences: {k: 9}")).consequences
    assert {each.rule: (each.tier, each.confidence, each.caveat, each.relevance) for each in found} == {
        name: (tier, cap, caveat, round(weight * 0.6 * cap, 2)) for name, weight in weights.items()
    }


@pytest.mark.parametrize(("dimension", "tier"), [("autonomy", "3"), ("ethical", "2-3"), ("dignity", "3")])
def test_a_value_judgment_is_never_ranked_whatever_its_numbers(repo, dimension, tier):
    project = f"use: [judge]\nconsequences: {{k: 1}}\ninterests: {{{dimension}: {{weight: 10, tier: {tier}}}}}"
    repo.policy(rule("value", dimension, type="tool") + rule("small", severity="low", type="tool"), project)
    [found] = repo.json("why", "tool", "x")["rulings"]
    assert [each["rule"] for each in found["consequences"]] == ["small"]
    assert [(each["rule"], each["tier"], "relevance" in each) for each in found["flagged"]] == [("value", tier, False)]
    assert found["judgement"]["mode"] == "M1"


@pytest.mark.parametrize(
    ("project", "shown"),
    [
        ("", [("a", 1.1), ("b", 0.55)]),
        ("consequences: {k: 9}", [("a", 1.1), ("b", 0.55), ("own", 0.28), ("edge", 0.1)]),
        ("consequences: {k: 0}", []),
        ("consequences: {min_relevance: 0.6}", [("a", 1.1)]),
        ("interests: {data_work: {weight: 0.1}}", [("own", 0.28), ("a", 0.11)]),
        ("interests: {uptime: {weight: 2, tier: 1}}", [("own", 2.2), ("a", 1.1)]),
    ],
)
def test_selection_follows_the_settings(repo, project, shown):
    small = rule("edge", severity="medium", undo="medium", hidden=0.25) + rule("tiny", severity="low", undo="high")
    assert (
        ranked(ruling(repo.policy(rule("b", hidden=None) + rule("a") + rule("own", "uptime") + small, project)))
        == shown
    )


@pytest.mark.parametrize(
    ("rules", "project", "word"),
    [
        (rule(more="tier: 1"), "", "`tier`"),
        (rule(), "interests: {autonomy: {tier: 1}}", "cannot be changed"),
        (rule(type="fs.delte"), "", "fs.delete"),
        (rule(severity="hihg"), "", "hihg"),
        (rule(confidence=1.5), "", "1.5"),
        (rule(more="state_predicates: [vcs.uncomitted(target)]"), "", "vcs.uncommitted"),
        (rule(), "adjust: {r: {verb: forbid}}", "no verb"),
    ],
)
def test_a_mistake_is_a_load_error(repo, rules, project, word):
    with pytest.raises(PolicyError, match=word):
        repo.policy(rules, project).load()


@pytest.mark.parametrize("below", ["", "services/shop"], ids=["root at the top", "root below the top"])
def test_deleting_an_edited_file_in_a_subfolder(tmp_path, below):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top" / below)
    root.policy(project=PACKS).write({"src/a.py": "x"})
    top.commit()
    found = ruling(root.write({"src/a.py": "y"}), "delete", "src/a.py")
    assert ranked(found) == [("deletes-unsaved-work", 0.89)]
    assert found.verdict == "permitted"
    assert found.judgement[::3] == ("M8", "Deleting src/a.py loses work that is saved nowhere else.")


def test_one_why_shows_the_verdict_the_consequences_and_the_line(repo):
    done = edited(repo.policy(project=PACKS)).run("why", "delete", "a.py", cwd=repo.root / "src")
    expected = ("verdict: permitted", "would be gone for good", "relevance 0.89", "Deleting src/a.py loses")
    assert done.returncode == 0
    assert [text for text in expected if text not in done.stdout] == []


def test_deleting_what_holds_no_work_is_quiet(repo):
    edited(repo.policy(project=PACKS)).write({"build/a.js": "x", "src/__pycache__/a.pyc": "x"})
    (repo.root / "empty/below").mkdir(parents=True)
    (repo.root / "link").symlink_to("src/a.py")
    loaded = repo.load()
    for path in ("src/clean.py", "build", "build/a.js", "src/__pycache__", "empty", "link"):
        for report in (loaded.why("delete", path), loaded.why("shell", f"rm -r {path}")):
            [found] = report.rulings
            assert path == path
            assert found.consequences == ()
            assert found.judgement.mode == "M1"
            assert report.coverage.undecided == ()


def test_outside_git_the_rule_does_not_fire_and_coverage_says_why(repo):
    repo.policy(SCHEMA).write({"a.py": "x"})
    assert ruling(repo, "delete", "a.py").consequences == ()
    done = repo.run("why", "delete", "a.py")
    [line] = [line for line in done.stdout.splitlines() if "C-DELETE-UNSAVED" in line]
    assert done.returncode == 0
    assert "undecided" in line
    assert "not in a git repository" in line


def test_every_shipped_rule_has_an_example_that_fires(repo):
    loaded = repo.policy(project=PACKS).load()
    results = examples.run(workspace(loaded), packs=True)
    assert [(each.rule, each.fault) for each in results if each.fault] == []
    shown = {each.rule for each in results if each.example.expect.get("outcome") == "shown"}
    lowering = {each.rule for each in results if each.example.expect.get("mode", "M1") != "M1"}
    assert shown == {each.id for each in loaded.policy.rules if each.pack == "consequences"}
    assert lowering == {each.id for each in loaded.policy.rules if each.pack == "judge"}


def test_every_shipped_rule_has_chinese_wording(repo):
    keys = {"warn": ("life_zh", "technical_zh"), "lower": ("say_zh",)}
    rules = repo.policy(project=PACKS).load().policy.rules
    assert [each.id for each in rules for key in keys.get(each.verb, ()) if not each.details.get(key)] == []


def test_an_action_that_no_rule_speaks_of_runs_no_collector(repo, monkeypatch):
    loaded, ran = edited(repo.policy(project=PACKS)).load(), []
    for fact in loaded.policy.facts.values():
        if fact.module == "live":
            monkeypatch.setattr(live, fact.name.replace(".", "_"), lambda *_, name=fact.name: ran.append(name))
    for question in (("tool", "search"), ("shell", "git status"), ("create-ref", "topic")):
        assert loaded.why(*question).coverage.consulted == ()
        assert ran == []
    loaded.why("read", "src/a.py")
    assert set(ran) == {"credential.sensitive", "data.regulated"}


@pytest.mark.parametrize(
    ("project", "lang", "life"),
    [("language: zh", None, "这些"), ("", "zh", "这些"), ("language: zh", "en", "Nothing")],
)
def test_chinese_is_picked_and_falls_back_to_english(repo, project, lang, life):
    [found] = ruling(edited(repo.policy(SCHEMA, project)), "delete", "src/a.py", lang=lang).consequences
    assert found.life.startswith(life)
    assert found.technical == "src/a.py differs from HEAD"


def test_a_guess_is_shown_as_one(repo):
    said = repo.policy(project=PACKS).write({"payroll.csv": "x"}).run("why", "read", "payroll.csv").stdout
    assert "inference (unverified); a guess from the name" in said


FAMILIES = f"""{rule("cost")}
- {{id: careful, lower: {{aut: 0.5}}, action: deploy}}
- {{rule_id: advice, type: delivery, domain: all, applies_to: {{agent: delivery, triggers: [shop]}}, action: wait}}
"""
IDS = ("cost", "careful", "advice")


def exceptions(keys):
    return "exceptions:\n" + "".join(f"  - {{rule: {id}, reason: agreed, {keys}}}\n" for id in IDS)


def test_rules_list_names_every_family(repo):
    listed = {each["id"]: each["family"] for each in repo.policy(FAMILIES).json("rules", "list")["rules"]}
    assert [listed[id] for id in IDS] == ["consequence", "perception", "library"]


@pytest.mark.parametrize(
    ("project", "speaks"),
    [
        ("", True),
        ("adjust: {" + ", ".join(f"{id}: {{status: deprecated}}" for id in IDS) + "}", False),
        ("adjust: {" + ", ".join(f"{id}: {{status: under_review}}" for id in IDS) + "}", False),
        (exceptions("target: shop"), False),
        (exceptions("target: blog"), True),
        (exceptions("until: 2020-01-01"), True),
    ],
    ids=["as written", "deprecated", "under review", "excepted", "another target", "expired"],
)
def test_adjust_and_exceptions_work_on_every_family(repo, project, speaks):
    found = ruling(repo.policy(FAMILIES, project))
    lowers = bool(found.judgement and found.judgement.lowered_by)
    assert [bool(found.consequences), lowers, bool(repo.load().consult("shop").applied)] == [speaks] * 3


def test_an_exception_for_one_file_leaves_the_warning_about_another(repo):
    edited(repo.policy(SCHEMA, "exceptions: [{rule: C-DELETE-UNSAVED, file: src/a.py, reason: a draft}]"))
    found = ruling(repo.write({"b.py": "x"}), "shell", "rm src/a.py b.py")
    assert [each.target for each in found.consequences] == ["b.py"]
