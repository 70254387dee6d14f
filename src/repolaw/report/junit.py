"""JUnit XML: a test case for each thing to tell, and one for the verdict."""

from xml.etree.ElementTree import Element, SubElement, tostring

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import safe


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    failures = sum(item.level in items.FAILING for item in found)
    totals = {"name": "repolaw", "tests": str(len(found) + 1), "failures": str(failures), "errors": "0"}
    top = Element("testsuites", totals)
    suite = SubElement(top, "testsuite", totals, skipped=str(len(found) - failures))
    for item in found:
        path, line = item.anchor(prefix)
        names = {"classname": item.rule or item.level, "name": safe(item.place), "file": safe(path), "line": str(line)}
        case = SubElement(suite, "testcase", names)
        tag, kind = ("failure", {"type": item.level}) if item.level in items.FAILING else ("skipped", {})
        SubElement(case, tag, kind, message=safe(item.message)).text = safe(item.sentence)
    whole = SubElement(suite, "testcase", classname="repolaw", name="coverage")
    SubElement(whole, "system-out").text = "\n".join(
        map(safe, [items.summary(report, found), *items.gaps(report, found, 50)])
    )
    body: bytes = tostring(top, encoding="us-ascii", xml_declaration=False)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'
