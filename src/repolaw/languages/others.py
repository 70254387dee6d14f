"""The languages and sorts of file that a row describes. None of their imports is read."""

from repolaw.languages.language import ANY_PATTERN, CATCH_CLAUSE, GENERIC_TYPE, IN_A_CLASS, Grammar, Language, Listed

_IN_A_FUNCTION = (ANY_PATTERN, "void _f() { %s; }")
_MACRO_BODY = {"kind": "preproc_arg"}
_CPP = Grammar(
    "cpp",
    _IN_A_FUNCTION,
    (CATCH_CLAUSE, "void _f() { try {} %s }"),
    (GENERIC_TYPE, "%s _x;"),
    unparsed=_MACRO_BODY,
)
_STYLE_IMPORT = rb"@(import|use|forward)\b"
_SCRIPT_BODY = {"kind": "raw_text", "inside": {"kind": "script_element"}}
_FAMILIES_OF_ONE_ENDING = ("elm", "jl", "nim", "nix", "r", "sol", "cr", "purs", "rkt", "bzl")


class C(Language):
    name = "c"
    endings = (".c", ".h")
    family = "c"
    grammar = Grammar("c", _IN_A_FUNCTION, unparsed=_MACRO_BODY)

    def second_grammar_for(self, path: str) -> Grammar | None:
        """C++ has the same ending for its headers."""
        if path.endswith(".h"):
            return _CPP
        return None


class Protobuf(Language):
    name = "protobuf"
    endings = (".proto",)
    family = "protobuf"
    import_keyword = rb"(?m)^\s*import\b"
    is_read_by_resolvers = True
    comment_marks = ("//", "/*")


_CODE = (
    C(),
    Listed(
        "cpp",
        ".cc .cpp .cxx .hh .hpp",
        family="c",
        grammar=_CPP,
        unread_manifests=r"conanfile\.(txt|py)|vcpkg\.json",
    ),
    Listed(
        "csharp",
        ".cs",
        family="dotnet",
        grammar=Grammar("csharp", *IN_A_CLASS),
        unread_manifests=r".*\.(cs|fs|vb)proj|Directory\.(Packages|Build)\.props|packages\.config|paket\.dependencies",
    ),
    Listed(
        "ruby",
        ".rb",
        family="ruby",
        grammar=Grammar("ruby", (r"^(rescue|ensure)\b", "begin\n%s\nend"), (r"^[\w$]+: ", "_f(%s)")),
        interpreters=("ruby",),
        unread_manifests=r"Gemfile|gems\.rb|.*\.gemspec",
    ),
    Listed(
        "php",
        ".php",
        family="php",
        grammar=Grammar("php", (CATCH_CLAUSE, "try {} %s")),
        unread_manifests=r"composer\.json",
    ),
    Listed(
        "swift",
        ".swift",
        family="c",
        grammar=Grammar("swift"),
        unread_manifests=r"Package(@.*)?\.swift|Podfile|.*\.podspec|Cartfile",
    ),
    Listed("lua", ".lua", family="lua", grammar=Grammar("lua"), unread_manifests=r".*\.rockspec"),
    Listed("elixir", ".ex .exs", family="beam", grammar=Grammar("elixir"), unread_manifests=r"mix\.exs"),
    Listed("haskell", ".hs", family="haskell", grammar=Grammar("haskell"), unread_manifests=r".*\.cabal|stack\.yaml"),
    Listed("bash", ".sh .bash", grammar=Grammar("bash")),
    Listed("sql", ".sql", comments="-- /*"),
    Listed("perl", ".pl .pm", family="perl", interpreters=("perl",), comments="#", unread_manifests="cpanfile"),
    Listed("zig", ".zig", family="c", comments="//", unread_manifests=r"build\.zig\.zon"),
    Listed("dockerfile", ".dockerfile Dockerfile", comments="#"),
    Protobuf(),
)

_DOCUMENTS = (
    Listed(
        "html",
        ".html .htm",
        sort="prose",
        grammar=Grammar("html", unparsed=_SCRIPT_BODY, unparsed_name="script"),
        import_keyword=rb"<script[^>]*\btype=.?module",
        imported_family="javascript",
        comments="// /* {#",  # in a script, a style or a template
    ),
    Listed(
        "css",
        ".css",
        sort="style",
        family="style",
        grammar=Grammar("css", (r"^[\w$-]+ *:", "a { %s }")),
        import_keyword=_STYLE_IMPORT,
    ),
    Listed("json", ".json .jsonc", sort="data", grammar=Grammar("json", (r'^".*:', "{ %s }"))),
    Listed("yaml", ".yaml .yml", sort="data", grammar=Grammar("yaml")),
    Listed("toml", ".toml", sort="data", comments="#"),
    Listed("markdown", ".md .markdown", sort="prose", comments="<!--"),
)

# These have no name in `file.language`.
_UNNAMED_CODE = (
    Listed("", ".m .mm .cu .cuh .hxx .ipp .inl .c++ .h++", family="c"),
    Listed("", ".fs .fsx .fsi .vb .razor .cshtml", family="dotnet"),
    Listed("", ".rake .gemspec", family="ruby"),
    Listed("", ".erl .hrl .gleam", family="beam", unread_manifests=r"rebar\.config|gleam\.toml"),
    Listed("", ".ml .mli", family="ocaml"),
    Listed("", ".tf .hcl", family="terraform", holds_data=True),
    Listed("", ".dart", family="dart", unread_manifests=r"pubspec\.yaml"),
    *(Listed("", f".{name}", family=name) for name in _FAMILIES_OF_ONE_ENDING),
    Listed(
        "",
        """.zsh .fish .ksh .csh .bat .cmd .ps1 .awk .sed .mk .cmake .nu .erb .ejs
        Makefile makefile Justfile justfile Procfile""",
    ),
)

_UNNAMED_FILES = (
    Listed(
        "",
        """.xml .xsd .xsl .plist .csv .tsv .ini .cfg .conf .properties .env .tfvars .json5 .jsonl .ndjson .lock
        .mod .sum .work .csproj .sln .pbxproj .textproto .geojson .kml .gpx .wkt .graphql .gql .prisma .pro""",
        sort="data",
    ),
    Listed(
        "",
        """.txt .text .rst .adoc .asciidoc .org .tex .rtf .po .pot .log .patch .diff .snap .golden .out .in .1
        .tpl .tmpl .j2 .jinja .jinja2 .hbs .mustache .liquid .njk .twig .eml .pem .crt .key .pub .example
        .sample README LICENSE LICENCE COPYING NOTICE AUTHORS CHANGELOG VERSION CODEOWNERS""",
        sort="prose",
    ),
    Listed("", ".scss .sass .less .styl", sort="style", family="style", import_keyword=_STYLE_IMPORT),
    Listed("", ".svg .map", sort="style"),
    Listed(
        "",
        """.png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .tif .tiff .psd .pdf
        .woff .woff2 .ttf .otf .eot .mp3 .mp4 .wav .ogg .webm .mov .zip .gz .tgz .bz2 .xz .tar .7z .jar .whl .mo .bin
        .exe .dll .so .dylib .a .o .class .pyc .wasm .db .sqlite .sqlite3 .parquet .docx .xlsx .pptx .jks .p12""",
        sort="binary",
    ),
)

LANGUAGES = (*_CODE, *_DOCUMENTS, *_UNNAMED_CODE, *_UNNAMED_FILES)
