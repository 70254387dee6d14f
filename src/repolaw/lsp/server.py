"""The protocol's notifications and requests."""

import os
import sys
from collections.abc import Iterator

from lsprotocol import types

from repolaw.lsp import completion, fixes
from repolaw.lsp.editor import Editor, OpenFile
from repolaw.lsp.remarks import Point, Remark, Span
from repolaw.model.errors import RepolawError
from repolaw.policy.sources import ENDINGS, is_in_a_policy

editor = Editor()


def serve() -> None:
    """pygls closes its output at the end, so it gets a copy."""
    try:
        editor.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        editor.stop()


@editor.feature(types.INITIALIZED)
def watch_files(_: types.InitializedParams) -> None:
    """A finding in an open file may come or go with any other file. An editor tells of those only if it is asked."""
    workspace = editor.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        editor.client_register_capability(types.RegistrationParams([registration]))


@editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    editor.open(params.text_document.uri)


@editor.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    editor.edit(params.text_document.uri)


@editor.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    editor.edit(params.text_document.uri)


@editor.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    editor.close(params.text_document.uri)


@editor.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(_: types.DidChangeWatchedFilesParams) -> None:
    editor.note_a_change_on_disk()


@editor.feature(types.SHUTDOWN)
def shut_down(_: None) -> None:
    editor.stop()


@editor.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    file = editor.file(params.text_document.uri)
    if file is None:
        return None
    document = editor.document(*file)
    point = document.point(params.position)
    remarks = [remark for remark in _remarks_at(file, Span(point, point)) if remark.circle]
    if not remarks:
        return None
    text = "\n\n---\n\n".join(dict.fromkeys(remark.circle for remark in remarks))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), document.range(remarks[0].span))


@editor.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    """For the findings anywhere on these lines, since some editors send only the cursor's place."""
    file = editor.file(params.text_document.uri)
    if file is None:
        return []
    lines = Span(Point(params.range.start.line, 0), Point(params.range.end.line + 1, -1))
    actions: dict[tuple[str, str], types.CodeAction] = {}
    for remark in _remarks_at(file, lines):
        for title, path, insertion in _fixes(file, remark):
            actions[title, insertion.text] = types.CodeAction(
                title=title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[editor.document(*file).diagnostic(remark)],
                edit=_workspace_edit(OpenFile(file.root, path), insertion),
            )
    return list(actions.values())


@editor.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "("]))
async def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    file = editor.file(params.text_document.uri)
    if file is None or not is_in_a_policy(file.path) or not file.path.endswith(ENDINGS):
        return []
    document = editor.document(*file)
    end = document.point(params.position)
    typed = document.range(Span(Point(end.line, completion.word_start(document.lines[end.line], end.column)), end))
    try:
        vocabulary = await file.root.vocabulary()
    except RepolawError:  # the file's diagnostics say why
        return []
    return [_item(each, typed) for each in completion.suggestions(vocabulary, file.path, document.lines, end)]


def _item(suggestion: completion.Suggestion, typed: types.Range) -> types.CompletionItem:
    return types.CompletionItem(
        label=suggestion.word,
        detail=suggestion.detail or None,
        documentation=types.MarkupContent(types.MarkupKind.Markdown, suggestion.meaning),
        text_edit=types.TextEdit(typed, suggestion.word),
    )


def _remarks_at(file: OpenFile, span: Span) -> list[Remark]:
    return [remark for remark in file.root.remarks(file.path) if remark.span.touches(span)]


def _fixes(file: OpenFile, remark: Remark) -> Iterator[tuple[str, str, fixes.Insertion]]:
    """Each with its title, and the file that it goes into."""
    if remark.waiving and (comment := fixes.waiver(file.path, file.root.texts[file.path], remark.waiving)):
        yield f"Waive {remark.code} here, with a comment", file.path, comment
    if new := remark.exception:
        project = editor.document(file.root, new.file)
        if entry := fixes.exception(project.text, new):
            yield f"Add an exception to {remark.code} in {new.file}", new.file, entry


def _workspace_edit(file: OpenFile, insertion: fixes.Insertion) -> types.WorkspaceEdit:
    """A policy need not have a project.yaml yet."""
    uri = editor.uri(*file)
    edit = editor.document(*file).edit(insertion)
    if file.root.has(file.path):
        return types.WorkspaceEdit(changes={uri: [edit]})
    identifier = types.OptionalVersionedTextDocumentIdentifier(uri, None)
    return types.WorkspaceEdit(document_changes=[types.CreateFile(uri), types.TextDocumentEdit(identifier, [edit])])
