"""pygls's own language client, in front of the real `repolaw lsp`."""

import asyncio
import textwrap
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from conftest import BIN
from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 60


class Client:
    def __init__(self, root):
        self.root = root
        self.texts = {}
        self.published = {}
        self.messages = []
        self.watched = []
        self._versions = Counter()
        self._loop = asyncio.new_event_loop()
        self._client = LanguageClient("tests", "1")

        @self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            if params.version in (None, self._versions[params.uri]):  # or it is about an older text
                self.published[params.uri] = list(params.diagnostics)

        @self._client.feature(types.WINDOW_SHOW_MESSAGE)
        def show(params):
            self.messages.append(params.message)

        @self._client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def register(params):
            for registration in params.registrations:
                self.watched += [watcher["globPattern"] for watcher in registration.register_options["watchers"]]

    def __enter__(self):
        self._run(self._client.start_io, str(BIN / "repolaw"), "lsp", "--stdio")
        self.process = self._client._server
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        capabilities = types.ClientCapabilities(types.WorkspaceClientCapabilities(did_change_watched_files=watching))
        self._run(self._client.initialize_async, types.InitializeParams(capabilities))
        self._send(self._client.initialized, types.InitializedParams())
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self._run(self._client.shutdown_async, None)
            self._send(self._client.exit, None)
        errors = self._run(self.process.stderr.read)  # it ends once the workers have, too
        self._run(self._client.stop)
        self._loop.close()
        assert errors.decode() == ""
        assert self.messages == []

    def _run(self, function, *arguments):
        async def call():
            return await asyncio.wait_for(function(*arguments), PATIENCE)

        return self._loop.run_until_complete(call())

    def _send(self, function, params):
        async def call():
            function(params)
            await asyncio.sleep(0.01)

        self._run(call)

    def uri(self, path):
        return (self.root / path).as_uri()

    def _document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, path, text=None):
        self.texts[path] = (self.root / path).read_bytes().decode() if text is None else textwrap.dedent(text)
        self.published.pop(self.uri(path), None)
        item = types.TextDocumentItem(self.uri(path), "", self._versions[self.uri(path)], self.texts[path])
        self._send(self._client.text_document_did_open, types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        """Replaces the whole text, and saves nothing."""
        self.texts[path] = text
        self._versions[self.uri(path)] += 1
        self.published.pop(self.uri(path), None)
        document = types.VersionedTextDocumentIdentifier(self._versions[self.uri(path)], self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self._send(self._client.text_document_did_change, types.DidChangeTextDocumentParams(document, [change]))

    def save(self, path):
        (self.root / path).write_bytes(self.texts[path].encode())
        self._send(self._client.text_document_did_save, types.DidSaveTextDocumentParams(self._document(path)))

    def delete(self, path):
        """From the disk, as its watcher then tells the server."""
        (self.root / path).unlink()
        params = types.DidChangeWatchedFilesParams([types.FileEvent(self.uri(path), types.FileChangeType.Deleted)])
        self._send(self._client.workspace_did_change_watched_files, params)

    def close(self, path):
        del self.texts[path]
        self._send(self._client.text_document_did_close, types.DidCloseTextDocumentParams(self._document(path)))

    def diagnostics(self, path, until=lambda _: True):
        """Waits for the first that are published after the last edit, or for the first that `until` accepts."""
        uri = self.uri(path)

        async def wait():
            while uri not in self.published or not until(self.published[uri]):
                await asyncio.sleep(0.01)

        try:
            self._run(wait)
        except TimeoutError:
            raise AssertionError(f"{path} still has {self.published.get(uri)}") from None
        return self.published[uri]

    def sees(self, path, *rules):
        return self.diagnostics(path, lambda found: sorted(each.code or "" for each in found) == sorted(rules))

    def hover(self, path, line, character):
        params = types.HoverParams(self._document(path), types.Position(line, character))
        answer = self._run(self._client.text_document_hover_async, params)
        return answer and answer.contents.value

    def actions(self, path, line):
        cursor = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(self._document(path), cursor, types.CodeActionContext([]))
        return {
            action.title.split()[0]: action
            for action in self._run(self._client.text_document_code_action_async, params)
        }

    def apply(self, action):
        """Opens the file that it edits, as an editor does. Returns that file."""
        if action.edit.changes:
            [(uri, [edit])] = action.edit.changes.items()
        else:
            creation, change = action.edit.document_changes
            uri, [edit] = creation.uri, change.edits
        file = Path(unquote(uri.removeprefix("file://")))
        file.touch()
        path = str(file.relative_to(self.root))
        if path not in self.texts:
            self.open(path)
        assert edit.range.start == edit.range.end
        lines = self.texts[path].split("\n")
        line, at = lines[edit.range.start.line], edit.range.start.character
        lines[edit.range.start.line] = line[:at] + edit.new_text + line[at:]
        self.type(path, "\n".join(lines))
        return path

    def complete(self, path, text):
        """At the `|` in the text."""
        before, _, after = textwrap.dedent(text).partition("|")
        self.type(path, before + after)
        cursor = types.Position(before.count("\n"), len(before.rpartition("\n")[2]))
        params = types.CompletionParams(self._document(path), cursor)
        return {item.label: item for item in self._run(self._client.text_document_completion_async, params)}

    def underlined(self, path, diagnostic):
        """Columns are in UTF-16 units."""
        lines = [line.encode("utf-16-le") for line in self.texts[path].split("\n")]
        start, end = diagnostic.range.start, diagnostic.range.end
        chosen = lines[start.line : end.line + 1]
        chosen[-1] = chosen[-1][: 2 * end.character]
        chosen[0] = chosen[0][2 * start.character :]
        return "\n".join(line.decode("utf-16-le") for line in chosen)
