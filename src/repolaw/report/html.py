"""One page that needs nothing else: the picture, the findings to filter, and each one's circle."""

import base64
import hashlib
from html import escape

from repolaw.authoring.pictures import Picture
from repolaw.model.rulings import Bearing, Report
from repolaw.report import graph, items
from repolaw.report.items import Item, prose, safe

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


def _text(text: str) -> str:
    return escape(safe(text))


def _fate(bearing: Bearing) -> str:
    cells = (
        bearing.rule,
        f"{bearing.verb}, {bearing.strength}",
        f"{bearing.outcome}{' by ' * bool(bearing.by)}{', '.join(bearing.by)}",
    )
    return f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in cells)}</tr>"


def _finding(item: Item) -> str:
    head = (
        f'<b class="{item.level}">{item.level}</b> <code>{_text(item.place)}</code> <small>{_text(item.rule)}</small>'
    )
    body = [f"<p>via {_text(' → '.join(item.chain))}</p>"] * bool(item.chain)
    if source := item.source:
        place = f"{source.file}:{source.line}" if source.line else source.file or source.url
        body.append(f"<blockquote>{_text(prose(source.quote))} <small>{_text(place)}</small></blockquote>")
    body += [f"<table>{''.join(map(_fate, item.circle))}</table>"] * bool(item.circle)
    body += [
        f"<p>{label}: {_text(text)}</p>" for label, text in (("Fix", item.remedy), ("To lift it", item.lift)) if text
    ]
    summary = f"<summary>{head} <span>{_text(item.message)}</span></summary>"
    return f'<details data-level="{item.level}">{summary}{"".join(body)}</details>'


def render(report: Report, pictures: list[Picture]) -> str:
    found = sorted(items.items(report), key=lambda item: item.level not in items.FAILING)
    script = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    levels = "".join(
        f'<label><input type="checkbox" name="{name}" checked> {name}</label>' for name in {i.level: 0 for i in found}
    )
    gaps = "".join(f"<li>{_text(gap)}</li>" for gap in items.gaps(report, found, 200))
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            f"<title>repolaw: {report.verdict}</title><style>{_STYLE}</style>",
            f'<h1>repolaw: <span class="{report.verdict}">{report.verdict}</span></h1>',
            f"<p>{_text(items.summary(report, found))}</p>",
            f"<figure>{''.join(graph.svg([picture]) for picture in pictures)}</figure>" * bool(pictures),
            "<h2>Findings</h2><form>" if found else "<h2>No findings</h2><form hidden>",
            '<input type="search" name="words" aria-label="Filter" placeholder="Filter by file, rule or text">',
            f'{levels}<output name="shown"></output></form>',
            *map(_finding, found),
            f"<h2>What was not seen</h2><ul>{gaps}</ul>" * bool(gaps),
            f"<script>{_SCRIPT}</script></html>\n",
        ]
    )
