"""Names that say what a path is for. Each is a regular expression over a path, with a closing slash if a folder."""

TOOL_FOLDERS = (
    r"(^|/)(node_modules|__pycache__|\.?venv|\.tox|\.nox|\.(pytest|mypy|ruff|parcel)[_-]cache|\.gradle|\.turbo|\.cache"
    r"|\.next|\.nuxt|\.svelte-kit|\.terraform|[^/]+\.egg-info)/"
)
BUILD_OUTPUT = (
    r"(^|/)(_?build|dist|out|target|bin|obj|coverage|htmlcov)/"
    r"|\.(py[co]|[oa]|so|class|test|tsbuildinfo)$|(^|/)(\.coverage|coverage\.(out|xml)|\.DS_Store)$"
)
TEMPORARY = r"(^|/)\.?(tmp|temp|scratch)/|\.(tmp|swp|log|pid|orig|rej)/$"
