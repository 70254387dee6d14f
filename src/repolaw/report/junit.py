"""JUnit XML: a test case for each thing to tell, and one for the verdict."""

from xml.etree.ElementTree import Element, SubElement, tostring

from repolaw.model.rulings import Report
from repolaw.report import items
from repolaw.report.items import Item, safe

_MOST_GAPS = 50


def render(report: Report, prefix: str) -> str:
    found = items.items(report)
    failing = [item for item in found if item.fails]
    skipped = len(found) - len(failing)
    totals = {
        "name": "repolaw",
        "tests": str(len(found) + 1),
        "failures": str(len(failing)),
        "errors": "0",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(skipped))
    for item in found:
        suite.append(_item_case(item, prefix))
    suite.append(_coverage_case(report, found))
    body: bytes = tostring(root, encoding="us-ascii", xml_declaration=False)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'


def _item_case(item: Item, prefix: str) -> Element:
    path, line = item.anchor(prefix)
    case = Element("testcase", classname=item.label, name=safe(item.place), file=safe(path), line=str(line))
    if item.fails:
        result = SubElement(case, "failure", type=item.level, message=safe(item.message))
    else:
        result = SubElement(case, "skipped", message=safe(item.message))
    result.text = safe(item.sentence)
    return case


def _coverage_case(report: Report, found: list[Item]) -> Element:
    lines = [items.summary(report, found), *items.gaps(report, found, _MOST_GAPS)]
    case = Element("testcase", classname="repolaw", name="coverage")
    output = SubElement(case, "system-out")
    output.text = "\n".join(map(safe, lines))
    return case
