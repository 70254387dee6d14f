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
from repolaw.lsp.roots import Root
from repolaw.lsp.wire import Document
from repolaw.model.errors import NoPolicyError
from repolaw.model.values import decode
from repolaw.policy.roots import find_root
from repolaw.repo.snapshots import relative

_SECONDS_BETWEEN_LOOKS = 1.0


class OpenFile(NamedTuple):
    root: Root
    path: str


class Editor(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, pygls need not count lines. It counts a form feed as a line break, and editors do not.
        super().__init__("repolaw", __version__, types.TextDocumentSyncKind.Full)
        self.files: dict[str, OpenFile] = {}  # by address: those that lie under a policy
        self._open: set[str] = set()
        self._roots: dict[str, Root] = {}
        self._following: asyncio.Task[None] | None = None

    def open(self, uri: str) -> None:
        self._open.add(uri)
        self._place(uri)
        if self._following is None:
            self._following = asyncio.create_task(self._follow_the_disk())

    def edit(self, uri: str) -> None:
        if file := self.files.get(uri):
            file.root.edit(file.path, self.workspace.get_text_document(uri).source)

    def close(self, uri: str) -> None:
        self._open.discard(uri)
        self._release(uri)

    def refresh(self) -> None:
        for root in self._roots.values():
            root.refresh()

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
        opened = (uri for uri, file in self.files.items() if file == (root, path))
        return next(opened, Path(root.folder, path).as_uri())

    async def _follow_the_disk(self) -> None:
        """Not every editor can watch files, so the server looks for itself."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            for uri in self._open:
                self._place(uri)
            for root in self._roots.values():
                root.follow_the_disk()

    def _place(self, uri: str) -> None:
        """Its root changes when a policy is made, deleted or included."""
        folder, path = _located(uri)
        if (file := self.files.get(uri)) and file.root.folder == folder:
            return
        self._release(uri)
        if folder:
            if folder not in self._roots:
                self._roots[folder] = Root(folder, self._publish)
            self.files[uri] = OpenFile(self._roots[folder], path)
            self.edit(uri)

    def _release(self, uri: str) -> None:
        file = self.files.pop(uri, None)
        if file is None:
            return
        if file not in self.files.values():  # it may be open under a link's name too
            file.root.close(file.path)
        if not file.root.texts:
            self._roots.pop(file.root.folder).withdraw()
        if uri != self.uri(*file):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _publish(self, root: Root, path: str) -> None:
        document = self.document(root, path)
        diagnostics = [document.diagnostic(remark) for remark in root.remarks(path) if remark.severity]
        uris = [uri for uri, file in self.files.items() if file == (root, path)]
        for uri in uris or [self.uri(root, path)]:
            version = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))


def _located(uri: str) -> tuple[str, str]:
    """The root, and the path from there. Both are empty for what no policy answers for."""
    on_disk = to_fs_path(uri)
    if on_disk is None:
        return "", ""
    on_disk = os.path.realpath(on_disk)
    try:
        root = find_root(os.path.dirname(on_disk))
    except NoPolicyError:
        return "", ""
    path = relative(root, on_disk)
    if ".git" in path.split("/"):
        return "", ""
    return root, path
