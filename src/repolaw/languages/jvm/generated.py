"""The classes that a build generates, and the files that it makes them from."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property

from repolaw.languages.jvm.index import Index
from repolaw.model.errors import UndecidedError
from repolaw.model.targets import Target, folder_of

_NAMESPACE_FILES = ("build.gradle.kts", "build.gradle", "src/main/AndroidManifest.xml")
_NAMESPACE = r"""\b(?:namespace\s*=?|package\s*=)\s*["']([\w.]+)["']"""
_MADE_BY_ANDROID = re.compile(r"(?P<namespace>[a-z0-9_.]+)\.(?P<name>R|BuildConfig|databinding\.\w+)(?:\..*)?")

_JAVA_PACKAGE = r"""\bjava_package\s*=\s*["']([\w.]+)"""
_PROTO_PACKAGE = r"(?m)^\s*package\s+([\w.]+)"
_PROTO_NAME = r"""\b(?:message\s+|enum\s+|service\s+|java_outer_classname\s*=\s*["'])(\w+)"""
_PROTO_SUFFIX = r"(OrBuilder|OuterClass|Grpc|GrpcKt|Kt)$"


class Generated:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.snapshot = index.snapshot

    def by_android(self, name: str) -> Target | None:
        made = _MADE_BY_ANDROID.fullmatch(name)
        if not made or made["namespace"] not in self._namespaces:
            return None
        file = self._namespaces[made["namespace"]]
        if made["name"] == "BuildConfig":
            return Target.file(file)
        return Target.folder(posixpath.join(self.index.module(folder_of(file)), "src/main/res"))

    def by_protobuf(self, package: str, top_name: str) -> Target | None:
        """Kotlin's builders have the name of their message, with a small letter."""
        if package in self._protos and (file := self._protos[package].get(_plain(top_name))):
            return Target.file(file)
        return None

    @cached_property
    def _namespaces(self) -> dict[str, str]:
        """The file that gives each."""
        found: dict[str, str] = {}
        for path, text in self._texts(_NAMESPACE_FILES).items():
            for namespace in re.findall(_NAMESPACE, text):
                found.setdefault(namespace, path)
        return found

    @cached_property
    def _protos(self) -> dict[str, dict[str, str]]:
        """For each package: the file that each name comes from."""
        found: dict[str, dict[str, str]] = {}
        for path, text in self._texts((".proto",)).items():
            if package := re.search(_JAVA_PACKAGE, text) or re.search(_PROTO_PACKAGE, text):
                stem, _ = posixpath.splitext(posixpath.basename(path))
                for name in (*re.findall(_PROTO_NAME, text), stem):
                    found.setdefault(package[1], {}).setdefault(_plain(name), path)
        return found

    def _texts(self, endings: tuple[str, ...]) -> dict[str, str]:
        found = {}
        for path in self.snapshot.files:
            if path.endswith(endings):
                with suppress(UndecidedError):
                    found[path] = self.snapshot.text(path) or ""
        return found


def _plain(name: str) -> str:
    return re.sub(_PROTO_SUFFIX, "", name).replace("_", "").lower()
