"""The aliases of SvelteKit and Nuxt. They go by convention, as the files that declare them are generated."""

import re
from functools import cache
from typing import NamedTuple

from repolaw.languages.config_files import join
from repolaw.languages.javascript.mappings import look_up
from repolaw.languages.javascript.packages import Packages
from repolaw.model.targets import folder_of

_GENERATED = r"(^|/)\.(svelte-kit|nuxt|astro)/"


class Framework(NamedTuple):
    package: str
    config: str  # the name of its settings file, without the ending
    aliases: dict[str, list[str]]  # from the project's folder, likeliest first
    virtual: str  # a regular expression for the modules that it provides with no file


_NUXT_SOURCES = ["app/*", "*", "src/*"]
_FRAMEWORKS = (
    Framework(
        "@sveltejs/kit",
        "svelte.config",
        {"$lib": ["src/lib"], "$lib/*": ["src/lib/*"]},
        r"\$(app|env)/.*|\$service-worker",
    ),
    Framework(
        "nuxt",
        "nuxt.config",
        {
            "~/*": _NUXT_SOURCES,
            "@/*": _NUXT_SOURCES,
            "/*": _NUXT_SOURCES,
            "~~/*": ["*"],
            "@@/*": ["*"],
            "#shared": ["shared"],
            "#shared/*": ["shared/*"],
            "#server/*": ["server/*"],
            "#layers/*": ["layers/*"],
        },
        r"#(app|app-manifest|build|components|head|i18n|imports|internal|nitro|vue-router)(/.*)?",
    ),
)


def is_generated(path: str) -> bool:
    return re.search(_GENERATED, path) is not None


class Frameworks:
    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self.snapshot = packages.snapshot
        self.around = cache(self._around)

    def _around(self, folder: str) -> tuple[tuple[Framework, str], ...]:
        """Each project of a framework, with its folder, nearest first. A Nuxt layer has no package.json."""
        found = []
        for framework in _FRAMEWORKS:
            settings = [join(folder, framework.config + ending) for ending in (".ts", ".js", ".mjs")]
            if any(map(self.snapshot.is_file, settings)) or self.packages.declares(folder, framework.package):
                found.append((framework, folder))
        if folder and not (found and self.packages.is_home(folder)):
            found += self.around(folder_of(folder))
        return tuple(found)

    def places(self, folder: str, module: str) -> list[str]:
        """Where an alias may lead, likeliest first."""
        found = []
        for framework, home in self.around(folder):
            _, places = look_up(framework.aliases, module)
            found += [join(home, place) for place in places]
        return found

    def is_virtual(self, folder: str, module: str) -> bool:
        return any(re.fullmatch(framework.virtual, module) for framework, _ in self.around(folder))
