"""A cache never changes an answer."""

import json
import os
import random
import shutil
import subprocess

import pytest
from conftest import BIN, TOP

import repolaw
from repolaw.cli import checking
from repolaw.model import shipped
from repolaw.report.json import render
from repolaw.store import build

PROJECT = "{use: codebase, groups: {layer: {high: [high/], low: [low/]}}, orders: {layer_above: [high, low]}}"


@pytest.fixture
def layered(repo):
    """Large enough for the cache of imports to be used."""
    files = {f"{layer}/m{number}.py": f"x = {number}\n" for layer in ("high", "low") for number in range(25)}
    repo.policy("", PROJECT).commit(files | {"high/a.ts": "", "low/b.ts": 'import "@/a"', "high/g.go": "package high"})
    return repo


def answers(repo, **question):
    return [render(repolaw.load(repo.root, cache=cache).check(all=True, **question)) for cache in (True, False)]


def random_edit(chance):
    layer, other, number = chance.choice(["high", "low"]), chance.choice(["high", "low"]), chance.randrange(6)
    return chance.choice(
        [
            {f"{layer}/m{number}.py": f"import {other}.m{chance.randrange(6)}\n"},
            {f"{layer}/m{number}.py": "import 'broken\n"},
            {f"{layer}/m{number}/__init__.py": ""},
            {f"{layer}/__init__.py": f"from . import m{number}"},
            {"tsconfig.json": json.dumps({"compilerOptions": {"paths": {"@/*": [f"./{other}/*"]}}})},
            {"go.mod": f"module x.io/{chance.choice('ab')}", "low/g.go": 'package low\nimport "x.io/a/high"'},
            {".repolaw/project.yaml": PROJECT.replace("[high, low]", chance.choice(["[high, low]", "[low, high]"]))},
        ]
    )


def test_cached_and_uncached_runs_agree_after_random_edits(layered, home):
    chance, seen = random.Random(7), set()
    for step in range(25):
        layered.write(random_edit(chance))
        if staged := step % 5 == 4:
            layered.git("add", "-A")
        cached, uncached = answers(layered, staged=staged)
        assert cached == uncached
        seen.add(cached)
    assert len(seen) > 15
    assert {path.name for path in (home / ".cache/repolaw").glob("*/*")} >= {"policy", "imports", "resolved"}


def test_an_edit_of_the_same_size_at_the_same_time_is_noticed(layered):
    path = layered.write({"low/m0.py": "import hugh.m1\n", "low/b.ts": ""}).root / "low/m0.py"
    assert layered.load().check().verdict == "permitted"
    before = path.stat()
    path.write_text("import high.m1\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert layered.load().check().verdict == "forbidden"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"\xff" * 99,
        lambda data: data.replace(b"high", b"hugh"),
    ],
    ids=["empty", "cut off", "noise", "altered"],
)
def test_a_damaged_cache_is_a_miss(layered, home, damage):
    expected = answers(layered.write({"low/m0.py": "import high.m1"}))[1]
    for path in (home / ".cache/repolaw").glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert answers(layered)[0] == expected


def test_another_version_does_not_read_the_cache(layered, monkeypatch):
    cache = layered.load().cache
    cache.put("probe", [1])
    assert cache.get("probe") == [1]
    monkeypatch.setattr("repolaw.store.build.name", lambda: b"another")
    assert cache.get("probe") is None


def test_a_cache_that_cannot_be_written_changes_nothing(layered, home):
    (home / ".cache").write_text("a file, where the folder would be")
    cached, uncached = answers(layered)
    assert cached == uncached


def test_no_cache_writes_none_and_the_work_tree_is_left_alone(layered, home):
    layered.run("check", "--no-cache")
    assert not (home / ".cache").exists()
    layered.run("check")
    assert layered.git("status", "--porcelain", "--ignored") == ""


def test_the_gate_leaves_the_cached_policy_as_it_is(layered, home):
    layered.git("switch", "-qc", "topic")
    layered.commit({"high/new.py": ""})
    layered.run("check")
    [cached] = home.rglob("policy")
    before = cached.read_bytes()
    assert layered.run("check", "--base", "main").returncode == 0
    assert cached.read_bytes() == before


def test_several_processes_share_a_cold_cache(layered):
    expected = layered.write({"low/m0.py": "import high.m1"}).run("check", "--no-cache").stdout
    runs = [
        subprocess.Popen([BIN / "repolaw", "check"], cwd=layered.root, stdout=subprocess.PIPE, text=True)
        for _ in range(6)
    ]
    assert {run.communicate()[0] for run in runs} == {expected}


def test_sparing_the_imports_of_a_chain_rule_loses_no_finding(layered):
    rule = "{id: r, forbid: keep, when: ['layer(target, low)', 'imports.reach(target, layer, high)']}"
    layered.policy(rule, PROJECT.replace("use: codebase, ", "")).write(
        {"low/m0.py": "import mid", "mid.py": "import high.m1"}
    )
    for everything in (False, True):
        found = [bearing for _, bearing in layered.load().check(all=everything).bearings() if bearing.objects]
        assert [bearing.matches[0].chain for bearing in found] == [("low/m0.py:1", "mid.py:1", "high/m1.py")]


@pytest.mark.parametrize("words", ["--all --format json", "low --action write --fail-on forbidden", "--staged --quiet"])
def test_check_reads_its_arguments_as_typer_does(layered, words):
    quick, through_typer = words.split(), [*words.split(), "--as", "ada"]
    assert checking.read_usual_options(quick)
    assert checking.read_usual_options(through_typer) is None
    one, other = layered.run("check", *quick), layered.run("check", *through_typer)
    assert one.returncode == other.returncode
    assert one.stdout == other.stdout


@pytest.mark.parametrize("name", ["src/repolaw/languages/python/scanner.py", "engine/bearing.lp"])
def test_every_file_of_the_build_is_in_the_key(tmp_path, monkeypatch, name):
    for folder in ("src", "engine", "facts", "programs", "rules"):
        shutil.copytree(TOP / folder, tmp_path / folder)
    monkeypatch.setattr(shipped, "HOME", str(tmp_path))
    monkeypatch.setattr(shipped, "PACKAGE", str(tmp_path / "src/repolaw"))
    before = build.stamps.__wrapped__()
    (tmp_path / name).write_text("")
    assert build.stamps.__wrapped__() != before
