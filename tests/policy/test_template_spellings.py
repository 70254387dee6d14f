"""A template's values as people write them: each either works or is refused."""

import pytest

from repolaw import PolicyError

DOCKER = "use-instead", "use: docker compose, instead_of: [docker-compose]"
PNPM = "use-instead", "use: pnpm run deploy, instead_of: [pnpm deploy]"
UV_PIP = "use-instead", "use: uv pip install, instead_of: [pip install]"
SNAPSHOTS = "banned-flag", "command: uv run pytest, flags: [--snapshot-update]"
STRICT = "required-flag", "command: uv run mypy, flags: [--strict]"
FORCED = "banned-flag", "command: rm, flags: [-rf]"
VERBOSE = "required-flag", "command: go test, flags: [-v]"


def like(template, values, more=""):
    return f"- {{id: x, like: {template}, with: {{{values}}}{more}}}\n"


@pytest.mark.parametrize(
    ("rule", "forbidden", "permitted"),
    [
        (DOCKER, "docker-compose up", "docker compose up"),
        (DOCKER, "/usr/bin/docker-compose -f a.yml up", "docker --context a compose up"),
        (PNPM, "pnpm deploy", "pnpm --filter a run deploy"),
        (UV_PIP, "uv run pip install x", "uv pip install x"),
        (SNAPSHOTS, "uv run pytest --snapshot-update", "uv run pytest -q"),
        (("banned-flag", "command: npx jest, flags: [-u]"), "npx jest -u", "npx jest -t a"),
        (("banned-flag", "command: uv run, flags: [--frozen]"), "uv run --frozen pytest", "uv run pytest --frozen"),
        (STRICT, "uv run mypy .", "uv run mypy --strict ."),
        (FORCED, "rm -fr a", "rm -r a"),
        (FORCED, "rm -f -rv a", "rm -f a"),
        (VERBOSE, "go test -cover ./...", "go test -v ./..."),
    ],
)
def test_commands(repo, rule, forbidden, permitted):
    repository = repo.policy(like(*rule)).load()
    assert repository.why("shell", forbidden).verdict == "forbidden"
    assert repository.why("shell", permitted).verdict == "permitted"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (like("use-instead", "use: a, instead_of: [git push --force]"), "if `--force` came later"),
        (like("banned-flag", 'command: git push, flags: ["--force, -f"]'), "more than one flag"),
        (like("never-edit", 'paths: [""]'), "`paths` is empty"),
        (like("never-edit", 'paths: [gen/, ""]'), "`paths` is empty"),
        (like("run-before", "run: make, before: commits"), "did you mean `commit`?"),
        (like("banned-import", "imports: [requests]", ", target: [src/]"), "`target` would replace `imports`"),
        (like("banned-import", 'imports: ["crate::db"]'), "not the full name"),
        (like("banned-import", 'imports: ["..db.."]'), "not the full name"),
    ],
)
def test_what_could_never_match_is_refused(repo, rule, message):
    with pytest.raises(PolicyError) as raised:
        repo.policy(rule).load()
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("template", "values", "path", "text", "verdict"),
    [
        ("banned-import", "imports: [src/db/client]", "src/a.ts", "import './db/client'", "forbidden"),
        ("banned-import", "imports: [src/db/cli]", "src/a.ts", "import './db/client'", "permitted"),
        ("banned-import", 'imports: ["requests.*"]', "a.py", "import requests", "forbidden"),
        ("banned-call", "calls: [it.only]", "a.ts", "import { it } from 'vitest'\nit.only('a')", "forbidden"),
        ("banned-call", "calls: [useEffect]", "a.ts", "import { useEffect } from 'react'\nuseEffect(f)", "forbidden"),
        ("banned-call", "calls: [useEffect]", "a.ts", "function useEffect() {}\nuseEffect()", "permitted"),
        ("banned-call", "calls: [np.load]", "a.py", "import numpy as np\nnp.load(f)", "forbidden"),
        ("banned-call", "calls: [datetime.now]", "a.py", "from datetime import datetime\ndatetime.now()", "forbidden"),
        ("banned-call", "calls: [json.loads]", "a.py", "import ujson as json\njson.loads(f)", "permitted"),
        ("banned-call", "calls: [print]", "a.py", "from rich import print\nprint(1)", "permitted"),
        ("banned-call", "calls: [eval], in: [web/]", "web/a.html", "<script>eval(x)</script>", "undetermined"),
        ("banned-call", "calls: [eval], in: [web/]", "web/a.html", "<p>eval</p><script>f()</script>", "permitted"),
    ],
)
def test_code(repo, template, values, path, text, verdict):
    repo.policy(like(template, values)).write({"src/db/client.ts": "", path: text})
    assert repo.load().check().verdict == verdict


def test_a_misspelt_path_is_unused_and_a_package_is_not(repo):
    repo.policy(like("banned-import", "imports: [src/dbb/client, net/http]")).write({"src/db/client.ts": ""})
    assert [note.reason for note in repo.load().check().coverage.unused] == [
        "the pattern `src/dbb/client` matches no file"
    ]
