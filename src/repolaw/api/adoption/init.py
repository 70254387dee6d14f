"""`init`: a first policy that fits the repository as it is."""

import os
from collections import Counter
from contextlib import suppress

from repolaw.actions import dependencies
from repolaw.api.adoption import depguard, import_linter, tach
from repolaw.api.adoption.draft import Draft
from repolaw.api.repository import Repository
from repolaw.extract.facts import files
from repolaw.extract.scanning import family_of
from repolaw.extract.scene import Scene
from repolaw.model import patterns
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.languages import language_of
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.model.values import counted
from repolaw.store.cache import Cache
from repolaw.store.folders import write_whole

_SECRETS = ("*.env", ".env.*", "*.pem", "*.key", "*.p12", "id_rsa")
_NOT_SECRET = ("!*{example,sample,template}*", "!{testdata,fixtures,test,tests,_tests,__mocks__}")
_TESTS = ("!*_test.go", "!*.{test,spec}.*", "!test_*.py", "!{tests,__tests__}")
_MOST_LAYERS = 20


def _layers(scene: Scene, sources: list[str], draft: Draft) -> None:
    """The folders side by side where most of the code is, each above those that it imports more than they do it."""
    top = ""
    while True:
        sizes = Counter(
            path[: cut + 1] for path in sources if path.startswith(top) and (cut := path.find("/", len(top))) > 0
        )
        if not sizes or (biggest := sizes.most_common(1)[0])[1] < 0.75 * sum(sizes.values()):
            break
        top = biggest[0]
    folders = [folder for folder, _ in sizes.most_common(_MOST_LAYERS)]

    def home(path: str) -> str:
        return folder if (folder := path[: path.find("/", len(top)) + 1]) in folders else ""

    scene.view.graph.read(sources)
    edges = Counter((home(path), home(each.target)) for path in sources for each in scene.view.graph.of(path))
    edges = Counter({(a, b): number for (a, b), number in edges.items() if a and b and a != b})
    left, order = sorted({folder for pair in edges for folder in pair}), []
    while left:
        shares = {a: (sum(edges[b, a] for b in left), sum(edges[a, b] for b in left)) for a in left}
        order.append(min(left, key=lambda a: shares[a][0] / (sum(shares[a]) or 1)))
        left.remove(order[-1])
    if order:
        names = {folder: folder[len(top) : -1] for folder in order}
        members = {}
        for folder, name in names.items():
            inside = [path for path in scene.snapshot.files if path.startswith(folder)]
            members[name] = [
                patterns.escape(folder),
                *(t for t in _TESTS if any(patterns.winner([t[1:]], [p]) for p in inside)),
            ]
        draft.group("layer", members, "In the order that today's imports suggest. Merge, rename and reorder them.")
        draft.order("layer_above", names.values())
        against = sum(number for (a, b), number in edges.items() if order.index(a) > order.index(b))
        draft.notes.append(
            f"{counted(len(order), 'layer')}; {against} of the {edges.total()} imports between them point up"
        )


def _secrets(scene: Scene, draft: Draft) -> None:
    git = scene.snapshot.git
    paths = [*scene.snapshot.files, *(path for path, state in (git.status() if git else {}).items() if state == "!!")]
    found = [path for path in paths if patterns.winner([*_SECRETS, *_NOT_SECRET], [path])]
    if wanted := [text for text in _SECRETS if any(patterns.winner([text], [path]) for path in found)]:
        draft.group(
            "secret", [*wanted, *_NOT_SECRET], "Strictly: nobody edits these through an agent, or commits them."
        )
    if exposed := [path for path in found if scene.snapshot.is_file(path)]:
        draft.notes.append(
            f"{counted(len(exposed), 'file')} that git does not ignore, such as {exposed[0]}, count as secrets, so a"
            " commit that changes one is strictly forbidden and cannot be baselined. Ignore it and run"
            f' `git rm --cached` on it, or add "!{exposed[0]}" to the group `secret`'
        )


def _dependencies(scene: Scene, draft: Draft) -> None:
    names: set[str] = set()
    for path in filter(dependencies.is_manifest, scene.snapshot.files):
        with suppress(UndecidedError):
            names |= dependencies.declared(scene.snapshot, path) if not files.is_test(path) else set()
    draft.table(
        "approved_dependency", [f"pkg:{name}" for name in sorted(names)], "Today's. Adding another is a question."
    )
    draft.notes.append(f"{len(names)} dependencies approved")


def _drafted(scene: Scene) -> tuple[Draft, list[str]]:
    draft, special = Draft(), {"generated": files.file_generated, "vendored": files.file_vendored}
    code = [path for path in scene.snapshot.files if family_of(path)]
    languages = Counter(str(language_of(path)) for path in code)
    header = [
        "Languages: "
        + (", ".join(f"{name} ({size})" for name, size in languages.most_common()) or "none with imports")
        + "."
    ]
    for what, test in special.items():
        found = []
        for path in code:
            with suppress(UndecidedError):
                found += [path] * test(scene, path)
        header += (
            [f"Seen as {what}: {counted(len(found), 'file')}, such as {found[0]}. A group `{what}` adds more."]
            if found
            else []
        )
        code = sorted(set(code) - set(found))
    for tool in (import_linter, tach, depguard):
        try:
            tool.translate(scene.view, draft)
        except (UndecidedError, AttributeError, KeyError, TypeError) as error:
            name = tool.__name__.rpartition(".")[2].replace("_", "-")
            draft.untranslated.append(f"{name}'s settings, which could not be read: {error}")
    if not {"import-linter", "tach"} & set(draft.rules):
        _layers(scene, [path for path in code if not files.is_test(path)], draft)
    _secrets(scene, draft)
    _dependencies(scene, draft)
    return draft, header


def init(folder: str) -> list[str]:
    root = os.path.realpath(folder)
    if os.path.lexists(os.path.join(root, PROJECT)):
        raise RepolawError(f"{PROJECT} exists, and `init` overwrites nothing", "edit it, or move it away first")
    blank = Repository(root, Cache(root, enabled=False), {})
    draft, header = _drafted(blank.scene("check"))
    header += [f"Not translated: {each}" for each in draft.untranslated]
    lines = [
        "# " + " ".join(line.split())
        for line in ("The team's decisions. `repolaw rules list` shows what they switch on.", *header)
    ]
    lines += ["version: 1", "use: [codebase]  # also: process, and for agents consequences and judge"]
    lines += [line for name, body in draft.sections.items() if body for line in ("", f"{name}:", *body)]
    written = {PROJECT: "\n".join(lines) + "\n"} | {
        f"{FOLDER}/rules/{t}.yaml": "\n".join(r) for t, r in draft.rules.items()
    }
    if taken := [path for path in written if os.path.lexists(os.path.join(root, path))]:
        raise RepolawError(f"{taken[0]} exists, and `init` overwrites nothing", "move it away first")
    encoded = {path: text.encode(errors="backslashreplace") for path, text in written.items()}
    blank.under(encoded)  # what does not load is not written
    for path, content in reversed(encoded.items()):
        write_whole(os.path.join(root, path), content)
    translated = [f"{counted(len(rules), 'rule')} from {tool}" for tool, rules in draft.rules.items()]
    return [*(f"wrote {path}" for path in written), *(f"  {note}" for note in (*header, *translated, *draft.notes))]
