"""What a code action inserts must work in files as people lay them out."""

import pytest
import yaml

from repolaw.facts import waivers
from repolaw.lsp import fixes
from repolaw.lsp.remarks import Waiving
from repolaw.model.lifting import NewException

OLD = {"rule": "old", "reason": "why"}
NEW = {"rule": "new", "reason": "TODO: say why"}


def applied(text, insertion):
    lines = text.split("\n")
    line, column = insertion.at
    lines[line] = lines[line][:column] + insertion.text + lines[line][column:]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("project", "expected"),
    [
        ("", {"exceptions": [NEW]}),
        ("# nothing yet", {"exceptions": [NEW]}),
        ("use: [a]\n...\n", {"use": ["a"], "exceptions": [NEW]}),
        ("use: [a]", {"use": ["a"], "exceptions": [NEW]}),
        ("---\n  use:\r\n    - a\r\n", {"use": ["a"], "exceptions": [NEW]}),
        ("exceptions:  # none\nuse: [a]\n", {"use": ["a"], "exceptions": [NEW]}),
        ("exceptions: []\n", {"exceptions": [NEW]}),
        ("exceptions: [{rule: old, reason: why}]\n", {"exceptions": [NEW, OLD]}),
        ("exceptions:\n- rule: old\n  reason: why\n", {"exceptions": [NEW, OLD]}),
        ("exceptions:\n    # about the old one\n    - {rule: old, reason: why}\n", {"exceptions": [NEW, OLD]}),
        ('{"use": ["a"]}', {"use": ["a"], "exceptions": [NEW]}),
    ],
)
def test_an_exception_fits_the_layout(project, expected):
    insertion = fixes.exception(project, NewException("", "rule: new"))
    assert yaml.safe_load(applied(project, insertion)) == expected


@pytest.mark.parametrize(
    "project",
    [
        "use: [",
        "- a",
        "exceptions: &all\n- {rule: a}",
        pytest.param("[" * 2000, id="deep"),
        "exceptions: {rule: old, reason: why}",
    ],
)
def test_no_exception_is_offered_where_it_would_break_the_file(project):
    assert fixes.exception(project, NewException("", "rule: new")) is None


@pytest.mark.parametrize(
    ("path", "text", "line", "start"),
    [
        ("a.py", "if x:\n\tf()\n", 2, "\t# "),
        ("a.go", "package a\nimport `b`\n", 2, "// "),
        ("a.lua", "f()\n", 1, "-- "),
        ("a.css", "a {\n  color: red;\n}\n", 2, "  /* "),
        ("a.tsx", "const a = <p>\n  <b onClick={f()} />\n</p>;\n", 2, "  {/* "),
        ("a.vue", "<script>\nimport b from 'b'\n</script>\n", 2, "// "),
        ("a.md", "# Title\n", 0, "<!-- "),
        ("a.toml", "a = 1\r\n", 1, "# "),
        ("a.sh", "#!/bin/sh\nls\n", 0, "# "),
    ],
)
def test_a_waiver_is_a_comment_of_the_language(path, text, line, start):
    insertion = fixes.waiver(path, text, Waiving("r", line))
    assert insertion.text.startswith(start)
    edited = applied(text, insertion)
    assert edited.startswith("#!") == text.startswith("#!")
    [waiver] = waivers.read(path, edited.replace("\r", ""))
    assert (waiver.rule, waiver.reason) == ("r", "TODO: say why")
    assert waiver.is_at(line and line + 1)


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.py", '"""\nFIXME\n"""\n'), ("a.py", "x = \\\n  f()\n"), ("a.json", '{\n"a": 1}'), ("a.unknown", "a\nb\n")],
)
def test_no_waiver_is_offered_where_no_comment_can_stand(path, text):
    assert fixes.waiver(path, text, Waiving("r", 2)) is None
