import random

import pytest
from conftest import outcomes
from reading import imports

from repolaw.languages import trees
from repolaw.languages.rust import scanner

SHOP = {
    "Cargo.toml": '[package]\nname = "my-shop"\n[dependencies]\nserde = "1"\nlog = "1"\nasync-trait = "1"',
    "src/lib.rs": "pub mod ui;\nmod db;\nmod a;\npub use ui::page as view;\npub struct Error;",
    "src/ui/mod.rs": "pub mod page;\nmod parse;\npub use parse::parse;",
    "src/ui/page.rs": "pub struct Page;",
    "src/ui/parse.rs": "pub fn parse() {}",
    "src/db.rs": "pub mod rows;",
    "src/db/rows.rs": "",
}
PAGE = ["src/ui/page.rs"]

CODE = {
    "a tree": ("use crate::{db::{self, rows::*}, ui::page::Page as P};", ["src/db.rs", "src/db/rows.rs", *PAGE]),
    "two names of one module": ("use crate::db::{A, B};", ["src/db.rs"]),
    "an item of the root": ("use crate::Error;", ["src/lib.rs"]),
    "super": ("use super::ui::page::Page;", PAGE),
    "super in an inline module": ("mod t { use super::*; use super::super::ui::page; }", PAGE),
    "a path in code": ("fn f() { crate::ui::page::Page::new(); }", PAGE),
    "a path through a use": ("use crate::ui;\nfn f() { ui::page::show(); ui::go() }", ["src/ui/mod.rs", *PAGE]),
    "a path through a glob": ("use crate::*;\nfn f(p: ui::page::Page) {}", ["src/lib.rs", *PAGE]),
    "a path in a macro": ('fn f() { println!("{}", crate::ui::page::TITLE) }', PAGE),
    "a path in a macro's template": ("macro_rules! m { ($x:ident) => { $crate::ui::page::f($x::y) } }", PAGE),
    "a use in a macro's template": ("macro_rules! m { () => { use $crate::ui::page::{$($n),*}; use $a::b; } }", PAGE),
    "a template's last word": ("macro_rules! m { ($n:ident) => { $crate::ui::page::$n() } }", PAGE),
    "serde's strings": (
        'struct A { #[serde(rename = "a::b", with = "crate::db",\ndefault = "crate::ui::page::f")] a: u8 }',
        ["src/db.rs", *PAGE],
    ),
    "a path in an attribute": ("#[derive(serde::Serialize)]\n#[allow(clippy::all)]\nstruct A;", ["pkg:serde"]),
    "a module under another name": ("use crate::view::Page;", PAGE),
    "a function named as its module": ("use crate::ui::parse;\nfn f() { crate::ui::page() }", ["src/ui/mod.rs"]),
    "the 2015 edition": ("use ui::page::Page;\nuse ::db::A;", ["src/db.rs", *PAGE]),
    "raw names": ("use crate::r#ui::page::r#type;", PAGE),
    "other crates": ("use std::fs;\nuse ::async_trait::async_trait;", ["pkg:async_trait", "pkg:std"]),
    "a crate that is not listed yet": ("fn f() { reqwest::get(); }", ["pkg:reqwest"]),
    "a macro named as its crate": ("use log::log;\nfn f() { log::info!() }", ["pkg:log"]),
    "extern crate": ("extern crate serde as s;\nfn f(a: s::Value) {}", ["pkg:serde"]),
    "types are no crates": ("use Kind::*;\nfn f() { u8::MAX; Vec::<u8>::new(); <A as B>::c::d(); T::e() }", []),
    "a macro of the file": ("macro_rules! mine { () => {} }\npub(crate) use mine;", []),
    "comments and strings": (
        '/* /* crate::db::A */ use crate::db; */\n// use crate::db;\nconst A: &str = r#"" crate::db::A"#;\n'
        "fn f<'a>(a: &'a str) -> impl Sized + use<'a> { '\"'; crate::ui::page::f() }",
        PAGE,
    ),
    "a string that is never closed": ('const A: &str = "\nuse crate::db;', ["?", "unread src/a.rs"]),
    "a use that is cut off": ("use crate::{db, ui;", ["?", "unread src/a.rs"]),
    "a module whose file is missing": ("mod gone;", ["!gone", "src/a/gone.rs mod"]),
}


@pytest.mark.parametrize(("code", "expected"), CODE.values(), ids=CODE)
def test_code_in_a_crate(repo, code, expected):
    assert imports(repo, {"src/a.rs": code, **SHOP}) == expected


WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["*"]\n[workspace.dependencies]\nbase = {path = "core", package = "my-core"}',
    "core/Cargo.toml": '[package]\nname = "my-core"',
    "core/src/lib.rs": "pub mod ids;",
    "core/src/ids.rs": "",
}


def member(dependencies):
    return {**WORKSPACE, "app/Cargo.toml": f'[package]\nname = "app"\n{dependencies}'}


IDS = ["core/src/ids.rs"]
LAYOUTS = {
    "a member by path": (
        {"app/src/lib.rs": "use my_core::ids::A;", **member('[dependencies]\nmy-core.path = "../core"')},
        IDS,
    ),
    "renamed in the workspace": (
        {"app/src/lib.rs": "use base::ids;", **member("[dependencies]\nbase.workspace = true")},
        IDS,
    ),
    "for one platform's tests": (
        {
            "app/tests/t.rs": "use c::ids;",
            **member("[target.a.dev-dependencies]\nc = {path='../core', package='my-core'}"),
        },
        IDS,
    ),
    "a member that is no dependency yet": ({"app/src/main.rs": "use my_core::ids;", **member("")}, IDS),
    "a member's name from the registry": (
        {"app/src/lib.rs": "use my_core::ids;", **member('[dependencies]\nmy-core = "1"')},
        ["pkg:my_core"],
    ),
    "a patch": (
        {
            "app/src/lib.rs": "use my_core::ids;",
            **member('[dependencies]\nmy-core = "1"'),
            "Cargo.toml": '[workspace]\n[patch.crates-io]\nmy-core = {path = "core"}',
        },
        IDS,
    ),
    "a renamed crate of the registry": (
        {"app/src/lib.rs": "use j::Value;", **member('[dependencies]\nj = {package = "serde_json"}')},
        ["pkg:serde_json"],
    ),
    "a library with its own name and path": (
        {
            "app/src/lib.rs": "use k::A;",
            **member('[dependencies]\nmy-core.path = "../core"'),
            "core/Cargo.toml": '[package]\nname = "my-core"\n[lib]\nname = "k"\npath = "k.rs"',
            "core/k.rs": "",
        },
        ["core/k.rs"],
    ),
    "a program uses its library": ({"src/bin/tool.rs": "use my_shop::ui::page;\nuse crate::A;", **SHOP}, PAGE),
    "a test's shared module": (
        {"tests/a.rs": "mod common;\nuse common::f;", "tests/common/mod.rs": "", **SHOP},
        ["tests/common/mod.rs", "tests/common/mod.rs mod"],
    ),
    "a file that no mod declares yet": ({"src/db/new.rs": "use super::rows::A;", **SHOP}, ["src/db/rows.rs"]),
    "a path for each platform": (
        {
            "src/a.rs": '#[cfg(unix)]\n#[path = "os/u.rs"]\nmod os;\n#[cfg_attr(windows, path = "os/w.rs")] mod os;',
            "src/os/u.rs": "",
            "src/os/w.rs": "",
            **SHOP,
        },
        ["src/os/u.rs mod", "src/os/w.rs mod"],
    ),
    "super in a file that a path moved": (
        {"far/x.rs": "use super::page;", **SHOP, "src/ui/mod.rs": 'pub mod page;\n#[path = "../../far/x.rs"] mod x;'},
        PAGE,
    ),
    "a file of an inline module": ({"src/a.rs": "mod b { mod c; }", "src/a/b/c.rs": "", **SHOP}, ["src/a/b/c.rs mod"]),
    "an included file": ({"src/a.rs": 'include!("db/rows.rs");', **SHOP}, ["src/db/rows.rs"]),
    "a file that is its own module": ({"src/a.rs": '#[path = "a.rs"] mod a;\nuse a::a::A;', **SHOP}, []),
    "globs in a circle": (
        {"src/a.rs": "pub use crate::db::*;\nuse x::y;", **SHOP, "src/db.rs": "pub use crate::a::*;"},
        ["pkg:x", "src/db.rs"],
    ),
    "no Cargo.toml": ({"a/b.rs": "use crate::c::A;", "a/lib.rs": "mod b; mod c;", "a/c.rs": ""}, ["a/c.rs"]),
    "a broken Cargo.toml": (
        {"src/lib.rs": "use other::A;", "Cargo.toml": "[a"},
        ["!other::A", "?", "unread Cargo.toml"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(repo, files, expected):

    assert imports(repo, files) == expected


@pytest.mark.parametrize(("root", "outcome"), [("mod a;", None), ("mod a;\nuse a::A;", "applied")])
def test_mod_closes_no_cycle(repo, root, outcome):
    repo.policy(project="use: codebase").write({"Cargo.toml": "", "src/lib.rs": root, "src/a.rs": "use crate::Error;"})
    assert outcomes(repo.load().check()).get("no-cycles") == outcome


def test_mod_carries_no_chain(repo):
    rule = "{id: r, forbid: keep, target: [src/a.rs], when: ['imports.reach(target, data)']}"
    repo.policy(rule, "groups: {data: src/db.rs}").write({**SHOP, "src/a.rs": "use crate::Error;"})
    assert repo.load().check().verdict == "permitted"


@pytest.mark.parametrize("pattern", ["pkg:my_shop::ui", "pkg:my-shop::ui::page", "pkg:my_shop.ui", "pkg:async-trait"])
def test_a_pattern_may_spell_a_crate_either_way(repo, pattern):
    repo.policy(f"{{id: r, forbid: import, target: ['{pattern}'], when: ['file == \"src/a.rs\"']}}")
    repo.write({**SHOP, "src/a.rs": "use crate::ui::page::Page;\nuse async_trait::async_trait;"})
    assert repo.load().check().verdict == "forbidden"


def test_the_scanner_finds_each_use_on_the_line_that_the_syntax_tree_does():
    pick = random.Random(1).choice
    noise = [
        "",
        "// use no::a;\n",
        "/* use no::b; /* \n */ */",
        'const A: &str = "\\"\nuse no::c;";',
        "fn f<'a>() { '\"'; }",
    ]
    noise += ['const B: &str = r##"\n"# use no::d;"##;', "fn r#use() { '\\''; b'\"'; }", "\r\n"]
    for _ in range(200):
        items = [pick(noise) + pick(["use a::b;", "pub use a::{\nb};", "mod m { use a::b as c; }"]) for _ in range(5)]
        text = "\n".join(items)
        expected = [trees.line_of(node) for node in trees.parse(text, "rust").find_all(kind="use_declaration")]
        found = scanner.scan(text.encode())
        assert [(path, line) for path, line, _, _ in found.statements] == [("a::b", line) for line in expected], text
        assert not found.fault, text
