"""The files of `.repolaw/`, of the packs that it uses and of the teams that it includes, to one checked policy."""

from collections.abc import Iterator

from repolaw.model.errors import Place, PolicyError, Problem, suggest
from repolaw.model.facts import Fact
from repolaw.model.rules import BASELINE, FOLDER, PACKS, Fault, Policy, Rule
from repolaw.model.values import decode
from repolaw.policy import baseline, faults, guides, pack_copies, programs, settings, teams, unread_names
from repolaw.policy.fields import Fields
from repolaw.policy.origins import ROOT, Origin
from repolaw.policy.project import Project, read_aliases, read_project
from repolaw.policy.references import References
from repolaw.policy.rule_files import Files, RuleFiles, shipped_files

_LONGEST_EXCERPT = 200


def load(files: Files, built_in: dict[str, Fact]) -> Policy:
    """Raises PolicyError with every problem at once."""
    fields = Fields()
    by_origin = files_by_origin(files)
    projects = _read_projects(fields, by_origin, files, built_in)
    policy = _read_policy(fields, projects, by_origin)
    if fields.problems:
        for project in projects:
            files = files | shipped_files(*project.packs)
        raise PolicyError(_with_excerpts(fields.problems, files))
    return policy


def files_by_origin(files: Files) -> dict[Origin, Files]:
    found: dict[Origin, Files] = {ROOT: {}}
    for path, content in files.items():
        found.setdefault(_origin_of(path), {})[path] = content
    return found


def _origin_of(path: str) -> Origin:
    if path.startswith(PACKS):
        return Origin(pack=pack_copies.name_of(path))
    if path.startswith(f"{FOLDER}/"):
        return ROOT
    return Origin(team=path.partition(f"/{FOLDER}/")[0])


def _read_projects(
    fields: Fields, by_origin: dict[Origin, Files], files: Files, built_in: dict[str, Fact]
) -> list[Project]:
    """The root's, then those of its packs, and then its teams' from the outside in."""
    root = read_project(fields, files, ROOT, built_in)
    uses = pack_copies.read_uses(fields, root.top.get("use"))
    if not fields.problems:
        pack_copies.check_copies(fields, uses, files)
    if fields.problems and uses:  # or each mention of a pack's rule would be a second, misleading error
        raise PolicyError(_with_excerpts(fields.problems, files))
    origins = [use.origin for use in uses] + sorted(origin for origin in by_origin if origin.team)
    for use in uses:
        if Origin(team=use.name) in by_origin:
            message = f"the pack `{use.name}` has the name of an included folder, so their ids and groups would collide"
            raise PolicyError(_with_excerpts([Problem(use.place, message, "give the pack another `name`")], files))
    projects = [root]
    for origin in origins:
        with fields.reading(origin):
            projects.append(read_project(fields, files, origin, built_in, root))
    return projects


def _read_policy(fields: Fields, projects: list[Project], by_origin: dict[Origin, Files]) -> Policy:
    root = projects[0]
    facts = root.facts | {fact.name: fact for project in projects for fact in project.own_facts}
    kinds = tuple(dict.fromkeys(kind for project in projects for kind in project.kinds))
    for project in projects:
        _refuse_stray_files(fields, project.origin, by_origin[project.origin])
    rules = _by_id(fields, RuleFiles(fields, root, kinds).read_all(projects, by_origin))
    references = References(fields, rules, projects)
    if not fields.unreadable:  # or a rule that is named might be in the file that could not be read
        references.resolve()
    if not fields.problems:
        _note_faults(fields, projects, facts, list(references.rules.values()))
    listed = baseline.read(fields, fields.documents(BASELINE, by_origin[ROOT].get(BASELINE, b"")))
    baselined = [(references.version_at(id, path), path, target, text, n) for id, path, target, text, n in listed]
    return Policy(
        rules=tuple(references.rules.values()),
        facts=facts,
        groups={name: group for project in projects for name, group in project.own_groups.items()},
        tables={name: table for project in projects for name, table in project.tables.items()},
        exceptions=tuple(references.exceptions),
        kinds=kinds,
        ignore=root.ignore,
        settings=settings.read(fields, root.top),
        baseline=tuple(baselined),
        patterns=tuple(dict.fromkeys(fields.patterns)),
        faults=tuple(sorted(set(fields.faults))),
        aliases=read_aliases(fields, root.top.get("aliases")),
        programs=programs.read_own(fields, _program_files(projects, by_origin), kinds),
        guides=guides.read_patterns(fields, root.top.get("guides")),
        manual=guides.read_manual_of_all(fields, projects),
        include=tuple(map(str, root.include)),
        waivable=tuple(references.waivable),
    )


def _program_files(projects: list[Project], by_origin: dict[Origin, Files]) -> Files:
    """The root's and the packs'."""
    found = {}
    for project in projects:
        origin = project.origin
        for path, content in by_origin[origin].items():
            if path.startswith(origin.program_folder) and not origin.team:
                found[path] = content
    return found


def _refuse_stray_files(fields: Fields, origin: Origin, files: Files) -> None:
    if origin.pack:  # its hash vouches for its files
        return
    singles = [origin.project_file]
    folders = origin.rule_folders
    if origin.is_root:
        singles.append(BASELINE)
        folders += (origin.program_folder,)
    for path in files:
        if path in singles or path.startswith(folders):
            continue
        if path == f"{origin.team}/{BASELINE}":
            hint = "delete it, and run `repolaw baseline --add` to list its findings in the root's"
            fields.refuse(Place(path), "only the root has a baseline", hint)
        elif path.startswith(origin.program_folder):
            fields.refuse(Place(path), "only the root says what programs do", f"move it to {ROOT.program_folder}")
        else:
            hint = suggest(path, singles, f"rules belong below {folders[0]}")
            fields.refuse(Place(path), "repolaw would not read this file", hint)


def _by_id(fields: Fields, rules: list[Rule]) -> dict[str, Rule]:
    by_id: dict[str, Rule] = {}
    for rule in rules:
        first = by_id.setdefault(rule.id, rule)
        if first is rule or not rule.id:
            continue
        hint = "choose another id"
        if first.pack:
            hint += ", or change the pack's rule under `adjust`"
        fields.refuse(rule.place, f"the id `{rule.id}` is already used at {first.place}", hint)
    return by_id


def _note_faults(fields: Fields, projects: list[Project], facts: dict[str, Fact], rules: list[Rule]) -> None:
    for rule in rules:
        if rule.in_force and not rule.pack:
            fields.faults += faults.rule_faults(rule, facts)
    fields.faults += unread_names.unread([project for project in projects if not project.origin.pack], rules)
    fields.faults += _idle_includes(projects)


def _idle_includes(projects: list[Project]) -> Iterator[Fault]:
    folders = [project.origin.team for project in projects if project.origin.team]
    for text in projects[0].include:
        if not text.startswith("!") and not any(teams.is_included([text], folder) for folder in folders):
            yield Fault(text.place, "unused", "", f"`{text}` includes nothing: it matches no folder that has {FOLDER}/")


def _with_excerpts(problems: list[Problem], files: Files) -> list[Problem]:
    lines = {path: decode(content).split("\n") for path, content in files.items()}
    return [problem._replace(excerpt=_excerpt(problem.place, lines)) for problem in problems]


def _excerpt(place: Place, lines_by_file: dict[str, list[str]]) -> str:
    lines = lines_by_file.get(place.file, [])
    if not 1 <= place.line <= len(lines):
        return ""
    return lines[place.line - 1][:_LONGEST_EXCERPT]
