"""Frameworks, aliases, components, and the ways to use a file that are no `import`."""

import json
import random

import pytest
from reading import imports, matches, rule

from repolaw import PolicyError
from repolaw.languages.javascript import scanner, tree_scanner
from repolaw.languages.registry import language_of

B = {"b.ts": "", "c/d.ts": "", "c/e.vue": "", "c/f/g.ts": ""}
FORMS = {
    "JSDoc's tag": ("a.js", '/**\n * @import {A,\n * B} from "./b.js"\n */', ["b.ts type-only"]),
    "JSDoc's type": ("a.js", "/** @param {Array<import('./b').A>} a */", ["b.ts type-only"]),
    "JSDoc's example": ("a.js", "/** @example import('./b') */\n// @import {A} from './b'", []),
    "JSDoc in TypeScript": ("a.ts", "/** @type {import('./b').A} */", []),
    "a reference": ("a.ts", '/// <reference path="b.ts" />\n/// <reference lib="dom" />', ["b.ts type-only"]),
    "a reference to types": ("a.ts", '/// <reference types="vite/client" />', ["pkg:vite/client type-only"]),
    "a glob": ("a.ts", "import.meta.glob('./c/*')", ["c/d.ts dynamic", "c/e.vue dynamic"]),
    "an eager glob": ("a.ts", "import.meta.glob<A>('./c/**/*.(ts|js)', {eager: true})", ["c/d.ts", "c/f/g.ts"]),
    "a list of globs": ("a.ts", "import.meta.glob(['/c/**/*.{ts,vue}', '!**/*.ts'])", ["c/e.vue dynamic"]),
    "a glob in a comment": ("a.ts", "// import.meta.glob('./c/*')", []),
    "a worker": ("a.ts", "new Worker(new URL('b.js', import.meta.url))", ["b.ts dynamic"]),
    "a folder's address": ("a.ts", "new URL('./c', import.meta.url); new URL('./b.ts', base)", []),
    "require.resolve": ("a.js", "require.resolve('./b'); import.meta.resolve('x')", ["b.ts dynamic", "pkg:x dynamic"]),
    "Astro": (
        "a.astro",
        "---\nimport './b'\n---\n<p>{await import('./c/d')}</p><script>import './c/e.vue'</script>",
        ["b.ts", "c/d.ts dynamic", "c/e.vue"],
    ),
    "MDX": (
        "a.mdx",
        "---\nimport: 1\n---\nimport {\n  A } from './b'\n\nWe import things.\n\n```js\nimport './c/d'\n```\n",
        ["b.ts"],
    ),
    "a script's source": ("a.vue", '<script src="./b.ts" />\n<script>import "./c/d"</script>', ["b.ts", "c/d.ts"]),
    "a generic component": ("a.vue", "<script setup generic=\"T extends A<B>\">import './b'</script>", ["b.ts"]),
    "a script in a comment": ("a.vue", "<!-- <script>import './b'</script> -->", []),
    "a glob with a base": ("a.ts", "(import.meta as any).glob('./*.ts', {base: './c'})", ["c/d.ts dynamic"]),
    "a glob of all but some": ("a.ts", "import.meta.glob('./c/**/!(d).ts')", ["c/f/g.ts dynamic"]),
    "createRequire": (
        "a.mjs",
        "const load = createRequire(import.meta.url); load('./b'); createRequire(a).resolve('./c/d')",
        ["b.ts", "c/d.ts dynamic"],
    ),
    "a script in an expression": (
        "a.astro",
        "<!-- a -->\n---\nimport './b'\n---\n{a && (<script>import './c/d'</script>)}{b && <script src='./c/e.vue'/>}",
        ["b.ts", "c/d.ts", "c/e.vue"],
    ),
    "styles": ("a.vue", "<style src='./b.ts'></style><style>@import './c/d.ts'; @use 'x';</style>", ["b.ts", "c/d.ts"]),
    "a script in a component's docs": ("a.vue", "<docs><script>import './b'</script></docs>", []),
    "an import in markup": ("a.svelte", "{#await import('./b') then b}{b}{/await}", ["b.ts dynamic"]),
}


@pytest.mark.parametrize(("path", "code", "expected"), FORMS.values(), ids=FORMS)
def test_forms(repo, path, code, expected):
    assert imports(repo, {path: code, **B}) == expected


KIT = {
    "w/svelte.config.js": "",
    "w/tsconfig.json": '{"extends": "./.svelte-kit/tsconfig.json"}',
    "w/src/lib/index.ts": "",
}
NUXT = {"nuxt.config.ts": "", "tsconfig.json": '{"references": [{"path": "./.nuxt/tsconfig.app.json"}]}'}
NUXT_4 = {**NUXT, "app/u.ts": "", "u.ts": "", "shared/t.ts": ""}
BUILT = {
    "package.json": '{"workspaces": ["lib"]}',
    "lib/package.json": json.dumps(
        {
            "name": "lib",
            "main": "stub.cjs",
            "exports": {"types": "./a.d.ts", "import": "./dist/a.js", "require": "./stub.cjs"},
        }
    ),
    "lib/stub.cjs": "",
    "lib/a.d.ts": "",
    "lib/src/public/a.ts": "",
}
LAYOUTS = {
    "$lib": ({"w/a.ts": "import '$lib'", **KIT}, ["w/src/lib/index.ts"]),
    "SvelteKit's own": ({"w/a.ts": "import '$app/state'; import './$types'", **KIT}, ["pkg:$app/state", "pkg:$types"]),
    "$lib elsewhere": ({"a.ts": "import '$lib'", **KIT}, ["!$lib"]),
    "Nuxt 4": (
        {"a.ts": "import '~/u'; import '~~/u'; import '#shared/t'", **NUXT_4},
        ["app/u.ts", "shared/t.ts", "u.ts"],
    ),
    "Nuxt 3": ({"a.ts": "import '@/u'; import '#imports'", **NUXT, "u.ts": ""}, ["pkg:#imports", "u.ts"]),
    "sources that a setting has moved": ({"a.ts": "import '~/x/u'", **NUXT, "client/x/u.ts": ""}, ["!~/x/u"]),
    "a glob through an alias": (
        {"a.ts": "import.meta.glob('~/app/*')", "nuxt.config.ts": "", "app/u.ts": ""},
        ["app/u.ts dynamic"],
    ),
    "a file that is generated": ({"a.ts": "import '~~/made.json'", **NUXT_4}, ["!~~/made.json", "made.json"]),
    "a layer": ({"layers/a/app/a.ts": "import '#shared/t'", "layers/a/nuxt.config.ts": "", **NUXT_4}, ["shared/t.ts"]),
    "an address through an alias": ({"a.ts": "new URL('~/u.ts', import.meta.url)", **NUXT_4}, ["app/u.ts dynamic"]),
    "a component through an unknown alias": ({"a.ts": "import 'parts/B.svelte'"}, ["!parts/B.svelte"]),
    "a package under other names": (
        {
            "a.ts": "import 'one'\nimport 'two'\nimport '#three'",
            "package.json": json.dumps(
                {
                    "workspaces": ["lib"],
                    "dependencies": {"one": "file:lib", "two": "workspace:@x/lib@*"},
                    "imports": {"#three": "@x/lib"},
                }
            ),
            "lib/package.json": '{"name": "@x/lib", "main": "dist/index.js"}',
            "lib/src/lib/index.ts": "",
        },
        ["lib/src/lib/index.ts"] * 3,
    ),
    "a build that is not traced": ({"a.ts": "import 'lib'", **BUILT}, ["!lib", "lib/src/a"]),
    "a build that its tsconfig traces": (
        {
            "a.ts": "import 'lib'",
            **BUILT,
            "lib/tsconfig.json": '{"compilerOptions": {"paths": {"lib": ["src/public/a"]}}}',
        },
        ["lib/src/public/a.ts"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(repo, files, expected):
    assert imports(repo, files) == expected


def test_a_build_that_is_not_traced_may_be_of_any_source(repo):
    repo.policy("{id: r, forbid: import, target: [lib/src/public/]}").write({"a.ts": "import 'lib'", **BUILT})
    assert repo.load().check().verdict == "undetermined"


def test_generated_settings_on_the_disk_change_nothing(repo):
    generated = '{"compilerOptions": {"paths": {"$lib": ["../other.ts"]}}}'
    repo.commit({".gitignore": ".svelte-kit", "w/other.ts": "", "w/.svelte-kit/tsconfig.json": generated})
    assert imports(repo, {"w/a.ts": "import '$lib'", **KIT}) == ["w/src/lib/index.ts"]


@pytest.mark.parametrize(
    ("aliases", "module", "expected"),
    [
        ('{"~/": c/}', "~/f/g", "c/f/g.ts"),
        ('{"@": c}', "@/d", "c/d.ts"),
        ('{"@/": ./}', "@/b", "b.ts"),
        ('{"@": c}', "@scope/other", "pkg:@scope/other"),
        ('{"#c/*": c/*.ts}', "#c/d", "c/d.ts"),
        ("{db: b.ts}", "db", "b.ts"),
        ('{"~/": [c/, two/]}', "~/d", "two/d.ts"),
        ('{"~icons/": "pkg:icons"}', "~icons/home", "pkg:icons/home"),
    ],
)
def test_declared_aliases(repo, aliases, module, expected):
    repo.policy(project=f"aliases: {aliases}")
    assert imports(repo, {"two/a.ts": f"import '{module}'", "two/d.ts": "", **B}) == [expected]


@pytest.mark.parametrize("aliases", ['{"./a": b/}', '{"~/": []}', '{"~/": ../a}', '{"~/": a/*}', "[a]", "{~: }"])
def test_an_alias_that_could_not_work_is_refused(repo, aliases):
    with pytest.raises(PolicyError, match=r"project\.yaml:1"):
        repo.policy(project=f"aliases: {aliases}").load()


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.vue", '<template>\n<p>log(1)</p></template>\n<script lang="tsx">\nlog(<a/>)</script>', [4]),
        ("a.vue", '<p @click="a = 1; log(1)"\n:b="{c: log(2)}"\nv-for="(d, e) in log(3)">\n{{ log(4) }}', [1, 2, 3, 4]),
        ("a.vue", "<style>a { b: log(1) }</style>\n<script type='application/json'>log(1)</script>", []),
        (
            "a.svelte",
            "<script module>log(1)</script>\n{#each log(2) as a (a.id)}\n<p on:click={() => log(3)}/>",
            [1, 2, 3],
        ),
        ("a.astro", "---\nlog(1)\n---\nlog(2)\n{a.map(b => <p>{log(b)}</p>)}\n<script>log(4)</script>", [2, 5, 6]),
        ("a.astro", "{a && <p><!-- b -->{log(1)}<script>\nlog(2)</script></p>}\n<pre is:raw>{log(3)}</pre>", [1, 2]),
        ("a.mdx", "export const a = log(1)\n\n`{log(2)}` and log(3)\n\n{log(4)}", [1, 5]),
    ],
)
def test_a_code_pattern_sees_the_code_of_a_component(repo, path, text, lines):
    report = repo.policy(rule('code.matches(target, "log($A)")')).write({path: text}).load().check()
    assert [match.line for match in matches(report)] == lines
    assert not report.coverage.undecided


def test_imports_at_the_top_are_read_as_the_syntax_tree_reads_them():
    pick = random.Random(1).choice
    clauses = ["A", "type", "type A", "* as a", "type * as a", "A, * as b", "{a, b as c}", "{\n a,\n}", "A, {type b}"]
    clauses += ["type {A}", "{type A, type B as C}", "{type}", "{type as t}", "{}", "from", "{default as a}"]
    exports = ["*", "* as a", "{a as b}", "type {A}", "{type A}"]
    read_whole = 0
    for _ in range(400):
        starts = [
            f"import {pick(clauses)} from ",
            f"import {pick(clauses)} from ",
            f"export {pick(exports)} from ",
            "import ",
        ]
        text = "".join(
            pick(["", "// a\n", "/* import 'b' */", "'use client';"]) + pick(starts) + "'m'" + pick([";", "\n"])
            for _ in range(3)
        )
        statements, rest = scanner.plain_imports(text)
        from_tree = tree_scanner.scan_tree(text, language_of("a.ts").grammar, has_references=False, reads_jsdoc=False)
        if not from_tree.fault and len(from_tree.statements) == 3:
            assert statements == from_tree.statements[: len(statements)], text
        read_whole += "import" not in rest
    assert read_whole > 300


@pytest.mark.parametrize(
    "code",
    [
        "---\nimport './b'\n  ---\n<p/>\n",
        "  ---\n  import './b'\n  ---\n<p/>\n",
        "--- import './b'\n---\n<p/>",
        "---import './b'---<p/>",
        "---\nimport './b'\n<p/>\n",
        "<!doctype html>\n---\nimport './b'\n---\n",
        "---\nconst a = `\n---\n`\nimport './b'\n---\n",
        "---\n/*\n---\n*/\n// ---\nimport './b'\n---\n",
        "---\nconst a = /[`/]---/\n---\n<p>`</p><script>import './b'</script>",
        "---\n// a\n---\n<script>import './b'</script>",
        "<p/>\n---\n<script>import './b'</script>",
    ],
)
def test_astro_front_matter_is_found_wherever_the_compiler_finds_it(repo, code):
    assert "b.ts" in imports(repo, {"a.astro": code, **B})


@pytest.mark.parametrize("glob", ["p/[z-a]", "p/[]", "p/[[:no:]]", "{a,b}" * 30, []])
@pytest.mark.parametrize(("path", "key"), [("package.json", "workspaces"), ("pnpm-workspace.yaml", "packages")])
def test_a_bad_workspace_glob_is_reported_and_the_others_count(repo, path, key, glob):
    member = {"p/a/package.json": '{"name": "a"}', "p/a/index.js": ""}
    files = {"b.js": "import 'a'", path: json.dumps({key: ["p/*", glob]}), **member}
    assert imports(repo, files) == ["p/a/index.js", f"unread {path}"]


def test_the_folder_of_a_workspace_is_no_glob(repo):
    member = {"[z-a]/p/package.json": '{"name": "a"}', "[z-a]/p/index.js": ""}
    files = {"[z-a]/b.js": "import 'a'", "[z-a]/package.json": '{"workspaces": ["p"]}', **member}
    assert imports(repo, files) == ["[z-a]/p/index.js"]
