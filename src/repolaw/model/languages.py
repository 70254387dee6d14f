"""Which language a file is written in, by its name."""

from typing import NamedTuple


class Language(NamedTuple):
    endings: str
    grammar: str = ""  # ast-grep's name for it. An unknown name makes ast-grep panic, hence this fixed table
    is_code: bool = True


LANGUAGES = {
    "python": Language(".py .pyi .pyw", "python"),
    "go": Language(".go", "go"),
    "typescript": Language(".ts .mts .cts .tsx", "typescript"),
    "javascript": Language(".js .mjs .cjs .jsx", "javascript"),
    "rust": Language(".rs", "rust"),
    "java": Language(".java", "java"),
    "kotlin": Language(".kt .kts", "kotlin"),
    "c": Language(".c .h", "c"),
    "cpp": Language(".cc .cpp .cxx .hh .hpp", "cpp"),
    "csharp": Language(".cs", "csharp"),
    "ruby": Language(".rb", "ruby"),
    "php": Language(".php", "php"),
    "swift": Language(".swift", "swift"),
    "scala": Language(".scala", "scala"),
    "lua": Language(".lua", "lua"),
    "elixir": Language(".ex .exs", "elixir"),
    "haskell": Language(".hs", "haskell"),
    "bash": Language(".sh .bash", "bash"),
    "vue": Language(".vue"),
    "svelte": Language(".svelte"),
    "sql": Language(".sql"),
    "perl": Language(".pl .pm"),
    "zig": Language(".zig"),
    "dockerfile": Language(".dockerfile Dockerfile"),
    "html": Language(".html .htm", "html", is_code=False),
    "css": Language(".css", "css", is_code=False),
    "json": Language(".json .jsonc", "json", is_code=False),
    "yaml": Language(".yaml .yml", "yaml", is_code=False),
    "toml": Language(".toml", is_code=False),
    "markdown": Language(".md .markdown", is_code=False),
    "protobuf": Language(".proto", is_code=False),
}
_BY_ENDING = {ending: name for name, language in LANGUAGES.items() for ending in language.endings.split()}


def language_of(path: str) -> str | None:
    name = path[path.rfind("/") + 1 :]
    return _BY_ENDING.get(name[max(name.rfind("."), 0) :])


def grammar_of(path: str) -> str:
    """TSX and TypeScript each misread the other, so the ending chooses."""
    language = language_of(path)
    return "tsx" if path.endswith(".tsx") else LANGUAGES[language].grammar if language else ""
