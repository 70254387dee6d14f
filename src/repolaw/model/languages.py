"""What a file is, by its name: its language, or else what sort of file it is. A name that is not here is unknown."""

from typing import Literal, NamedTuple

Sort = Literal["code", "data", "prose", "style", "binary", "unknown"]


class Language(NamedTuple):
    endings: str
    grammar: str = ""  # ast-grep's name for it. An unknown name makes ast-grep panic, hence this fixed table
    sort: Sort = "code"
    family: str = ""  # the languages whose files import each other. Empty if it has no imports

    @property
    def is_code(self) -> bool:
        return self.sort == "code"


LANGUAGES = {
    "python": Language(".py .pyi .pyw", "python", family="python"),
    "go": Language(".go", "go", family="go"),
    "typescript": Language(".ts .mts .cts .tsx", "typescript", family="javascript"),
    "javascript": Language(".js .mjs .cjs .jsx", "javascript", family="javascript"),
    "rust": Language(".rs", "rust", family="rust"),
    "java": Language(".java", "java", family="jvm"),
    "kotlin": Language(".kt .kts", "kotlin", family="jvm"),
    "c": Language(".c .h", "c", family="c"),
    "cpp": Language(".cc .cpp .cxx .hh .hpp", "cpp", family="c"),
    "csharp": Language(".cs", "csharp", family="dotnet"),
    "ruby": Language(".rb", "ruby", family="ruby"),
    "php": Language(".php", "php", family="php"),
    "swift": Language(".swift", "swift", family="c"),
    "scala": Language(".scala", "scala", family="jvm"),
    "lua": Language(".lua", "lua", family="lua"),
    "elixir": Language(".ex .exs", "elixir", family="beam"),
    "haskell": Language(".hs", "haskell", family="haskell"),
    "bash": Language(".sh .bash", "bash"),
    "vue": Language(".vue", family="javascript"),
    "svelte": Language(".svelte", family="javascript"),
    "sql": Language(".sql"),
    "perl": Language(".pl .pm", family="perl"),
    "zig": Language(".zig", family="c"),
    "dockerfile": Language(".dockerfile Dockerfile"),
    "html": Language(".html .htm", "html", "prose"),
    "css": Language(".css", "css", "style"),
    "json": Language(".json .jsonc", "json", "data"),
    "yaml": Language(".yaml .yml", "yaml", "data"),
    "toml": Language(".toml", sort="data"),
    "markdown": Language(".md .markdown", sort="prose"),
    "protobuf": Language(".proto", family="protobuf"),
}

# Files that have no name in `file.language`. Code is listed by its family, and no reader knows any of it.
_OTHER_CODE = {
    "python": ".pyx .pxd .ipynb",
    "javascript": ".astro .mdx .coffee .gjs .gts .marko",
    "jvm": ".groovy .gradle .clj .cljc .cljs .sc",
    "c": ".m .mm .cu .cuh .hxx .ipp .inl .c++ .h++",
    "dotnet": ".fs .fsx .fsi .vb .razor .cshtml",
    "ruby": ".rake .gemspec",
    "beam": ".erl .hrl .gleam",
    "ocaml": ".ml .mli",
    "terraform": ".tf .hcl",
    **{name: f".{name}" for name in ("dart", "elm", "jl", "nim", "nix", "r", "sol", "cr", "purs", "rkt", "bzl")},
    "": """.zsh .fish .ksh .csh .bat .cmd .ps1 .awk .sed .mk .cmake .nu .erb .ejs
        Makefile makefile Justfile justfile Procfile""",
}
_OTHER_FILES: dict[Sort, str] = {
    "data": """.xml .xsd .xsl .plist .csv .tsv .ini .cfg .conf .properties .env .tfvars .json5 .jsonl .ndjson .lock
        .mod .sum .work .csproj .sln .pbxproj .textproto .geojson .kml .gpx .wkt .graphql .gql .prisma .pro""",
    "prose": """.txt .text .rst .adoc .asciidoc .org .tex .rtf .po .pot .log .patch .diff .snap .golden .out .in .1
        .tpl .tmpl .j2 .jinja .jinja2 .hbs .mustache .liquid .njk .twig .eml .pem .crt .key .pub .example
        .sample README LICENSE LICENCE COPYING NOTICE AUTHORS CHANGELOG VERSION CODEOWNERS""",
    "style": ".svg .scss .sass .less .styl .map",
    "binary": """.png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .tif .tiff .psd .pdf
        .woff .woff2 .ttf .otf .eot .mp3 .mp4 .wav .ogg .webm .mov .zip .gz .tgz .bz2 .xz .tar .7z .jar .whl .mo .bin
        .exe .dll .so .dylib .a .o .class .pyc .wasm .db .sqlite .sqlite3 .parquet .docx .xlsx .pptx .jks .p12""",
}
STYLE_SHEETS = (".css", ".scss", ".sass", ".less", ".styl")

_BY_ENDING = {ending: name for name, language in LANGUAGES.items() for ending in language.endings.split()}
_FAMILIES = {ending: family for family, endings in _OTHER_CODE.items() for ending in endings.split()}
_FAMILIES |= {ending: LANGUAGES[name].family for ending, name in _BY_ENDING.items() if LANGUAGES[name].is_code}
_SORTS: dict[str, Sort] = {ending: sort for sort, endings in _OTHER_FILES.items() for ending in endings.split()}
_SORTS |= dict.fromkeys(_FAMILIES, "code")
_SORTS |= {ending: LANGUAGES[name].sort for ending, name in _BY_ENDING.items()}
_FAMILIES |= dict.fromkeys(STYLE_SHEETS, "style")


def ending_of(path: str) -> str:
    """From the last dot on, or the whole name if it has none."""
    name = path[path.rfind("/") + 1 :]
    return name[max(name.rfind("."), 0) :]


def language_of(path: str) -> str | None:
    return _BY_ENDING.get(ending_of(path))


def sort_of(path: str) -> Sort:
    ending = ending_of(path)
    if sort := _SORTS.get(ending) or _SORTS.get(ending.lower()):
        return sort
    return "prose" if path[path.rfind("/") + 1 :].startswith(".") else "unknown"  # a tool's settings, as `.gitignore`


def family_by_name(path: str) -> str:
    """Which files this one could import. A file of an unknown sort is of one family with others of its ending."""
    ending = ending_of(path)
    if sort_of(path) == "unknown":
        return ending
    return _FAMILIES.get(ending) or _FAMILIES.get(ending.lower(), "")


def is_importable_code(path: str) -> bool:
    return sort_of(path) == "code" and bool(family_by_name(path))


def described(path: str) -> str:
    """Such files, for a message."""
    if language := language_of(path):
        return f"{language} files"
    ending = ending_of(path)
    return f"{ending} files" if ending.startswith(".") or ending in _SORTS else "files with no ending"


def grammar_of(path: str) -> str:
    """TSX and TypeScript each misread the other, so the ending chooses."""
    language = language_of(path)
    return "tsx" if path.endswith(".tsx") else LANGUAGES[language].grammar if language else ""
