"""One page that needs nothing else: a summary by rule, the ledger, the picture, and the findings to filter."""

import base64
import hashlib
from collections import Counter

from repolaw.authoring.ledger import Entry, Ledger
from repolaw.authoring.pictures import Picture
from repolaw.model.rulings import Bearing, Report
from repolaw.report import graph, items, ledger, lifts, matrix
from repolaw.report.graph import as_html
from repolaw.report.items import Item, prose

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
th { text-align: left; padding-right: 1.5rem } td { vertical-align: top } .wide { overflow-x: auto; width: 100% }
.rules tr + tr, .ledger tr { border-top: 1px solid var(--line) } .rules, .ledger { border-collapse: collapse }
.ledger td:not(:last-child), .rules td:first-child { white-space: nowrap }
b { color: #2f81f7 }
.forbidden, .suspended { color: #e5484d } .undetermined, .open { color: #bf8700 }
.permitted, .enforced { color: #2da44e }
"""
_SCRIPT = """
const form = document.querySelector("form"), rows = [...document.querySelectorAll("details[data-level]")];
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


def render(report: Report, pictures: list[Picture], guides: Ledger | str) -> str:
    """In place of the ledger there may be the reason why there is none."""
    found = items.items(report)
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f'<meta http-equiv="Content-Security-Policy" content="{_security_policy()}">',
        f"<title>repolaw: {report.verdict}</title><style>{_STYLE}{matrix.STYLE}</style>",
        f'<h1>repolaw: <span class="{report.verdict}">{report.verdict}</span></h1>',
        f"<p>{as_html(items.summary(report, found))}</p>",
        _by_rule(report, found),
        _ledger(guides),
        _figure(pictures),
        *_filter_form(found),
        *map(_finding, found),
        _gaps(report, found),
        f"<script>{_SCRIPT}</script></html>",
    ]
    return "\n".join(lines) + "\n"


def _security_policy() -> str:
    script_hash = hashlib.sha256(_SCRIPT.encode()).digest()
    encoded = base64.b64encode(script_hash).decode()
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{encoded}'"


def _by_rule(report: Report, found: list[Item]) -> str:
    counts: dict[str, Counter[str]] = {}
    for item in found:
        counts.setdefault(item.label, Counter())[item.level] += 1
    for _, bearing in report.bearings():
        if bearing.outcome == "excused":
            counts.setdefault(bearing.rule, Counter())["excused"] += 1
    if not counts:
        return ""
    rows = ["<tr><th>Rule</th><th>Findings</th><th>Files</th><th>For example</th></tr>"]
    for rule, levels in counts.items():
        own = [item for item in found if item.label == rule]
        tally = ", ".join(f'<span class="{level}">{number} {level}</span>' for level, number in levels.items())
        files = len({item.path for item in own if item.path}) or ""
        example = "".join(f"<code>{as_html(item.place)}</code> {as_html(item.message)}" for item in own[:1])
        rows.append(f"<tr><td>{as_html(rule)}</td><td>{tally}</td><td>{files}</td><td>{example}</td></tr>")
    return f'<h2>By rule</h2><table class="rules">{"".join(rows)}</table>'


def _ledger(guides: Ledger | str) -> str:
    if isinstance(guides, str):
        return f"<h2>The guides</h2><p>{as_html(guides)}</p>"
    if not guides.files:
        return ""
    parts = [f"<h2>The guides</h2><p>{as_html(ledger.summary(guides))}</p>"]
    for state in ("enforced", "advised", "manual", "open"):
        if entries := [entry for entry in guides.entries if entry.state == state]:
            summary = f'<summary><b class="{state}">{len(entries)} {state}</b></summary>'
            rows = "".join(map(_directive, entries))
            parts.append(f'<details>{summary}<table class="ledger">{rows}</table></details>')
    return "".join(parts)


def _directive(entry: Entry) -> str:
    place = as_html(f"{entry.file}:{entry.line}")
    detail = as_html(ledger.detail(entry))
    return f"<tr><td><code>{place}</code></td><td>{as_html(ledger.wording(entry))} <small>{detail}</small></td></tr>"


def _figure(pictures: list[Picture]) -> str:
    if not pictures:
        return ""
    drawings = [matrix.render(picture) if matrix.is_needed(picture) else graph.svg([picture]) for picture in pictures]
    return f"<h2>Imports</h2><figure>{''.join(drawings)}</figure>"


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
        f" <code>{as_html(item.place)}</code>"
        f" <small>{as_html(item.rule)}</small>"
        f" <span>{as_html(item.message)}</span>"
    )
    return f'<details data-level="{item.level}"><summary>{summary}</summary>{_details(item)}</details>'


def _details(item: Item) -> str:
    parts = []
    if item.chain:
        chain = as_html(" → ".join(item.chain))
        parts.append(f"<p>via {chain}</p>")
    if item.source:
        quote = as_html(prose(item.source.quote))
        place = as_html(items.source_place(item.source))
        parts.append(f"<blockquote>{quote} <small>{place}</small></blockquote>")
    if item.circle:
        rows = "".join(map(_circle_row, item.circle))
        parts.append(f"<table>{rows}</table>")
    if item.remedy:
        parts.append(f"<p>Fix: {as_html(item.remedy)}</p>")
    if item.lift:
        parts.append(f"<p>{as_html(lifts.labelled(item.lift, 'To allow it'))}</p>")
    return "".join(parts)


def _circle_row(bearing: Bearing) -> str:
    texts = (bearing.rule, f"{bearing.verb}, {bearing.strength}", items.outcome(bearing))
    cells = "".join(f"<td>{as_html(text)}</td>" for text in texts)
    return f"<tr>{cells}</tr>"


def _gaps(report: Report, found: list[Item]) -> str:
    bullets = "".join(f"<li>{as_html(gap)}</li>" for gap in items.gaps(report, found, _MOST_GAPS))
    if not bullets:
        return ""
    return f"<h2>What was not seen</h2><ul>{bullets}</ul>"
