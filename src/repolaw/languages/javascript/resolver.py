"""Where a TypeScript or JavaScript import leads: tsconfig, workspaces and package.json, and no node_modules."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from repolaw.formats import data
from repolaw.languages.statements import Target, ancestors
from repolaw.model import limits, patterns
from repolaw.model.actions import UNKNOWN
from repolaw.model.errors import UndecidedError
from repolaw.repo.snapshots import Snapshot

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue", ".svelte")
_SOURCES = {".js": (".ts", ".tsx", ".d.ts"), ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|es|types)/)?(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$")
_BUILT_IN = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
    string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib""".split()  # noqa: SIM905
)


def is_standard(name: str) -> bool:
    return name.startswith("node:") or name.partition("/")[0] in _BUILT_IN


class Config(NamedTuple):
    base: str | None = None
    paths: dict[str, Any] | None = None
    home: str = ""  # the folder of the file that set `paths`
    top: str = ""  # the folder of the file that extends the others
    broken: bool = False


class JavaScript:
    def __init__(self, snapshot: Snapshot, faults: dict[str, str]) -> None:
        self.snapshot = snapshot
        self.faults = faults
        self.settings = cache(self._settings)
        self.config = cache(self._config)
        self.home = cache(self._home)
        self.workspaces = cache(self._workspaces)
        self.file = cache(self._file)

    def _settings(self, path: str) -> dict[str, Any]:
        try:
            return data.settings(self.snapshot, path)
        except UndecidedError as error:
            self.faults[path] = str(error)
            return {}

    def _manifest(self, folder: str) -> dict[str, Any]:
        return self.settings(posixpath.join(folder, "package.json"))

    def _home(self, folder: str) -> str:
        return next((each for each in ancestors(folder) if self.snapshot.is_file(_join(each, "package.json"))), "")

    def _workspaces(self, folder: str) -> dict[str, str]:
        """The packages of the workspaces declared in this folder or above it, by name."""
        found = dict(self.workspaces(posixpath.dirname(folder))) if folder else {}
        declared = self._manifest(folder).get("workspaces") or self.settings(_join(folder, "pnpm-workspace.yaml"))
        globs = [str(glob) for glob in _listed(declared.get("packages") if isinstance(declared, dict) else declared)]
        wanted = [
            ("!/" if glob[:1] == "!" else "/") + _join(folder, glob.lstrip("!"), "package.json") for glob in globs
        ]
        depth = max((limits.NESTING if "**" in glob else glob.strip("./").count("/") + 1 for glob in globs), default=0)
        level = [folder]
        for _ in range(depth):
            level = [child for each in level for child in self.snapshot.children(each, folders=True)]
            level = [each for each in level if not each.endswith("node_modules")]
            for each in level:
                if patterns.winner(wanted, [f"{each}/package.json"]) and (name := self._manifest(each).get("name")):
                    found[str(name)] = each
        return found

    def _config(self, folder: str) -> Config:
        for name in ("tsconfig.json", "jsconfig.json"):
            if self.snapshot.is_file(path := _join(folder, name)):
                references = [
                    item.get("path") for item in _listed(self.settings(path).get("references")) if _is_map(item)
                ]
                beside = [_join(folder, str(reference)) for reference in references if str(reference).endswith(".json")]
                configs = [self._extended(each, ()) for each in (path, *beside)]
                return next((config for config in configs if config != Config()), configs[0])
        return self.config(posixpath.dirname(folder)) if folder else Config()

    def _extended(self, path: str, seen: tuple[str, ...]) -> Config:
        folder, settings = posixpath.dirname(path), self.settings(path)
        config = Config(broken=path in self.faults and not settings)
        for parent in map(str, _listed(settings.get("extends"))):
            name, rest = _split(parent)
            home = folder if parent.startswith(".") else self.workspaces(folder).get(name)
            stem = _join(home or "", parent if parent.startswith(".") else rest)
            choices = () if home is None else (stem, f"{stem}.json", _join(stem, "tsconfig.json"))
            if (found := next(filter(self.snapshot.is_file, choices), None)) is None or found in (path, *seen):
                self.faults[path] = f"it extends `{parent}`, which is not in the repository or extends it back"
            else:
                other = self._extended(found, (path, *seen))
                config = config._replace(broken=config.broken or other.broken)
                config = config._replace(base=other.base) if other.base is not None else config
                config = other._replace(base=config.base, broken=config.broken) if other.paths is not None else config
        options = settings["compilerOptions"] if _is_map(settings.get("compilerOptions")) else {}
        top = posixpath.dirname((path, *seen)[-1])
        if "baseUrl" in options:
            config = config._replace(base=_placed(str(options["baseUrl"]), folder, top))
        if _is_map(options.get("paths")):
            config = config._replace(paths=options["paths"], home=folder, top=top)
        return config

    def _file(self, stem: str) -> str | None:
        if stem.startswith(("../", "/")):
            return None
        bare, ending = posixpath.splitext(stem)
        choices = [stem, *(bare + source for source in _SOURCES.get(ending, ())), *(stem + each for each in _ENDINGS)]
        if found := next(filter(self.snapshot.is_file, choices), None):
            return found
        main = self._manifest(stem).get("main") if self.snapshot.is_file(_join(stem, "package.json")) else None
        stems = [_join(stem, name) for name in (main, "index") if isinstance(name, str)]
        return next(filter(self.snapshot.is_file, (each + end for each in stems for end in ("", *_ENDINGS))), None)

    def _first(self, stems: list[str]) -> Target:
        if found := next(filter(None, map(self.file, stems)), None):
            return Target(found)
        return Target(stems[0].rstrip("/") if stems and not stems[0].startswith(("../", "/")) else "", missing=True)

    def resolve(self, folder: str, module: str, members: tuple[str, ...]) -> list[Target]:
        return [self._resolve(folder, re.sub(r"^.*!|\?.*|(?<=.)#.*", "", module))]

    def _resolve(self, folder: str, module: str) -> Target:
        if re.match(r"\.\.?(/|$)", module):
            stem = _join(folder, module)  # `..` and `./a/` name a folder, even beside a file of that name
            return self._first([posixpath.join(stem, "") if module.endswith(("/", ".")) else stem])
        if module.startswith("node:"):
            return Target(f"pkg:{module}")
        config, home = self.config(folder), self.home(folder)
        key, aliases = _mapped(config.paths or {}, module)
        stems = [_placed(alias, config.home if config.base is None else config.base, config.top) for alias in aliases]
        if config.base is not None and not is_standard(module):
            stems.append(_join(config.base, module))
        if not (aliased := self._first(stems)).missing:
            return aliased
        if is_standard(module):
            return Target(f"pkg:{module}")
        if module.startswith("#") and isinstance(imports := self._manifest(home).get("imports"), dict):
            choices = _mapped(imports, module)[1]
            if choices and not choices[0].startswith("."):
                return Target(f"pkg:{choices[0]}")
            return self._built(home, choices)
        name, rest = _split(module)
        own = {self._manifest(home).get("name"): home} if isinstance(self._manifest(home).get("name"), str) else {}
        if (package := (own | self.workspaces(folder)).get(name)) is not None:
            return self._entry(package, rest)
        if key.strip("*") and not any("node_modules" in stem for stem in stems):
            return aliased
        if config.broken:
            return Target(UNKNOWN, missing=True)
        if not re.match(r"@[\w.-]+/|\w", module):
            return Target("", missing=True)
        return Target(f"pkg:{module}", may_be=self._aliased(folder, module))

    def _aliased(self, folder: str, module: str) -> str:
        """The file that a bundler's alias may make of a name which no package.json declares."""
        name, home = _split(module)[0], self.home(folder)
        for each in ancestors(home):
            manifest = self._manifest(each)
            if any(name in manifest[section] for section in SECTIONS if _is_map(manifest.get(section))):
                return ""
        tails = [module.removeprefix("@")]
        if module.startswith("@"):
            tails.append(module.partition("/")[2])
        stems = [_join(home, start, tail) for tail in tails for start in ("", "src")]
        return next((path for path in map(self.file, stems) if path and not path.endswith(".json")), "")

    def _entry(self, package: str, rest: str) -> Target:
        manifest = self._manifest(package)
        exports = manifest.get("exports") or {}
        if not (_is_map(exports) and all(key.startswith(".") for key in exports)):
            exports = {".": exports}
        fields = [] if rest else [manifest.get(field) for field in ("source", "module", "main", "types")]
        choices = [*_mapped(exports, f"./{rest}".rstrip("/"))[1], *_leaves(fields), rest or "index"]
        return self._built(package, [*choices, f"src/{rest or 'index'}"])

    def _built(self, package: str, choices: list[str]) -> Target:
        """Entry points usually name build output, which is not in the repository. Its source is."""
        sources = [f"src/{found[1]}" for choice in choices if (found := _BUILT.match(choice))]
        return self._first([_join(package, choice) for choice in (*sources, *choices)])

    def below(self, folder: str, start: str) -> str:
        joined = _join(folder, start)
        return f"{joined}/" if joined else ""

    def names(self, path: str) -> list[str]:
        name, home = self.package(path), self.home(posixpath.dirname(path))
        return [f"{name}/{path[len(home) :].lstrip('/')}"] if name else []

    def package(self, path: str) -> str | None:
        name = self._manifest(self.home(posixpath.dirname(path))).get("name")
        return name if isinstance(name, str) else None


def _join(*parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(*parts).replace("\\", "/"))
    return "" if joined == "." else joined


def _placed(path: str, folder: str, top: str) -> str:
    return _join(top if path.startswith("${configDir}") else folder, path.replace("${configDir}", "."))


def _split(module: str) -> tuple[str, str]:
    segments, size = module.split("/"), 1 + module.startswith("@")
    return "/".join(segments[:size]), "/".join(segments[size:])


def _is_map(value: object) -> bool:
    return isinstance(value, dict)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _leaves(value: object) -> Iterator[str]:
    """Every path under conditions such as `import` and `require`, with declarations last."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key == "types")]
    if isinstance(value, list):
        yield from (leaf for item in value for leaf in _leaves(item))
    elif isinstance(value, str):
        yield value


def _mapped(table: dict[str, Any], name: str) -> tuple[str, list[str]]:
    """The entry for a name in `paths`, `imports` or `exports`: the exact one, else the longest before its `*`."""
    if name in table:
        return name, list(_leaves(table[name]))
    for key in sorted(table, key=lambda key: -key.find("*")):
        start, star, end = key.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            return key, [leaf.replace("*", name[len(start) : len(name) - len(end)]) for leaf in _leaves(table[key])]
    return "", []
