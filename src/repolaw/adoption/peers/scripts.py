"""The files that the tools for JavaScript and TypeScript look at."""

from repolaw.facts.view import View
from repolaw.model import patterns

SCRIPTS = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"


def scripts_in(view: View) -> list[str]:
    return [path for path in view.snapshot.files if patterns.winner([SCRIPTS], [path])]
