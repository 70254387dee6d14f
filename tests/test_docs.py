"""The manual says what the product does."""

import json
import re
import shlex

import pytest
from conftest import TOP, Repo, workspace

from repolaw.authoring import examples
from repolaw.facts import registry
from repolaw.model import limits
from repolaw.model.actions import KINDS

DOCS = TOP / "docs"
PAGES = [TOP / "README.md", *sorted(DOCS.glob("*.md"))]
WITH_POLICIES = (
    "promises",
    "templates",
    *("pull-requests", "tutorial", "rules", "facts", "imports", "names", "dependencies", "semantics", "commands"),
    *("review", "limits", "judgement"),
)
PROJECT = ".repolaw/project.yaml"
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|<!--) ([\w./-]+\.\w+)(?: -->)?\n")
CHANGING = re.compile(r"allow-[0-9a-f]{8}|\d{4}-\d\d-\d\d \d\d:\d\d")  # an instruction's id, and when it ends


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return [body for name, body in FENCE.findall(text_of(page)) if name == language]


def commands(block):
    """Each `$ ` line of a console block, and the output shown below it."""
    return [step.partition("\n")[::2] for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]


def output_of(repo, command):
    program, *arguments = shlex.split(command)
    assert program in ("repolaw", "git")
    done = repo.run(*arguments) if program == "repolaw" else repo.git(*arguments, check=False)
    output = (done.stdout + done.stderr).replace(f"{repo.root}/", "")
    return output + f"[exit {done.returncode}]\n" * bool(done.returncode)


def follow(repo, block):
    for command, shown in commands(block):
        assert CHANGING.sub("…", output_of(repo, command)) == CHANGING.sub("…", shown), command


def table_rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.split("\n") if line.startswith("| ")]


def test_the_facts_page_names_every_fact_and_no_other():
    section = text_of(DOCS / "facts.md").split("## The built-in facts\n")[1]
    named = [name for row in table_rows(section)[1:] for name in re.findall(r"`([\w.]+)", row[1])]
    assert sorted(named) == sorted(registry.built_in())


def follow_page(repo, name):
    for language, body in FENCE.findall(text_of(DOCS / name)):
        if language == "console":
            follow(repo, body)
        elif language != "sh":
            repo.write({FILE_NAME.match(body)[1]: body})


def test_the_ledger_is_real(bare):
    follow_page(bare, "guides.md")
    assert bare.run("guide", "--check").returncode == 1


def test_the_comparison_is_real(bare):
    follow_page(bare, "comparing.md")


def test_the_tutorial_step_by_step(tmp_path):
    repo = Repo(tmp_path / "notes")
    follow_page(repo, "tutorial.md")
    assert (repo.root / ".git" / "hooks" / "pre-commit").exists()


@pytest.mark.parametrize("page", [page for page in PAGES if page.stem in WITH_POLICIES], ids=lambda page: page.stem)
def test_every_yaml_block_loads_and_its_examples_pass(page, repo):
    for block in blocks(page, "yaml"):
        name = PROJECT if block.startswith(f"# {PROJECT}\n") else ".repolaw/rules/rules.yaml"
        loaded = repo.write({name: block}).load()
        assert [(result.rule, result.fault) for result in examples.run(workspace(loaded)) if result.fault] == []


def test_the_readme_shows_a_real_finding(bare):
    follow_page(bare.write({"web/page.py": "import sqlite3\n"}), "../README.md")
    assert bare.run("check").returncode == 1


def test_the_python_example_runs(example, monkeypatch, capsys):
    monkeypatch.chdir(example.root)
    [code] = blocks(DOCS / "commands.md", "python")
    exec(code, {})
    assert "layers-point-down" in capsys.readouterr().out


def test_the_json_example_is_real(example):
    [shown] = blocks(DOCS / "commands.md", "json")
    assert json.loads(shown) == example.json("check", "internal/db/invoices.go")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_relative_links_resolve():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text_of(page)))
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
            path, _, anchor = link.partition("#")
            goal = page.parent / path if path else page
            if not goal.exists() or (anchor and goal.suffix == ".md" and anchor not in anchors(goal)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in text_of(PAGES[0])] == []


def test_the_limits_table_matches_the_code():
    rows = [row for row in table_rows(text_of(DOCS / "limits.md")) if re.fullmatch(r"`[A-Z_]+`", row[0])]
    stated = {row[0].strip("`"): float(row[1].replace(",", "")) for row in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_the_table_of_kinds_matches_the_code():
    section = text_of(DOCS / "rules.md").split("## Kinds of action\n")[1].split("\n#")[0]
    rows = [row for row in table_rows(section) if len(row) == 4][1:]
    stated = {row[0].strip("`"): set(re.findall(r"`(.+?)`", row[3])) for row in rows}
    assert stated == {name: set(kind.flags) for name, kind in KINDS.items()}
