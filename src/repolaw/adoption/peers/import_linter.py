"""import-linter's contracts as rules."""

import re
from itertools import chain, permutations

from repolaw.adoption.draft import Draft, any_of
from repolaw.adoption.peers import import_linter_settings, is_on
from repolaw.adoption.peers.import_linter_settings import Contract, Graph, lines
from repolaw.adoption.peers.markers import Exemption, no_exemption
from repolaw.adoption.peers.python_modules import innermost_first, is_within
from repolaw.facts.view import View

TOOL = "import-linter"
_OPTIONS = {"root_package", "root_packages", "include_external_packages", "exclude_type_checking_imports"}
_OPTIONS_OF_NO_EFFECT = {"contracts", "contract_types", "show_timings", "cache_dir"}
_IGNORING_KEYS = ("ignore_imports", "ignored_imports", "allowed_imports")
_ALERTING_KEYS = ("unmatched_ignore_imports_alerting", "unmatched_ignored_imports_alerting")
_COMMON_KEYS = {"id", "name", "type", "broken_contract_guidance", *_IGNORING_KEYS, *_ALERTING_KEYS}
_KEYS_BY_TYPE = {
    "layers": {"layers", "containers", "exhaustive", "exhaustive_ignores"},
    "independence": {"modules"},
    "forbidden": {"source_modules", "forbidden_modules", "allow_indirect_imports", "as_packages"},
    "protected": {"protected_modules", "allowed_importers", "as_packages"},
}


def translate(view: View, draft: Draft) -> Exemption:
    file, options, contracts = import_linter_settings.read(view)
    if options and not contracts:
        draft.untranslated.append(f"{file}: {TOOL}'s settings, which have no contract")
    if contracts:
        graph = Graph(view, options)
        draft.untranslated += [f"{file}: `{key}`" for key in sorted(options.keys() - _OPTIONS - _OPTIONS_OF_NO_EFFECT)]
        for contract in contracts:
            _Translation(draft, file, graph, contract).add()
    return no_exemption


class _Translation:
    """Of one contract."""

    def __init__(self, draft: Draft, file: str, graph: Graph, contract: Contract) -> None:
        self.draft = draft
        self.file = file
        self.graph = graph
        self.contract = contract
        self.kind = str(contract.get("type"))
        self.name = str(contract.get("name", self.kind))
        self.as_packages = is_on(contract.get("as_packages", True))
        self.rule_ids: list[str] = []

    def add(self) -> None:
        translators = {
            "layers": self._add_layers,
            "independence": self._add_independence,
            "forbidden": self._add_forbidden,
            "protected": self._add_protected,
        }
        if self.kind not in translators:
            self.draft.untranslated.append(f"{self.file}: the contract `{self.name}` of the type `{self.kind}`")
            return
        for key in sorted(self.contract.keys() - _COMMON_KEYS - _KEYS_BY_TYPE[self.kind]):
            self._leave_out(f"`{key}`")
        translators[self.kind]()
        if not self.rule_ids:
            self._leave_out("all", "names too few modules that are here")
        for key in _IGNORING_KEYS:
            for line in lines(self.contract.get(key)):
                self._ignore(line, must_match=key != "allowed_imports" and self._alerts)

    def _leave_out(self, what: str, why: str = "") -> None:
        text = f"{self.file}: {what} of {TOOL}'s contract `{self.name}`"
        self.draft.untranslated.append(f"{text}, which {why}" if why else text)

    def _modules(self, key: str, *, may_be_external: bool = False) -> list[str]:
        """Without those for which import-linter would refuse the contract."""
        if wildcards := [name for name in lines(self.contract.get(key)) if "*" in name]:
            self.draft.notes.append(f"`{wildcards[0]}` stands for the modules of today; add new ones by hand")
        found = []
        for module in self.graph.expanded(self.contract.get(key)):
            is_external = may_be_external and not self.graph.is_internal(module)
            if is_external and not self.graph.has_externals:
                self._leave_out(f"`{module}`", "needs `include_external_packages`; it is banned here all the same")
            elif is_external and "." in module:
                self._leave_out(f"`{module}`", f"{TOOL} refuses as part of a package; it is banned here all the same")
            if is_external or self._exists(module):
                found.append(module)
        return found

    def _exists(self, module: str) -> bool:
        if module not in self.graph.modules:
            self._leave_out(f"the module `{module}`", "does not exist")
        return module in self.graph.modules

    def _patterns(self, *modules: str) -> list[str]:
        return [each for module in modules for each in self.graph.patterns_for(module, as_package=self.as_packages)]

    def _group(self, name: str, members: dict[str, list[str]]) -> str:
        group = self.draft.name(name)
        self.draft.group(group, members, self.name)
        return group

    def _members(self, modules: list[str]) -> dict[str, list[str]]:
        return {module: self._patterns(module) for module in innermost_first(modules)}

    def _rule(self, **keys: object) -> None:
        remedy = " ".join(lines(self.contract.get("broken_contract_guidance")))
        self.rule_ids.append(self.draft.rule(TOOL, self.file, self.name, **keys, remedy=remedy))

    def _chain_rule(self, target: list[str], when: list[str], message: str) -> None:
        chains = {"without": self.graph.unseen_flags, "within": self.graph.everything}
        self._rule(forbid="keep", target=target, when=when, chains=chains, message=message)

    def _import_rule(self, importers: list[str], when: list[str], message: str) -> None:
        when = [f"path.matches(file, {any_of(importers)})", *when]
        unless = [f"is({flag})" for flag in self.graph.unseen_flags]
        self._rule(forbid="import", when=when, unless=unless, message=message)

    def _add_forbidden(self) -> None:
        sources = self._modules("source_modules")
        banned = self._modules("forbidden_modules", may_be_external=True)
        apart = [source for source in sources if not any(self._overlap(source, each) for each in banned)]
        if apart and banned:
            self._forbid(self._patterns(*apart), self._members(banned))
        for source in sources:
            if source not in apart:
                self._add_overlapping(source, [each for each in banned if each != source])

    def _overlap(self, one: str, other: str) -> bool:
        return one == other or (self.as_packages and (is_within(one, other) or is_within(other, one)))

    def _add_overlapping(self, source: str, banned: list[str]) -> None:
        """The modules that two packages share count for the inner one."""
        if apart := [each for each in banned if not self._overlap(source, each)]:
            self._forbid(self._patterns(source), self._members(apart))
        for each in banned:
            if each in apart:
                continue
            if is_within(each, source):
                self._forbid(self._without(source, each), self._members([each]))
            else:
                self._forbid(self._patterns(source), {each: self._without(each, source)})

    def _without(self, outer: str, *inner: str) -> list[str]:
        taken_out = [f"!{pattern}" for each in inner for pattern in self.graph.modules.whole(each)]
        return [*self._patterns(outer), *taken_out]

    def _forbid(self, sources: list[str], banned: dict[str, list[str]]) -> None:
        if not sources:
            return
        group = self._group("off_limits", banned)
        if is_on(self.contract.get("allow_indirect_imports")):
            self._import_rule(sources, [f"{group}(target, To)"], "${file} must not import ${To}")
        else:
            self._chain_rule(sources, [f"imports.reach(target, {group}, To)"], "${target} must not lead to ${To}")

    def _add_protected(self) -> None:
        guarded = self._modules("protected_modules", may_be_external=True)
        allowed = self._patterns(*self._modules("allowed_importers"))
        nested = {one for one, other in permutations(guarded, 2) if self._overlap(one, other)}
        batches = [[module] for module in sorted(nested)]  # in one group, an inner module would hide the outer
        if apart := [module for module in guarded if module not in nested]:
            batches.insert(0, apart)
        for modules in batches:
            group = self._group("protected", self._members(modules))
            when = [f"{group}(target, To)", f"not {group}(file, To)"]
            if allowed:
                when.append(f"not path.matches(file, {any_of(allowed)})")
            self._import_rule(self.graph.everything, when, "${To} is protected from ${file}")

    def _add_independence(self) -> None:
        modules = self._modules("modules")
        if len(modules) > 1 and not self._has_nested(modules):
            group = self._group("independent", self._members(modules))
            self._chain_rule([], _leads_to_another_member(group), "${From} must be independent of ${To}")

    def _has_nested(self, modules: list[str]) -> bool:
        for inner, outer in permutations(modules, 2):
            if is_within(inner, outer):
                self._leave_out(f"`{inner}`", f"lies within `{outer}`")
                return True
        return False

    def _add_layers(self) -> None:
        if not lines(self.contract.get("containers")):
            self._add_layers_in("")
        for container in self._modules("containers"):
            self._add_layers_in(f"{container}.")
            if is_on(self.contract.get("exhaustive")):
                self._add_exhaustive(container)

    def _add_layers_in(self, prefix: str) -> None:
        """`a | b` are independent of each other, and `a : b` are one layer."""
        layers: dict[str, list[str]] = {}
        levels: list[str | list[str]] = []
        for line in lines(self.contract.get("layers")):
            siblings = self._siblings(prefix, line)
            layers |= siblings
            if len(siblings) > 1:
                levels.append(list(siblings))
            else:
                levels += siblings
        if len(layers) < 2 or self._has_nested(list(chain.from_iterable(layers.values()))):
            return
        group = self._group("tier", {name: self._patterns(*modules) for name, modules in layers.items()})
        when = _leads_to_another_member(group)
        if len(levels) > 1:
            self.draft.order(f"{group}_above", levels)
            when.append(f"not {group}_above(From, To)")
        self._chain_rule([], when, "the layer ${From} must not lead to ${To}")

    def _siblings(self, prefix: str, line: str) -> dict[str, list[str]]:
        """The layers of one line, each with its modules."""
        found = {}
        for written in line.split("|"):
            if names := self._layer(prefix, written):
                found["+".join(names)] = [prefix + name for name in names]
        return found

    def _layer(self, prefix: str, written: str) -> list[str]:
        """One in brackets need not exist."""
        found = []
        for bracket, name in re.findall(r"(\(?)([\w.]+)", written):
            if bracket and prefix + name not in self.graph.modules:
                self.draft.notes.append(f"the optional layer `{prefix}{name}` does not exist; add it once it does")
            elif self._exists(prefix + name):
                found.append(name)
        return found

    def _add_exhaustive(self, container: str) -> None:
        written = " ".join([*lines(self.contract.get("layers")), *lines(self.contract.get("exhaustive_ignores"))])
        declared = [f"{container}.{name}" for name in re.findall(r"[\w.]+", written) if "." not in name]
        target = self._without(container, *(name for name in declared if name in self.graph.modules))
        target += [f"!{pattern}" for pattern in self.graph.modules.own_file(container)]
        remedy = "Move it into one, or add its layer to the policy."
        message = f"${{target}} is in no layer of {container}"
        name = f"{self.name} is exhaustive"
        self.draft.rule(TOOL, self.file, name, forbid="keep", target=target, message=message, remedy=remedy)

    @property
    def _alerts(self) -> bool:
        return all(str(self.contract.get(key, "error")).lower() == "error" for key in _ALERTING_KEYS)

    def _ignore(self, line: str, *, must_match: bool) -> None:
        left, _, right = line.partition("->")
        pairs = self.graph.imports_that_fit(left, right)
        if not pairs:
            if must_match:
                self._leave_out(f"`{line}`", f"matches no import, so that {TOOL} fails")
            return
        files: set[str] = set()
        targets: set[str] = set()
        for importer, imported in pairs:
            files.update(self.graph.modules.own_file(importer))
            targets.update(self.graph.modules.own_file(imported))
        for id in self.rule_ids:
            self.draft.exception(id, f"ignored in {self.file}", file=sorted(files), target=sorted(targets))


def _leads_to_another_member(group: str) -> list[str]:
    return [f"{group}(target, From)", f"imports.enter(target, {group}, To)", "From != To"]
