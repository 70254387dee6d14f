"""Reports, cut down to what a table of cases can spell."""

from conftest import outcomes


def imports(repo, files):
    """The imports of the first file: `target`, or `target flag`. `!name` is unresolved and `unread path` unread."""
    report = repo.write(files).load().check([next(iter(files))], all=True)
    found = [" ".join([part.action.target, *part.action.flags]) for part in report.rulings[0].parts]
    found += [f"!{note.target}" for note in report.coverage.unresolved]
    return sorted(found + [f"unread {note.path}" for note in report.coverage.unread])


def rule(conditions, more="", kind="keep"):
    """The rule `r`, with one condition a line."""
    lines = "".join(f"\n    {line}" for line in conditions.split("\n"))
    return f"- id: r\n  forbid: {kind}\n  when: |{lines}\n{more}\n"


def truth(report):
    """Whether the conditions of `r` hold, or None if they are undecided."""
    return {"applied": True, None: False, "undecided": None}[outcomes(report).get("r")]


def matches(report, id="r"):
    return [
        match for _, each in report.bearings() if (each.rule, each.outcome) == (id, "applied") for match in each.matches
    ]
