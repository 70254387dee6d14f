"""Every file that people write or bring, as editors, Windows and habit save it."""

import codecs
import unicodedata

import pytest

import repolaw
from repolaw.formats import pull_request

RULES = """\
- id: no-db
  forbid: import
  target: ["pkg:db", "pkg:database/sql", "lib/db.ts"]
  source:
    file: guide.md
    quote: The café's code never talks to the database.
- id: no-todo
  forbid: keep
  target: ["*.py", "*.go", "*.ts"]
  when:
    - text.matches(target, 'TODO$')
- id: no-print
  forbid: keep
  target: ["*.py"]
  when:
    - code.matches(target, 'print($A)')
- id: pinned
  forbid: add-dependency
- id: owned
  forbid: keep
  target: ["*.go"]
  when:
    - owner(target, Who)
  message: ${Who}
- id: urgent
  forbid: merge
  when:
    - pr.label(pressé)
    - pr.number == 7
    - pr.age > 30d
"""
FILES = {
    ".repolaw/rules/rules.yaml": RULES,
    ".repolaw/project.yaml": (
        "version: 1\nexceptions:\n  - rule: no-todo\n    file: a.go\n    reason: déjà vu\n    until: 2999-06-30\n"
    ),
    ".repolaw/baseline.yaml": "version: 1\nfindings:\n  no-db:\n    - {path: a.go, target: pkg:database/sql}\n",
    "guide.md": "# Guide\n\nThe café's code never\ntalks to the database.\n",
    "CODEOWNERS": "*.go @ada @acme/core\n# équipe\n/lib/ @lin\n",
    "pr.json": '{\n  "number": 7,\n  "createdAt": "2020-01-31T00:00:00Z",\n  "labels": [{"name": "pressé"}]\n}\n',
    "go.mod": "module x.io/m\n\ngo 1.22\n\nrequire (\n\tx.io/a v1.0.0 // é\n)\nrequire x.io/b v1.0.0\n",
    "pyproject.toml": '[project]\nname = "me"\ndescription = "é"\ndependencies = ["flask>=2", "rich"]\n',
    "requirements.txt": "requests==2.0\n# é\nhttpx\n",
    "package.json": '{\n  "name": "me",\n  "author": "é",\n  "dependencies": {"react": "18"}\n}\n',
    "tsconfig.json": '{\n  "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["lib/*"]}}\n}\n',
    "a.py": "import db\n# é TODO\nif db:\n    print(1)\n",
    "a.go": 'package a\n\n// é TODO\nimport (\n\t"database/sql"\n)\n',
    "a.ts": 'import { db } from "@/db";\n// é TODO\n',
    "lib/db.ts": "export const db = 1;\n",
}
MANIFESTS = ("go.mod", "pyproject.toml", "requirements.txt", "package.json")


def result(root, name):
    """All that a report says, of the question that reads this file."""
    repository = repolaw.load(root)
    if name == "pr.json":
        report = repository.why("merge", "main", pr=root / name)
    elif name in MANIFESTS:
        content = (root / name).read_bytes()
        (root / name).unlink()
        report = repository.why("write", name, content=content)
    else:
        report = repository.check(all=True)
    found = [
        (str(ruling.action), bearing.rule, bearing.outcome, *(match.message for match in bearing.matches))
        for ruling, bearing in report.bearings()
        if bearing.strength != "default"
    ]
    return report.verdict, sorted(found), [note.reason for note in (*report.suspended, *report.coverage.unread)]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


SAVED = {
    "Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no last line break": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
}
TYPED = [
    (".repolaw/rules/rules.yaml", "- id: pinned", "---\n- id: pinned"),
    (".repolaw/project.yaml", "2999-06-30\n", "30 June 2999\n---\n"),
    (".repolaw/project.yaml", "2999-06-30", "2999/6/30"),
    ("guide.md", "café's", decomposed("café’s")),
    ("pr.json", "pressé", decomposed("Pressé ")),
    ("tsconfig.json", "]}}", "],},} // why"),
    ("a.ts", "// é", "// \0"),
]


def results(repo, names=("a.py", "pr.json", *MANIFESTS)):
    return [result(repo.root, name) for name in names]


@pytest.fixture
def saved(repo):
    repo.commit(FILES)
    repo.git("checkout", "-q", "-b", "topic")
    repo.git("commit", "-q", "--allow-empty", "-m", "more")
    return repo


def test_however_they_are_saved_the_result_is_the_same(saved):
    clean = results(saved)
    assert [len(found) for _, found, _ in clean] == [8, 1, 2, 2, 2, 1]
    assert not any(notes for *_, notes in clean)
    for way, save in SAVED.items():
        assert results(saved.write({name: save(text) for name, text in FILES.items()})) == clean, way


def test_however_they_are_typed_the_result_is_the_same(saved):
    for name, old, new in TYPED:
        assert old in FILES[name]
        clean = result(saved.write(FILES).root, name)
        assert result(saved.write({name: FILES[name].replace(old, new)}).root, name) == clean, new


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (".repolaw/project.yaml", "2999-06-30", "01/02/2999", r"project\.yaml:6: .* more than one"),
        (".repolaw/project.yaml", "version", "```yaml\nversion", "Markdown fence"),
        (".repolaw/project.yaml", "version: ", "version:\xa0", "(?s)project.yaml:1: .*no-break space"),
        (".repolaw/project.yaml", "file: ", "file:\xa0", "(?s)project.yaml:4: .*no-break space"),
        (".repolaw/baseline.yaml", "version: 1", "version:", "write `version: 1`"),
        ("pr.json", "7", '"seven"', "`number` is"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(repo, name, old, new, said):
    repo.write(FILES | {name: FILES[name].replace(old, new)})
    with pytest.raises(repolaw.RepolawError, match=said):
        pull_request.parse(name, (repo.root / name).read_bytes()) if name == "pr.json" else repo.load()
