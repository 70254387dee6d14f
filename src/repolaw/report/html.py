"""One page that needs nothing else: the picture, the findings to filter, and each one's circle."""

import base64
import hashlib
from html import escape

from repolaw.authoring.pictures import Picture
from repolaw.model.rulings import Bearing, Report
from repolaw.report import graph, items
from repolaw.report.items import Item, prose, safe

_MOST_GAPS = 200
_STYLE = """
:root { color-scheme: light dark; --line: #7d859055; --faint: #7d8590 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
figure { display: flex; flex-wrap: wrap; justify-content: center; align-items: start; gap: 1rem 0; margin: 2rem 0 }
svg { max-width: 100%; height: auto }
form:not([hidden]) { display: flex; flex-wrap: wrap; gap: 1rem; align-items: center; margin: 1rem 0 }
input[type=search] { flex: 1; min-width: 14rem; padding: .4rem .6rem; font: inherit }
details { border-top: 1px solid var(--line); padding: .6rem 0; overflow-wrap: anywhere }
summary { cursor: pointer }
summary span, details > :not(summary) { display: block; margin: .3rem 0 0 1.1rem }
blockquote { border-left: 3px solid var(--line); padding-left: .8rem }
td { padding-right: 1.5rem } small, output { color: var(--faint) }
b { color: #2f81f7 }
.forbidden, .suspended { color: #e5484d } .undetermined { color: #bf8700 } .permitted { color: #2da44e }
"""
_SCRIPT = """
const form = document.querySelector("form"), rows = [...document.querySelectorAll("details")];
function filter() {
  const words = form.words.value.toLowerCase().split(/\\s+/);
  for (const row of rows) {
    const text = row.firstElementChild.textContent.toLowerCase();
    row.hidden = !form[row.dataset.level].checked || !words.every(word => text.includes(word));
  }
  form.shown.value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
}
form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());
filter();
"""


def render(report: Report, pictures: list[Picture]) -> str:
    found = items.failing_first(items.items(report))
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f'<meta http-equiv="Content-Security-Policy" content="{_security_policy()}">',
        f"<title>repolaw: {report.verdict}</title><style>{_STYLE}</style>",
        f'<h1>repolaw: <span class="{report.verdict}">{report.verdict}</span></h1>',
        f"<p>{_text(items.summary(report, found))}</p>",
        _figure(pictures),
        *_filter_form(found),
        *map(_finding, found),
        _gaps(report, found),
        f"<script>{_SCRIPT}</script></html>",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return escape(safe(text))


def _security_policy() -> str:
    script_hash = hashlib.sha256(_SCRIPT.encode()).digest()
    encoded = base64.b64encode(script_hash).decode()
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{encoded}'"


def _figure(pictures: list[Picture]) -> str:
    if not pictures:
        return ""
    drawings = "".join(graph.svg([picture]) for picture in pictures)
    return f"<figure>{drawings}</figure>"


def _filter_form(found: list[Item]) -> list[str]:
    opening = "<h2>No findings</h2><form hidden>"
    if found:
        opening = "<h2>Findings</h2><form>"
    levels = dict.fromkeys(item.level for item in found)
    checkboxes = "".join(f'<label><input type="checkbox" name="{level}" checked> {level}</label>' for level in levels)
    return [
        opening,
        '<input type="search" name="words" aria-label="Filter" placeholder="Filter by file, rule or text">',
        f'{checkboxes}<output name="shown"></output></form>',
    ]


def _finding(item: Item) -> str:
    summary = (
        f'<b class="{item.level}">{item.level}</b>'
        f" <code>{_text(item.place)}</code>"
        f" <small>{_text(item.rule)}</small>"
        f" <span>{_text(item.message)}</span>"
    )
    return f'<details data-level="{item.level}"><summary>{summary}</summary>{_details(item)}</details>'


def _details(item: Item) -> str:
    parts = []
    if item.chain:
        chain = _text(" → ".join(item.chain))
        parts.append(f"<p>via {chain}</p>")
    if item.source:
        quote = _text(prose(item.source.quote))
        place = _text(items.source_place(item.source))
        parts.append(f"<blockquote>{quote} <small>{place}</small></blockquote>")
    if item.circle:
        rows = "".join(map(_circle_row, item.circle))
        parts.append(f"<table>{rows}</table>")
    if item.remedy:
        parts.append(f"<p>Fix: {_text(item.remedy)}</p>")
    if item.lift:
        parts.append(f"<p>To lift it: {_text(item.lift)}</p>")
    return "".join(parts)


def _circle_row(bearing: Bearing) -> str:
    texts = (bearing.rule, f"{bearing.verb}, {bearing.strength}", items.outcome(bearing))
    cells = "".join(f"<td>{_text(text)}</td>" for text in texts)
    return f"<tr>{cells}</tr>"


def _gaps(report: Report, found: list[Item]) -> str:
    bullets = "".join(f"<li>{_text(gap)}</li>" for gap in items.gaps(report, found, _MOST_GAPS))
    if not bullets:
        return ""
    return f"<h2>What was not seen</h2><ul>{bullets}</ul>"
