"""Input that can be read only in part is never taken for clean."""


def test_code_in_utf_16_without_a_mark_leaves_a_rule_on_calls_undecided(repo):
    repo.policy("- {id: no-boom, like: banned-call, with: {calls: [boom]}}").write(
        {"a.py": "boom()".encode("utf-16-le")}
    )
    done = repo.run("check")
    assert done.returncode == 3
    assert "NUL bytes" in done.stdout


def test_front_matter_that_is_never_closed(repo):
    repo.policy("""- {id: final, forbid: keep, when: ['data.value(target, "draft", "true")']}""")
    assert repo.write({"a.md": "---\n\nA rule above.\n"}).run("check").returncode == 0
    done = repo.write({"a.md": "---\ndraft: true\n\n# Title\n"}).run("check")
    assert done.returncode == 3
    assert "no closing `---`" in done.stdout


def test_a_guide_that_is_nested_too_deeply(repo):
    deep = "".join(f"{'  ' * depth}- item\n" for depth in range(40))
    done = repo.write({"AGENTS.md": f"{deep}\nNever push.\n"}).run("guide", "--check")
    assert done.returncode == 2
    assert "AGENTS.md cannot be read: its lists or quotations are nested too deeply" in done.stderr


def test_the_baseline_warns_of_the_gaps_that_it_takes_in(repo):
    repo.policy("- {id: no-db, like: banned-import, with: {imports: [db/], in: [web/]}}")
    repo.write({"web/a.rb": "require '../db/b'", "db/b.rb": ""})
    assert "Among them: 1 gap" in repo.run("baseline").stdout


def test_why_does_not_hide_a_rule_that_only_the_hook_can_check(repo):
    repo.policy("- {id: test-first, like: run-before, with: {run: [make test], before: make deploy}}")
    assert "verdict: permitted, unless test-first objects" in repo.run("why", "shell", "make deploy").stdout
