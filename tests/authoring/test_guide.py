"""`repolaw guide`."""

import json

import pytest
from conftest import Repo

from repolaw import PolicyError, RepolawError
from repolaw.authoring import ledger
from repolaw.formats import markdown

GUIDE = """\
# Never mind this heading

The shop sells hats.

- Never edit files in `gen/`.
- Always write kind
  messages. Keep modules short.

```
never run this
```
"""


def rule(quote, body="forbid: write, target: [gen/]", file="AGENTS.md", id="r"):
    return f"- {{id: {id}, {body}, source: {{file: {file}, quote: {json.dumps(quote)}}}}}\n"


def states(repo, *files):
    entries = ledger.account(repo.workspace(), files).entries
    return {entry.text: entry.state for entry in entries if entry.state != "description"}


def files_of(repo):
    return ledger.account(repo.workspace()).files


def test_each_directive_has_its_state_and_the_summary_counts_them(repo):
    rules = rule("Never edit files in `gen/`.") + rule("Keep modules short", "advise: keep", id="short")
    manual = "manual: [{file: AGENTS.md, quote: Always write kind messages., reason: a matter of taste}]"
    done = repo.policy(rules, manual).write({"AGENTS.md": GUIDE + "\nAsk before you deploy.\n"}).run("guide")
    assert done.returncode == 0
    assert done.stdout.splitlines()[:9] == [
        "AGENTS.md:5   enforced  Never edit files in `gen/`.",
        "                        by r, at commit, CI, agent",
        "AGENTS.md:6   manual    Always write kind messages.",
        "                        a matter of taste",
        "AGENTS.md:7   advised   Keep modules short.",
        "                        by short",
        "AGENTS.md:13  open      Ask before you deploy.",
        "",
        "1 of 4 directives are enforced; 1 advised, 1 manual, 1 open.",
    ]


def test_json_lists_descriptions_only_when_all_are_asked_for(repo):
    repo.policy(rule("Never edit files in gen/")).write({"AGENTS.md": GUIDE})
    found = repo.json("guide")
    assert found["schema"] == 1
    assert [(each["line"], each["state"], each["rules"]) for each in found["statements"]] == [
        (5, "enforced", ["r"]),
        (6, "open", []),
        (7, "open", []),
    ]
    assert repo.json("guide", "--all")["statements"][0]["text"] == "The shop sells hats."


def test_check_fails_when_a_sentence_is_added(repo):
    repo.policy(rule("Never edit `gen/`.")).write({"AGENTS.md": "Never edit `gen/`.\n"})
    assert repo.run("guide", "--check").returncode == 0
    done = repo.write({"AGENTS.md": "Never edit `gen/`. Do not push.\n"}).run("guide", "--check")
    assert done.returncode == 1
    assert "Do not push." in done.stdout
    assert "Never edit" not in done.stdout


@pytest.mark.parametrize(
    ("rules", "project"),
    [(rule("Gone."), ""), ("", "manual: [{file: AGENTS.md, quote: Gone., reason: taste}]")],
    ids=["a rule's", "a manual entry's"],
)
def test_check_fails_for_a_quotation_that_is_gone(repo, rules, project):
    done = repo.policy(rules, project).write({"AGENTS.md": "Hats.\n"}).run("guide", "--check")
    assert done.returncode == 1
    assert 'AGENTS.md does not say "Gone."' in done.stdout


@pytest.mark.parametrize(
    ("body", "state"),
    [
        ("ask: push", "enforced"),
        ("like: never-edit, with: {paths: gen/}", "enforced"),
        ("forbid: push, status: under_review", "advised"),
        ("forbid: push, status: deprecated", "open"),
        ("forbid: push, when: [pr.draft]", "open"),
        ("permit: push", "open"),
    ],
)
def test_a_quotation_counts_only_if_its_rule_does_something(repo, body, state):
    assert states(repo.policy(rule("Do not.", body)).write({"AGENTS.md": "Do not."})) == {"Do not.": state}


@pytest.mark.parametrize(("groups", "state"), [("{}", "open"), ("{secret: ['*.env']}", "enforced")])
def test_a_pack_s_rule_counts_once_it_is_not_inert(repo, groups, state):
    project = f"use: [codebase]\ngroups: {groups}\nadjust: {{secrets: {{source: {{file: AGENTS.md, quote: No keys}}}}}}"
    assert states(repo.policy(project=project).write({"AGENTS.md": "No keys."})) == {"No keys.": state}


@pytest.mark.parametrize(
    ("quote", "enforced"),
    [
        ("Never push", ["Never push."]),
        ("the style guide", ["Follow **the** [style guide](docs/style.md)."]),
        ("Never push. Never merge.", ["Never push.", "Never merge."]),
        ("Never merge.\n- Follow", ["Never merge.", "Follow **the** [style guide](docs/style.md)."]),
        ("Never", []),
        ("Hats are sold", ["Hats are sold."]),
    ],
    ids=["one of two on a line", "through markup", "two", "across items", "in a heading", "a description"],
)
def test_a_quotation_covers_the_sentences_that_it_touches(repo, quote, enforced):
    text = "# Never\n\n- Never push. Never merge.\n- Follow **the** [style guide](docs/style.md).\n\nHats are sold."
    found = states(repo.policy(rule(quote)).write({"AGENTS.md": text}))
    assert [text for text, state in found.items() if state == "enforced"] == enforced


def test_a_rule_claims_each_of_its_sources_and_is_suspended_by_any(repo):
    sources = "[{file: AGENTS.md, quote: Never push.}, {file: CONTRIBUTING.md, quote: Do not push.}]"
    repo.policy(f"- {{id: r, forbid: push, source: {sources}}}")
    repo.write({"AGENTS.md": "Never push.", "CONTRIBUTING.md": "Do not push."})
    assert states(repo) == {"Never push.": "enforced", "Do not push.": "enforced"}
    assert repo.load().why("write", "CONTRIBUTING.md", content="Push.").verdict == "undetermined"
    assert repo.write({"CONTRIBUTING.md": "Push."}).load().check().suspended


def test_a_manual_section_takes_the_directives_below_its_heading(repo):
    text = "# All\n## Set `up`\nRun make. It is quick.\n### Linux\nUse apt.\n## Style\nBe kind."
    repo.policy(project="manual: [{file: AGENTS.md, section: Set up, reason: a how-to}]").write({"AGENTS.md": text})
    assert states(repo) == {"Run make.": "manual", "Use apt.": "manual", "Be kind.": "open"}
    [stale] = ledger.account(repo.write({"AGENTS.md": "# Other"}).workspace()).stale
    assert 'no text under a heading "Set up"' in stale.reason


def test_a_quotation_from_another_guide_does_not_count(repo):
    repo.policy(rule("Never push.")).write({"AGENTS.md": "Never push.", "web/AGENTS.md": "Never push."})
    assert states(repo, "web/AGENTS.md") == {"Never push.": "open"}


def test_a_link_is_listed_once_and_a_copy_shares_its_quotations(repo):
    repo.policy(rule("Never push.", file="CLAUDE.md")).write({"AGENTS.md": "Never push.", "GEMINI.md": "Never push."})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    found = ledger.account(repo.workspace())
    assert [(entry.file, entry.state) for entry in found.entries] == [
        ("AGENTS.md", "enforced"),
        ("GEMINI.md", "enforced"),
    ]


def test_guides_are_found_at_any_depth_with_what_they_import(repo):
    guides = [
        ".cursorrules",
        "CLAUDE.md",
        ".github/CONTRIBUTING.md",
        ".github/copilot-instructions.md",
        "docs/contributing.rst",
        "web/AGENTS.md",
        ".claude/rules/go.md",
        "web/.cursor/rules/ui.mdc",
        "docs/style.md",
    ]
    others = ["README.md", "docs/other.md", "vendor/x/AGENTS.md", "ignored/AGENTS.md", "tests/fixtures/CLAUDE.md"]
    repo.write(dict.fromkeys(guides + others, "Be kind."))
    repo.commit({"CLAUDE.md": "See @docs/style.md and `@docs/other.md`.", ".gitignore": "ignored/"})
    assert files_of(repo) == guides


def test_the_key_guides_takes_the_place_of_the_usual_names(repo):
    repo.write({"AGENTS.md": "", "docs/a.md": "", "docs/b.md": ""})
    assert files_of(repo.policy(project="guides: [docs/, '!b.md']")) == ["docs/a.md"]
    with pytest.raises(RepolawError, match=r"`doc/a\.md` under `guides` matches no file"):
        files_of(repo.policy(project="guides: [AGENTS.md, doc/a.md]"))


def test_it_needs_no_policy_but_a_guide(tmp_path):
    repo = Repo(tmp_path / "plain")
    done = repo.run("guide", "--check")
    assert done.returncode == 2
    assert "there is no guide here" in done.stderr
    assert "0 of 1 directive is enforced" in repo.write({"AGENTS.md": "Be kind."}).run("guide").stdout


@pytest.mark.parametrize(
    ("typed", "said"), [("AGENT.md", "there is no file"), ("docs", "is a folder"), ("docs/a.png", "is not text")]
)
def test_a_file_that_is_no_guide_is_refused(repo, typed, said):
    with pytest.raises(RepolawError, match=said):
        states(repo.write({"docs/a.png": b"\x89PNG\0"}), typed)


@pytest.mark.parametrize(
    ("project", "said"),
    [
        ("manual: [{file: a.md, quote: x}]", "reason"),
        ("manual: [{file: a.md, quote: x, reason: ''}]", "the reason is empty"),
        ("manual: [{file: ../a.md, quote: x, reason: y}]", "outside the root"),
        ("manual: [{file: a.md, reason: y}]", "one of `quote` and `section`"),
        ("guides: []", "no patterns"),
    ],
)
def test_a_mistake_in_the_project_file_is_refused(repo, project, said):
    with pytest.raises(PolicyError, match=said):
        repo.policy(project=project).load()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_guide_reads_the_same_however_it_is_saved(repo, encoding, ending):
    repo.policy(rule("Always write kind messages."))
    repo.write({"AGENTS.md": GUIDE.replace("\n", ending).encode(encoding)})
    found = [(entry.line, entry.state) for entry in ledger.account(repo.workspace()).entries]
    assert found == [(3, "description"), (5, "open"), (6, "enforced"), (7, "open")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One. Two e.g. Three.\nFour `a. B` five!", [(1, "One."), (1, "Two e.g. Three."), (2, "Four `a. B` five!")]),
        ("Title\n=====\n\n    never\n\n~~~\nnever\n~~~\n> Quoted.", [(9, "Quoted.")]),
        ("- a\n\n  ```\n  never\n  ```\n  - [ ] b", [(1, "a"), (6, "b")]),
        ("| A | B |\n|---|---|\n| c | d |", [(3, "c | d")]),
        ("---\nglobs: x\n---\n<!-- never\n\nmind -->\n<rules_for_go>\n- a\n</rules_for_go>", [(8, "a")]),
        ("Write `<!-- a -->` there.", [(1, "Write `<!-- a -->` there.")]),
        ("<pre>\nnever\n</pre>\n<h2>Never</h2>\n\nA.", [(6, "A.")]),
        ("不要推送。先测试。", [(1, "不要推送。"), (1, "先测试。")]),
    ],
)
def test_statements_are_sentences_with_their_lines(text, expected):
    assert [(each.line, each.text) for each in markdown.statements(text)] == expected


def test_restructured_text_has_titles_notes_and_code():
    text = "Title\n~~~~~\n\nRun::\n\n  never\n\n.. code-block:: sh\n\n   never\n\n.. note::\n   Be kind.\n"
    assert [(each.line, each.text) for each in markdown.statements(text, is_rst=True)] == [
        (4, "Run::"),
        (13, "Be kind."),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("When you add a flag, document it.", ["When you add a flag, document it."]),
        ("- **Errors**: wrap them with context.", ["**Errors**: wrap them with context."]),
        ("Curb the urge to refactor.", ["Curb the urge to refactor."]),
        ("No `unwrap` in the library.", ["No `unwrap` in the library."]),
        ("Ask first:\n- New dependencies", ["New dependencies"]),
        ("## Code style\n- Tabs, not spaces", ["Tabs, not spaces"]),
        ("提交前必须运行测试。", ["提交前必须运行测试。"]),
        ("## Layout\n- `cmd/` - Build tools", []),
        ("Test files live in `tests/`. The cache never expires. Why must it?", []),
    ],
)
def test_directives_are_told_from_descriptions(repo, text, expected):
    assert list(states(repo.write({"AGENTS.md": text}))) == expected
