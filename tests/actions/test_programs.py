"""What a rule about a command covers, and a team's own programs. The commands are data, and are never run."""

import json
import random

import pytest
from conftest import outcomes
from conversing import Agent, bash

from repolaw.actions.shell.line import follow
from repolaw.actions.shell.programs import HANDLERS
from repolaw.policy import programs, shipped_programs

PROGRAMS = ".repolaw/programs/ours.yaml"


def forbids(repo, rule, line):
    return repo.policy(json.dumps([{"id": "x", "forbid": "run", **rule}])).load().why("shell", line).verdict


@pytest.mark.parametrize("way", ["target", "command.is"])
@pytest.mark.parametrize(
    ("words", "covered", "others"),
    [
        ("cargo clippy", "cargo +nightly clippy;cargo -Z a --offline clippy", "cargo test clippy"),
        ("cargo test", "cargo t", "cargo nextest"),
        ("pnpm build", "pnpm --filter a run build;pnpm -r build;pnpm -F 'a b' build", "pnpm -F build test"),
        ("npm run build", "npm run-script build;npm -w a run build", "npm run test -- build"),
        ("yarn run lint", "yarn lint;yarn workspace a lint", "yarn add lint"),
        ("npm install", "npm i a;npm --prefix web install", "npm run install"),
        (
            "pip install",
            "pip3 install a;python3.12 -m pip -q install a;.venv/bin/pip3.11 install a",
            "uv pip install a",
        ),
        ("make deploy", "make build deploy;make -j4 A=1 -C x deploy", "make -C deploy build;make -n deploy"),
        ("gradlew test", "./gradlew clean :lib:test", "./gradlew build -x test"),
        ("mvn test", "mvn -q clean test", "./mvnw test"),
        ("python", "uv run python a.py", "python3 a.py;docker compose exec web python a.py"),
        ("bun test", "bun test", "bun run test"),
        (
            "docker compose up",
            "docker-compose -f a.yml up;docker --context a compose -p b up",
            "docker compose logs up",
        ),
        ("kubectl delete", "kubectl -n shop delete pod a", "kubectl -n delete get pods"),
        ("unheard-of sync", "unheard-of --verbose sync", "unheard-of status sync"),
    ],
)
def test_a_command_is_covered_however_it_is_spelt(repo, way, words, covered, others):
    rule = {"target": [words]} if way == "target" else {"when": [f'command.is("{words}")']}
    assert [line for line in covered.split(";") if forbids(repo, rule, line) != "forbidden"] == []
    assert [line for line in others.split(";") if forbids(repo, rule, line) != "permitted"] == []


@pytest.mark.parametrize(
    ("line", "verdict"),
    [("make -j 4 test", "permitted"), ("make deploy test", "forbidden"), ("make test deploy", "forbidden")],
)
def test_a_goal_that_is_taken_out_excuses_no_other(repo, line, verdict):
    assert forbids(repo, {"target": ["make *", "!make test"]}, line) == verdict


@pytest.mark.parametrize(
    ("condition", "holds", "fails"),
    [
        ('command.has("-j")', "ninja -j8", "ninja -v"),
        ('command.has("-j")', "make -kj$(nproc)", "make -Cjava"),
        ('command.has("-f")', "git commit -af", "git commit -mfix"),
        ('command.has("-r")', "cargo run -r", "cargo run -- tool -r"),
        ('command.has("a.env")', "rm -- a.env", "cargo run -- a.env"),
        ('command.via("uv run")', "uv run --with a bash -c 'python -m pytest'", "uv sync && pytest"),
        ('command.via("ssh")', "ssh web pytest", "ssh-add; pytest"),
        ('command.has("-c")', "go test -c", "go test -count=1"),
        ('command.folder == "web"', "pnpm -C web build", "pnpm build web"),
        ('command.redirects(stderr, "/dev/null")', "make >/dev/null 2>&1", "make 2>&1 >/dev/null"),
        ('command.folder == "web"', "cd web && ls", "(cd web); ls"),
        ('command.folder == "web"', "git -C web status", "git status web"),
        ('command.redirects(stderr, "*.log")', "make &> a.log", "make > a.log"),
        ("command.redirects(stdin)", "psql < a.sql", "psql -f a.sql"),
        ('command.is("pytest") and command.pipes_into("tail")', "pytest | sort | tail", "tail a | pytest"),
    ],
)
def test_the_facts_about_a_command(repo, condition, holds, fails):
    repo.write({"web/a": ""})
    assert forbids(repo, {"when": [condition]}, holds) == "forbidden"
    assert forbids(repo, {"when": [condition]}, fails) == "permitted"


OURS = """
- {command: scripts/reset-db.sh, flags: data.erase, dry: --dry-run}
- {command: shipit, before: --env}
- {command: shipit release, does: migrate shop}
- {command: shipit wipe, operands: delete}
- {command: db, like: psql}
- {command: indocker, operands: command, wrapper: true}
- {command: docker compose down, with: -v, matching: "-p test", replaces: true}
- {command: psql, matching: prod, does: send prod}
- {command: "pnpm db:reset", flags: data.erase}
"""


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("./scripts/reset-db.sh", "ask"),
        ("bash scripts/reset-db.sh", "ask"),
        ("scripts/reset-db.sh --dry-run", ""),
        ("shipit --env prod release", "deny"),
        ("shipit wipe notes.md", "ask"),
        ("shipit status", ""),
        ("db -c 'drop table a'", "ask"),
        ("indocker rm notes.md", "ask"),
        ("docker compose -p test down -v", ""),
        ("docker compose down -v", "ask"),
        ("psql prod -c 'drop table a'", "ask"),
        ("pnpm -F api run db:reset", "ask"),
    ],
)
def test_a_team_describes_its_own_programs(repo, line, decision):
    repo.policy("- {id: frozen, forbid: migrate}", "{use: judge, actions: [migrate]}").commit({PROGRAMS: OURS})
    repo.write({"notes.md": "mine"})
    assert Agent(repo.root).propose(bash(line)).decision == decision
    assert ("frozen" in outcomes(repo.load().why("shell", line))) == (decision == "deny")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{command: a, flag: opaque}", "did you mean `flags`?"),
        ("{flags: opaque}", "has no `command`"),
        ("{command: a, flags: data.erased}", "did you mean `data.erase`?"),
        ("{command: a, does: deploy}", "has no target"),
        ("{command: a, does: deplyo b}", "did you mean `deploy`?"),
        ("{command: a, operands: 'send:upload'}", "did you mean `uploads`?"),
        ("{command: a, matching: '('}", "is not a regular expression"),
        ("{command: a, handler: git-push}", "`handler` is not a key"),
        ("{command: a, wrapper: maybe}", "write `true` or `false`"),
        ("{command: a, like: pqsl}", "did you mean `psql`?"),
        ("{command: a b --prod}", "put an option under `with`"),
        ("{command: a, with: force}", "`force` is not an option"),
        ("{command: a b, before: -x}", "is about the whole program"),
        ("{command: a, wrapper: true}", "needs a command to run"),
        ("{command: []}", "names no command"),
        ("{command: a, script: -c}", "`script` needs"),
    ],
)
def test_a_mistake_in_a_row_names_its_place(repo, row, message):
    done = repo.write({PROGRAMS: f"# ours\n- {row}"}).run("rules", "verify")
    assert done.returncode == 2
    assert f"{PROGRAMS}:2" in done.stderr
    assert message in done.stderr


def test_the_shipped_rows_and_the_handlers_name_each_other():
    assert {row.handler for row in programs.read_shipped()} - {""} == set(HANDLERS)


def test_no_arguments_break_a_row(repo):
    chance = random.Random(15)
    repo.commit({"a": "", "d/a": ""})
    pieces = [
        "a",
        "d",
        "d/",
        "''",
        "$X",
        "-",
        "--",
        "-f",
        "-D",
        "--delete",
        "h:a",
        ":::",
        "{}",
        "'f(\"a\"'",
        "-e",
        "-c",
    ]
    environment = repo.environment()
    catalog = shipped_programs.catalog(environment)
    for row in programs.read_shipped():
        for count in (0, 1, 2, 4):
            words = [chance.choice(word.split("|")).replace("*", "x") for word in row.command]
            line = " ".join([*words, *row.with_options.split()[:1], *chance.choices(pieces, k=count)])
            calls = follow(line, str(repo.root), environment, catalog).calls
            assert not any("\0" in effect.target for call in calls for effect in call.effects), line
