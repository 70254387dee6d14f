"""Remarks, places and edits in the protocol's types."""

from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from repolaw.lsp.fixes import Insertion
from repolaw.lsp.remarks import Link, Point, Remark, Span
from repolaw.lsp.spans import lines_of
from repolaw.model.errors import Place

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
}


class Document:
    """A file's text, with the units in which the editor counts its columns."""

    def __init__(self, root: str, text: str, codec: PositionCodec) -> None:
        self.root = root
        self.text = text
        self.lines = lines_of(text)
        self.codec = codec

    def point(self, position: types.Position) -> Point:
        lines = [line + "\n" for line in self.lines]  # pygls takes a column at the very end for one too many
        found = self.codec.position_from_client_units(lines, position)
        return Point(found.line, min(found.character, len(self.lines[found.line])))

    def range(self, span: Span) -> types.Range:
        start, end = types.Position(*span.start), types.Position(*span.end)
        return self.codec.range_to_client_units(self.lines, types.Range(start, end))

    def edit(self, insertion: Insertion) -> types.TextEdit:
        return types.TextEdit(self.range(Span(insertion.at, insertion.at)), insertion.text)

    def diagnostic(self, remark: Remark) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range(remark.span),
            message=remark.message,
            severity=_SEVERITIES[remark.severity or "information"],
            code=remark.code or None,
            code_description=self._description(remark.source),
            source="repolaw",
            related_information=[self._related(link) for link in remark.links] or None,
        )

    def _description(self, source: Place | str | None) -> types.CodeDescription | None:
        if isinstance(source, Place):
            return types.CodeDescription(f"{Path(self.root, source.file).as_uri()}#L{source.line or 1}")
        if source:
            return types.CodeDescription(source)
        return None

    def _related(self, link: Link) -> types.DiagnosticRelatedInformation:
        start = types.Position(max(link.place.line - 1, 0), 0)
        location = types.Location(Path(self.root, link.place.file).as_uri(), types.Range(start, start))
        return types.DiagnosticRelatedInformation(location, link.label)
