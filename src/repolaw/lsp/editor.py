"""The editor's open files, each under the root that answers for it."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from repolaw import __version__
from repolaw.lsp.roots import Root, not_checked
from repolaw.lsp.wire import Document
from repolaw.model.errors import NoPolicyError, RepolawError
from repolaw.model.values import decode
from repolaw.policy.roots import find_root
from repolaw.repo.snapshots import relative

_SECONDS_BETWEEN_LOOKS = 1.0


class OpenFile(NamedTuple):
    root: Root
    path: str


class _Whereabouts(NamedTuple):
    names: tuple[tuple[str, str], ...] = ()  # each a root, and the path from there
    failure: str = ""  # why its root cannot be told


class Editor(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, pygls need not count lines. It counts a form feed as a line break, and editors do not.
        super().__init__("repolaw", __version__, types.TextDocumentSyncKind.Full)
        self._open: dict[str, _Whereabouts] = {}  # by address
        self._roots: dict[str, Root] = {}
        self._has_disk_changed = False
        self._following: asyncio.Task[None] | None = None

    def open(self, uri: str) -> None:
        self._place(uri)
        if self._following is None:
            self._following = asyncio.create_task(self._follow_the_disk())

    def edit(self, uri: str) -> None:
        for file in self._files(uri):
            file.root.edit(file.path, self.workspace.get_text_document(uri).source)

    def close(self, uri: str) -> None:
        earlier = self._open.pop(uri, _Whereabouts())
        if earlier.names or earlier.failure:
            self._send(uri, [])
        for folder, path in earlier.names:
            root = self._roots[folder]
            if not self._uris(root, path):  # it may be open under a link's name too
                root.close(path)
            if not root.texts:
                self._roots.pop(folder).withdraw()

    def file(self, uri: str) -> OpenFile | None:
        """None if it lies under no policy."""
        return next(iter(self._files(uri)), None)

    def note_a_change_on_disk(self) -> None:
        """It waits for the next look, as a build may write thousands of files."""
        self._has_disk_changed = True

    def stop(self) -> None:
        if self._following:
            self._following.cancel()
        for root in self._roots.values():
            root.stop()

    def document(self, root: Root, path: str) -> Document:
        text = root.texts.get(path)
        if text is None:
            text = ""
            with suppress(OSError):
                text = decode(Path(root.folder, path).read_bytes())
        return Document(root.folder, text, self.workspace.position_codec)

    def uri(self, root: Root, path: str) -> str:
        """As the editor spells it, if the file is open."""
        return next(iter(self._uris(root, path)), Path(root.folder, path).as_uri())

    def _files(self, uri: str) -> list[OpenFile]:
        whereabouts = self._open.get(uri, _Whereabouts())
        return [OpenFile(self._roots[folder], path) for folder, path in whereabouts.names]

    def _uris(self, root: Root, path: str) -> list[str]:
        return [uri for uri, whereabouts in self._open.items() if (root.folder, path) in whereabouts.names]

    async def _follow_the_disk(self) -> None:
        """Not every editor can watch files, so the server looks at the policy for itself."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            for uri in list(self._open):
                self._place(uri)
            for root in self._roots.values():
                root.follow_the_disk()
                if self._has_disk_changed:
                    root.refresh()
            self._has_disk_changed = False

    def _place(self, uri: str) -> None:
        """Its root changes when a policy is made, deleted or included."""
        whereabouts = _whereabouts(uri)
        if whereabouts == self._open.get(uri):
            return
        self.close(uri)
        self._open[uri] = whereabouts
        for folder, _ in whereabouts.names:
            if folder not in self._roots:
                self._roots[folder] = Root(folder, self._publish)
        self.edit(uri)
        if whereabouts.failure:
            document = Document("", self.workspace.get_text_document(uri).source, self.workspace.position_codec)
            self._send(uri, [document.diagnostic(not_checked("", document.text, whereabouts.failure))])

    def _publish(self, root: Root, path: str) -> None:
        uris = self._uris(root, path)
        for uri in uris:
            self._send(uri, self._diagnostics(self._files(uri)))
        if not uris:
            self._send(self.uri(root, path), self._diagnostics([OpenFile(root, path)]))

    def _diagnostics(self, files: list[OpenFile]) -> list[types.Diagnostic]:
        found = []
        for root, path in files:
            document = self.document(root, path)
            found += [document.diagnostic(remark) for remark in root.remarks(path) if remark.severity]
        return found

    def _send(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))


def _whereabouts(uri: str) -> _Whereabouts:
    """A link has two names, as it has for `check`: first that of the file that it leads to, and then its own."""
    on_disk = to_fs_path(uri.replace("file://localhost/", "file:///", 1))
    if on_disk is None or "\0" in on_disk:
        return _Whereabouts()
    folder, name = os.path.split(on_disk)
    names = []
    for file in dict.fromkeys([os.path.realpath(on_disk), os.path.join(os.path.realpath(folder), name)]):
        try:
            root = find_root(os.path.dirname(file))
        except NoPolicyError:
            continue
        except RepolawError as error:
            return _Whereabouts(failure=str(error))
        path = relative(root, file)
        if ".git" not in path.split("/"):
            names.append((root, path))
    return _Whereabouts(tuple(names))
