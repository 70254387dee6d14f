"""XML, and data as it was before a change."""

import pytest
from reading import matches, rule, truth

POM = """<?xml version="1.0" encoding="ISO-8859-1"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:a="x">
  <version> 1.10 </version>
  <item a:name="one" id="1"><![CDATA[<é>]]></item>
  <item a:name="two">b &amp; c</item>
</project>""".encode("latin-1")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ('data.value(target, "project.version", V)', [(3, "1.10")]),
        ('data.value(target, "project.item", V)', [(4, "<é>"), (5, "b & c")]),
        ('data.value(target, "**.@a:name", V)', [(4, "one"), (5, "two")]),
        ('data.value(target, "project.item.id", V)', [(4, "1")]),
        ('data.key(target, ".", V)', [(2, "project")]),
    ],
)
def test_xml(repo, condition, expected):
    report = repo.policy(rule(condition, "  message: ${V}")).write({"pom.xml": POM}).load().check()
    assert [(match.line, match.message) for match in matches(report)] == expected


@pytest.mark.parametrize(
    ("path", "text"), [("web.config", "<a><java.version>8</java.version></a>"), ("a.yaml", "a: {java.version: 8}")]
)
def test_a_key_may_hold_dots(repo, path, text):
    repo.policy(rule('data.value(target, "a.java.version", 8)')).write({path: text})
    assert truth(repo.load().check()) is True


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    "text", ["<a><b></a>", f'<!DOCTYPE a [<!ENTITY e0 "x">{BOMB}]><a>&e12;</a>'], ids=["cut", "bomb"]
)
def test_xml_that_cannot_be_read_is_undecided(repo, text):
    repo.policy(rule('data.value("a.xml", a, x)', kind="repo")).write({"a.xml": text})
    assert truth(repo.load().check()) is None


@pytest.mark.parametrize(
    ("path", "text"), [("a.json", '{"v": %s}'), ("a.xml", "<v>%s</v>"), ("a.md", "---\nv: %s\n---\nText")]
)
def test_a_value_before_and_after(repo, path, text):
    conditions = "data.before(target, v, Old)\ndata.value(target, v, New)\nNew < Old"
    repo.policy(rule(conditions, kind="write")).commit({path: text % 2})
    assert truth(repo.load().why("write", path, content=text % 3)) is False
    assert truth(repo.load().why("write", path, content=text % 1)) is True
