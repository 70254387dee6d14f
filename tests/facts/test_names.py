"""The names that code imports, calls and defines."""

import json

import pytest
from conversing import Agent, write
from reading import matches, rule, truth

from repolaw import PolicyError

CARGO = '[package]\nname = "app"'
LIBRARIES = {
    ".py": {"app/__init__.py": "", "app/db.py": "secret = public = 1"},
    ".go": {"go.mod": "module app", "db/db.go": "package db"},
    ".ts": {"package.json": '{"name": "app", "exports": {"./db": "./src/db.ts"}}', "src/db.ts": ""},
    ".rs": {"Cargo.toml": CARGO, "src/lib.rs": "mod db;", "src/db.rs": ""},
    ".kt": {"db.kt": "package app.db\nfun secret() {}\nfun public() {}"},
    ".java": {"Db.java": "package app; public class Db {}"},
}
PATHS = {".rs": "src/a.rs"}


def check(repo, rules, ending, code, project=""):
    repo.policy(rules, project).write({PATHS.get(ending, f"a{ending}"): code, **LIBRARIES[ending]})
    return repo.load().check()


# Each takes the name `secret`, or `Secret` in Go. With `public` in its place it does not.
TAKING = [
    (".py", "app.db.secret", "from app.db import other, secret as s"),
    (".py", "app.db.secret", "import app.db\napp.db.secret()"),
    (".py", "app.db.secret", "from app import db as d\nprint(d.secret.a)"),
    (".py", "app.db.sec*", "from .app.db import secret"),
    (".py", "os.secret", "import os\nos.secret()"),
    (".py", "os.secret", "from os import secret"),
    (".go", "app/db.Secret", 'package a\nimport "app/db"\nvar a = db.Secret'),
    (".go", "x.io/go-b/v2.Secret", 'package a\nimport "x.io/go-b/v2"\nfunc f(a b.Secret) {}'),
    (".ts", "app/db.secret", "import { other, secret as s } from 'app/db'"),
    (".ts", "app/src/db.secret", "export { secret } from './src/db'"),
    (".ts", "app/src/db.secret", "import * as db from './src/db'\ndb?.secret()"),
    (".ts", "app/src/db.secret", "const { secret: s } = require('./src/db')"),
    (".ts", "fs.secret", "const fs = require('node:fs')\nfs.secret()"),
    (".ts", "node:fs.secret", "(await import('fs')).secret()"),
    (".ts", "fs.secret", "const fs = require('fs')\nconst { secret } = fs"),
    (".go", "k8s.io/core/v1.Secret", 'package a\nimport "k8s.io/core/v1"\nvar a v1.Secret'),
    (".go", "app/db.Secret", 'package a\nimport "app/db"\nvar a = store.Secret'),
    (".rs", "app::db::secret", "use crate::db::{other, secret};"),
    (".rs", "app::db::secret", "use crate::db;\nfn f() { db::secret() }"),
    (".rs", "std::fs::secret", "use std::fs;\nfn f() { fs::secret() }"),
    (".kt", "app.db.secret", "import app.db.secret as s"),
    (".kt", "app.db.secret", "import app.db.*\nval a = secret()"),
    (".java", "app.Db.secret", "import static app.Db.secret;"),
]


def harmless(code):
    return code.replace("secret", "public").replace("Secret", "Public")


@pytest.mark.parametrize(("ending", "name", "code"), TAKING)
def test_a_pattern_and_a_condition_see_the_names_that_an_import_takes(repo, ending, name, code):
    rules = [
        {"id": "pattern", "forbid": "import", "target": [f"pkg:{name}"]},
        {"id": "fact", "forbid": "keep", "when": [f'imports(target, "pkg:{name}")']},
    ]
    condition = [{"id": "condition", "forbid": "import", "when": ['imports.name("[sS]ecret")']}]
    for policy in (rules, condition):
        report = check(repo, json.dumps(policy), ending, code)
        assert [each["id"] for each in policy if matches(report, each["id"])] == [each["id"] for each in policy]
        assert check(repo, json.dumps(policy), ending, harmless(code)).verdict == "permitted"


@pytest.mark.parametrize(
    ("ending", "name", "code", "verdict"),
    [
        (".py", "app.db.secret", "from app.db import *", "forbidden"),
        (".py", "app.db.secret", "from app import db\ndef f(db): db.secret\n# db.secret", "permitted"),
        (".py", "app.*", "from app import VERSION", "permitted"),
        (".py", "datetime.datetime.now", "from datetime import datetime\ndatetime.now()", "forbidden"),
        (".go", "app/db.Secret", 'package a\nimport . "app/db"', "forbidden"),
        (".go", "app/db.Secret", 'package a\nimport "app/db"\nfunc f() { db := db.New(); db.Secret() }', "permitted"),
        (".ts", "app/src/db.secret", "export * from './src/db'", "forbidden"),
        (".ts", "fs.secret", "import fs from 'fs'\nfs.secret()", "forbidden"),
        (".rs", "std::fs", "use std::{fs::read, io};", "forbidden"),
        (".rs", "std::fs", "use std::io;", "permitted"),
        (".rs", "std::time::Instant::now", "use std::time::Instant;\nfn f() { Instant::now(); }", "forbidden"),
        (".rs", "std::time::Instant::now", "use std::time::Instant;\nfn now(a: Instant) {}", "permitted"),
        (".java", "x.Assert.check", "import static x.Assert.*;\nclass A { { check(); } }", "forbidden"),
        (".java", "java.util.Date", "import java.util.*;\nclass A { Date d; }", "forbidden"),
        (".java", "java.util.Date", "import java.util.*;\nclass A { List d; } // Date", "permitted"),
        (".java", "app.Db.secret", "import app.Db;\nclass A { int a = Db.secret(); }", "forbidden"),
    ],
)
def test_wildcards_and_names_that_only_look_alike(repo, ending, name, code, verdict):
    assert check(repo, f"{{id: r, forbid: import, target: ['pkg:{name}']}}", ending, code).verdict == verdict


PUBLIC = "{groups: {api: ['pkg:app.db.public'], part: {open: 'pkg:app.db.public', shut: app/}}, tables: {ok: [public]}}"


@pytest.mark.parametrize(
    "only_public",
    [
        "target: ['pkg:app.db', '!pkg:app.db.public']",
        "target: [app/db.py], unless: ['api(target)']",
        "target: [app/db.py], when: ['imports.name(N)', 'not ok(N)']",
        "when: ['P == shut', 'part(target, P)']",
    ],
)
def test_only_the_public_interface(repo, only_public):
    rules = f"{{id: r, forbid: import, {only_public}}}"
    assert check(repo, rules, ".py", "from app.db import public", PUBLIC).verdict == "permitted"
    assert check(repo, rules, ".py", "from app import db\ndb.public", PUBLIC).verdict == "permitted"
    assert len(matches(check(repo, rules, ".py", "from app.db import public, secret", PUBLIC))) == 1


def test_an_exception_and_a_chain_can_name_a_name(repo):
    rules = "- {id: r, forbid: import, target: [app/db.py]}\n"
    rules += "- {id: chain, forbid: keep, target: [b.py], when: ['imports.reach(target, hidden)']}"
    project = "{groups: {hidden: 'pkg:app.db.secret'}, exceptions: [{rule: r, target: 'pkg:app.db.public', reason: a}]}"
    repo.write({"b.py": "import a"})
    assert check(repo, rules, ".py", "from app.db import public", project).verdict == "permitted"
    report = check(repo, rules, ".py", "from app.db import public, secret", project)
    assert [match.message for match in matches(report)] == ["a.py imports secret from app/db.py"]
    assert len(matches(report, "chain")) == 1


@pytest.mark.parametrize("how", ["target: ['pkg:app.db.secret']", "when: ['imports.name(secret)']"])
def test_the_hook_sees_a_new_use_of_an_old_import(repo, how):
    repo.policy(f"{{id: r, forbid: import, {how}}}").commit({"a.py": "import app.db\n", **LIBRARIES[".py"]})
    assert Agent(repo.root).propose(write("a.py", "import app.db\napp.db.secret\n")).decision == "deny"


CALLS = [
    (".py", "time.sleep", "import time as t\nt.sleep(1)", True),
    (".py", "time.sleep", "def f():\n    from time import sleep as nap\n    nap(1)", True),
    (".py", "time.sleep", "from time import *\nf'{sleep(1)}'", True),
    (".py", "time.sleep", "try:\n    from time import sleep\nexcept E:\n    sleep = None\nsleep(1)", True),
    (".py", "time.sleep", "from time import sleep\nclass A:\n    def sleep(self): sleep(1)", True),
    (".py", "time.sleep", "from time import sleep\ndef f(sleep): sleep(1)", False),
    (".py", "time.sleep", "from time import sleep\ndef sleep(n): ...\nsleep(1)", False),
    (".py", "time.sleep", "from asyncio import sleep\nsleep(1); a.time.sleep(1)  # time.sleep(1)", False),
    (".py", "time.sleep", "import time\ndef f(time): time.sleep(1)\ng(time.sleep)", False),
    (".py", "os.path.join", "from os import path\npath.join()", True),
    (".py", "subprocess.*", "from subprocess import run\nrun()", True),
    (".py", "print", "print(1)", True),
    (".py", "print", "from rich import print\nprint(1)\na.print(1)", False),
    (".py", "app.db.secret", "from .app import db\ndb.secret()", True),
    (".py", "os.listdir", "import os\na = [*os.listdir()]", True),
    (".py", "datetime.now", "from datetime import datetime\ndatetime.now()", True),
    (".py", "time.sleep", "from fake import time\ntime.sleep(1)", False),
    (".go", "lo.Must", 'package a\nimport "x.io/lo"\nvar a = lo.Must[int](b)', True),
    (".ts", "axios.post", "import axios from 'axios'\nawait axios.post<A>(1)", True),
    (".ts", "fs.readFileSync", "import fs from 'fs'\nconst { readFileSync: read } = fs\nread()", True),
    (".rs", "crate::db::secret", "use crate::db;\nfn f() { db::secret() }", True),
    (".rs", "std::boxed::Box::leak", "fn f() { Box::leak(a) }", True),
    (".rs", "println!", "fn f() { std::println!() }", True),
    (".java", "Thread.sleep", "import static java.lang.Thread.sleep;\nclass A { int sleep; { sleep(sleep); } }", True),
    (".kt", "kotlinx.launch", "import kotlinx.launch\nfun f(scope: A) { scope.launch { } }", True),
    (".kt", "java.util.Date", "import java.util.Date\nclass A : Date()", True),
    (".py", "*.execute", "connect().cursor().execute(a)", True),
    (".go", "time.Sleep", 'package a\nimport t "time"\nfunc f() { go t.Sleep(1) }', True),
    (".go", "time.Sleep", 'package a\nimport . "time"\nfunc f() { Sleep(1) }', True),
    (".go", "time.Sleep", 'package a\nimport "time"\nfunc f(time time.Time) { time.Sleep(1) }', False),
    (".go", "net/http.Get", 'package a\nimport "net/http"\nfunc f() { http.Get() }', True),
    (".go", "http.Get", 'package a\nimport h "net/http"\nfunc f() { h.Get() }', True),
    (".go", "panic", "package a\nfunc f() { panic(1) }", True),
    (".ts", "fs.readFileSync", "import { readFileSync as read } from 'node:fs'\nread<A>()", True),
    (".ts", "fs.readFileSync", "const { readFileSync: read } = require('fs')\nread()", True),
    (".ts", "fs.readFileSync", "require('fs').readFileSync()", True),
    (".ts", "fs.readFileSync", "import fs = require('fs')\nfs.readFileSync?.()", True),
    (".ts", "fs.readFileSync", "import fs from 'fs'\nconst f = ({ fs }: A) => fs.readFileSync()", False),
    (".ts", "axios", "import send from 'axios'\nsend()", True),
    (".ts", "console.log", "window.console\n  .log(1)", True),
    (".ts", "fetch", "function fetch() {}\nfetch()", False),
    (".ts", "Date", "new Date", True),
    (".ts", "src/db.secret", "import { secret as s } from 'app/db'\ns()", True),
    (".rs", "std::process::exit", "use std::process::exit as quit;\nfn f() { quit(1) }", True),
    (".rs", "process::exit", "use std::process;\nfn f(process: u8) { assert!(process::exit(1)) }", True),
    (".rs", "std::process::exit", "use std::process::*;\nmod t { use super::*; }\nfn f() { exit(1) }", True),
    (".rs", "std::process::exit", "use std::process::*;\nfn exit() {}\nfn f() { exit(); a.exit() }", False),
    (".rs", "app::db::secret", "fn f() { super::db::secret::<u8>() }", True),
    (".rs", "std::fs::File::open", "use std::fs::File;\nfn f() { File::open(a) }", True),
    (".rs", "dbg!", "fn f() { vec![dbg!(1)] }", True),
    (".rs", "*.unwrap", 'fn f() { println!("{}", a::b().unwrap()) }', True),
    (".java", "Thread.sleep", "class A { void f() { java.lang.Thread.sleep(1); } }", True),
    (".java", "java.lang.Thread.sleep", "import static java.lang.Thread.sleep;\nclass A { { sleep(1); } }", True),
    (".java", "Thread.sleep", "import static java.lang.Thread.*;\nclass A { void sleep() { sleep(); } }", False),
    (".java", "System.out.println", "class A { { a.forEach(System.out::println); } }", True),
    (".java", "java.util.Date", "import java.util.*;\nclass A { Object a = new Date(); }", True),
    (".kt", "kotlinx.coroutines.runBlocking", "import kotlinx.coroutines.runBlocking as r\nval a = r { }", True),
    (".kt", "Thread.sleep", "fun f() { Thread.sleep(1) }", True),
    (".kt", "println", "fun f(println: () -> Unit) { println() }", False),
    (".kt", "app.db.secret", "package app.db\nval a = secret(1) { }", True),
]


@pytest.mark.parametrize(("ending", "name", "code", "expected"), CALLS)
def test_calls(repo, ending, name, code, expected):
    report = check(repo, rule(f'code.calls(target, "{name}")'), ending, code)
    assert len(matches(report)) == int(expected)
    assert truth(report) is expected


def test_the_functions_may_come_from_a_table(repo):
    rules = rule("banned(F)\ncode.calls(target, F)", "  message: ${F}")
    report = check(
        repo, rules, ".py", "from os import system as s\ns()\neval(1)", "tables: {banned: [os.system, eval]}"
    )
    assert [(match.line, match.message) for match in matches(report)] == [(2, "os.system"), (3, "eval")]


@pytest.mark.parametrize(
    ("path", "code"),
    [("a.rb", "sleep(1)"), ("a.py", "def f(:\n  ]sleep(1 $"), ("a.rs", "macro_rules! m { () => { sleep(1) } }")],
)
def test_a_call_that_could_be_hidden_is_undecided(repo, path, code):
    repo.policy(rule('code.calls(target, "time.sleep")', "  target: [a.*]"))
    assert truth(repo.write({path: code}).load().check()) is None


@pytest.mark.parametrize("condition", ['code.calls(target, "time.sleep($$$)")', "imports.name(a)"])
def test_a_condition_that_could_never_hold_is_refused(repo, condition):
    with pytest.raises(PolicyError):
        repo.policy(rule(condition)).load()


DEFINITIONS = {
    "a.py": ("@one\ndef f(): a = 1\nclass A:\n    @one\n    def m(self): ...\nB = 1", "f A m B"),
    "a.go": ("package a\nfunc f() { var a int }\ntype A struct{}\nfunc (a *A) m() { one() }\nconst B = 1", "f A m B"),
    "a.ts": ("export function f() { let a }\nclass A {\n  @one m() {} }\nconst B = () => 1", "f A m B"),
    "a.js": ("function f() {}\nclass A {\n  m() { one() } }\nconst B = 1, C = require('c')", "f A m B"),
    "a.vue": ("<script>\nfunction f() {}\nclass A { m() { one() } }\nconst B = 1</script>", "f A m B"),
    "a.rs": ("wrap! { fn f() {} }\nstruct A;\nimpl<T> A<T> {\n#[one]\nfn m() {} }\nconst B: u8 = 1;", "f A m B"),
    "A.java": ("class A {\n  @one void m() { int a; }\n  int B = 1; }", "A m B"),
    "a.kt": ("fun f() { val a = 1 }\nclass A {\n  fun B.m() { one() }\n}\nval B = 1\n", "f A m B"),
}


@pytest.mark.parametrize("path", DEFINITIONS)
def test_definitions_and_changes_to_them(repo, path):
    code, names = DEFINITIONS[path]
    repo.policy(rule("code.defines(target, N)", "  message: ${N}")).commit({path: code})
    assert sorted(match.message for match in matches(repo.load().check())) == sorted(names.split())

    repo.policy(rule('change.alters(target, "A.m")', kind="write")).commit()
    assert truth(repo.load().why("write", path, content="\n\n" + code.replace("= 1", "= 2"))) is False
    assert truth(repo.load().why("write", path, content=code.replace("one", "two"))) is True
    assert truth(repo.load().why("write", path, content=code.replace("m(", "n("))) is True


@pytest.mark.parametrize(
    ("path", "name", "code"),
    [
        ("a.kt", "p", "val p: Int\n    get() = 1\n"),
        ("a.kt", "A.p", "data class A(val p: Int = 1)\n"),
        ("a.js", "handler", "exports.handler = async () => 1"),
        ("a.js", "A.encode", "A.prototype.encode = function () { return 1 }"),
        ("a.ts", "GET", "export const { GET, POST } = make(1)"),
        ("a.ts", "codec.encode", "const codec = { encode: () => 1 }"),
        ("a.ts", "I.m", "interface I { m(): 1 }"),
        ("a.go", "I.M", "package a\ntype I interface { M() [1]int }"),
        ("A.java", "A.RED", "enum A { RED(1) }"),
        ("a.py", "V", "V = []\nV += [1]"),
    ],
)
def test_other_ways_to_define(repo, path, name, code):
    repo.policy(rule(f'change.alters(target, "{name}")', kind="write")).commit({path: code})
    assert truth(repo.load().why("write", path, content=code.replace("1", "2"))) is True
    assert truth(repo.load().why("write", path, content=f"\n{code}")) is False


def test_deleting_a_file_alters_its_definitions_and_moving_it_does_not(repo):
    rules = rule('change.alters("*.py", encode)', kind="commit")
    repo.policy(rules).commit({"a.py": "def encode():\n    return 1\n"})
    repo.git("mv", "a.py", "b.py")
    assert repo.load().check(staged=True).verdict == "permitted"
    repo.git("rm", "-f", "b.py")
    assert repo.load().check(staged=True).verdict == "forbidden"


def test_facts_lists_names_and_syntax(repo):
    repo.write({"a.py": "from time import sleep\nsleep(1)\n"})
    assert repo.json("facts", "imports.name")["facts"] == {"imports.name": [["a.py", "pkg:time", "sleep"]]}
    assert repo.json("facts", "code.calls")["facts"] == {"code.calls": [["a.py", "time.sleep"]]}
    shown = repo.run("facts", "syntax", "a.py", "--line", "2").stdout
    assert "function: identifier" in shown
    assert "import_from_statement" not in shown
    assert repo.json("facts", "syntax", "a.py")["nodes"][1]["kind"] == "import_from_statement"


@pytest.mark.parametrize("arguments", [["syntax"], ["syntax", "b.py"], ["syntax", "a.txt"], ["imports", "a.txt"]])
def test_facts_syntax_says_what_it_needs(repo, arguments):
    done = repo.write({"a.txt": ""}).run("facts", *arguments)
    assert done.returncode == 2
    assert "help:" in done.stderr
