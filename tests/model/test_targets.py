"""The forms of a target."""

import pytest

from repolaw.model.targets import Target, escape_file_name, is_within


@pytest.mark.parametrize(
    ("text", "form", "name"),
    [
        ("app/db.py", "file", "app/db.py"),
        ("internal/db/", "folder", "internal/db"),
        ("pkg:@scope/a", "package", "@scope/a"),
        ("/etc/hosts", "outside", "/etc/hosts"),
        ("?", "unknown", "?"),
    ],
)
def test_a_spelling_gives_a_form(text, form, name):
    target = Target.parse(text)
    assert target.form == form
    assert target.name == name
    assert target.text == text


@pytest.mark.parametrize("name", ["?", "pkg:x"])
def test_a_file_with_a_misleading_name_is_still_a_file(name):
    assert Target.parse(escape_file_name(name)).form == "file"


@pytest.mark.parametrize(("path", "expected"), [("app", True), ("app/a.py", True), ("apple/a.py", False)])
def test_a_folder_ends_at_a_slash(path, expected):
    assert is_within(path, "app/") is expected
