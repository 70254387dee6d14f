import pytest
from conversing import Agent, write
from reading import imports

SHOP = {
    "app/pom.xml": "",
    "app/Main.java": "package shop.app;\npublic class Main { public static class Inner {} }\nclass Side {}",
    "app/Screens.kt": """
        @file:JvmName("Views")
        package shop.app
        data class Home(val title: String)
        fun <T : Any> List<T>.show(): Unit {}
        val theme = 1
        private fun hidden() {}
        fun interface Click { fun click() }
        """,
    "core/pom.xml": "",
    "core/Cart.java": "package shop.core;\npublic record Cart(int size) {}",
    "core/tools.kt": "package shop.core\nfun total() = 1\nfun Cart.isEmpty() = true\nprivate val own = 1",
}
MAIN, SCREENS, CART, TOOLS = ["app/Main.java"], ["app/Screens.kt"], ["core/Cart.java"], ["core/tools.kt"]

JAVA = {
    "a class": ("import shop.app.Main;", MAIN),
    "a second class of a file": ("import shop.app.Side;", MAIN),
    "a nested class": ("import shop.app.Main.Inner;", MAIN),
    "a static member": ("import static shop.app.Main.run;", MAIN),
    "all static members": ("import static shop.app.Main.*;", MAIN),
    "a wildcard takes what is used": ("import shop.app.*;\nclass A { Home h; }", SCREENS),
    "a wildcard that is not used": ("import shop.app.*;", MAIN),
    "a name over several lines": ("import shop\n  .app /* a */ .Main ;", MAIN),
    "a qualified name": ("class A { Object a = new shop.app.Main.Inner(); }", MAIN),
    "a qualified name that is broken": ("class A { Object a = new shop.app\n    .Main(); }", MAIN),
    "a qualified annotation": ("@shop.app.Main class A {}", MAIN),
    "the same package": ("class A extends Base<Cart> { Cart c; }", CART),
    "Kotlin's functions": ("import shop.app.Views;\nclass A { int a = ToolsKt.total(); }", SCREENS + TOOLS),
    "an import hides the package's class": ("import other.Cart;\nclass A { Cart c; }", ["pkg:other.Cart"]),
    "a nested class hides it": ("class A { Cart c; static class Cart {} }", []),
    "but not in the heading": ("class A implements Cart { static class Cart {} }", CART),
    "other people's": ("import java.util.*;\nclass A { java.io.File f; }", ["pkg:java.io.File", "pkg:java.util"]),
    "fields are no packages": ("class A { void f(B shop) { shop.size.MAX.get(); this.a.Bb(); c.LIMIT; } }", []),
    "comments and strings": ('/** {@link Cart} */ class A { String s = "Cart\\"" + """\n"Cart\n""" + \'"\'; }', []),
    "a class that is generated": ("import shop.app.Dagger;", ["!shop.app.Dagger", "app/Dagger.java"]),
    "an import that is cut off": ("import shop.app.;\nclass A {}", ["?", "unread core/A.java"]),
    "a comment that is never closed": ("/* a\nimport shop.app.Main;", ["?", "unread core/A.java"]),
}
KOTLIN = {
    "a class, wherever its file lies": ("import shop.app.Home", SCREENS),
    "under another name": ("import shop.app.Main as M\nval m = M()", MAIN),
    "a function and a property": ("import shop.app.show\nimport shop.app.theme", SCREENS * 2),
    "a functional interface": ("import shop.app.Click", SCREENS),
    "backticks": ('import shop.`app`.Home\nfun `it\'s an import of "Cart"`() {}', SCREENS),
    "a wildcard and an extension": ("import shop.app.*\nval a = listOf(1).show()", SCREENS),
    "a qualified function": ("val a = shop.app.theme.toString()", SCREENS),
    "a function of the package": ("val a = total()", TOOLS),
    "an extension of the package": ("fun f(a: B) = a.cart?.isEmpty()", TOOLS),
    "a template": ('val a = "a ${Cart(1)} ${f("}")} $total"', CART + TOOLS),
    "a parameter of that name": ("fun f(total: Int) = g(total = total)", []),
    "a member of that name": ("fun f(a: B) = a.total", []),
    "a private name": ("val a = own", []),
    "its own private type": ("import shop.core.State.On\nprivate enum class State { On }", []),
    "nested comments": ('/* /* */ Cart */ val a = """ "Cart" """', []),
}


@pytest.mark.parametrize(("code", "expected"), JAVA.values(), ids=JAVA)
def test_java(repo, code, expected):
    assert imports(repo, {"core/A.java": f"package shop.core;\n{code}", **SHOP}) == expected


@pytest.mark.parametrize(("code", "expected"), KOTLIN.values(), ids=KOTLIN)
def test_kotlin(repo, code, expected):
    assert imports(repo, {"core/a.kt": f"package shop.core\n{code}", **SHOP}) == expected


TWICE = {"a/pom.xml": "", "a/B.java": "package x; class B {}", "b/pom.xml": "", "b/B.java": "package x; class B {}"}
ANDROID = {"ui/build.gradle.kts": 'android { namespace = "shop.ui" }'}
LAYOUTS = {
    "its own module's class": ({"a/A.java": "package x; class A extends B {}", **TWICE}, ["a/B.java"]),
    "any module's": ({"c/A.java": "import x.B;", **TWICE}, ["a/B.java", "b/B.java"]),
    "code does not see tests": (
        {"src/main/A.java": "package x; class A extends B {}", "src/test/B.java": "package x; class B {}"},
        [],
    ),
    "a test sees code": (
        {"src/test/A.java": "package x; class A extends B {}", "src/main/B.java": "package x; class B {}"},
        ["src/main/B.java"],
    ),
    "the unnamed package": ({"a/A.java": "class A extends C {}", "b/C.java": "class C {}", **TWICE}, []),
    "Android's resources": ({"a.kt": "import shop.ui.R.string", **ANDROID}, ["ui/src/main/res/"]),
    "Android's settings": ({"a.kt": "import shop.ui.BuildConfig", **ANDROID}, ["ui/build.gradle.kts"]),
    "a class from protobuf": (
        {"A.java": "import x.y.UserOrBuilder;", "u.proto": 'package a;\noption java_package = "x.y";\nmessage User {}'},
        ["u.proto"],
    ),
    "a class in Scala": ({"A.java": "import x.y.B;", "src/x/y/B.scala": ""}, ["!x.y.B", "pkg:x.y.B"]),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(repo, files, expected):
    assert imports(repo, files) == expected


LAYERS = (
    "{use: codebase, groups: {layer: {top: 'pkg:shop.app', low: 'pkg:shop.core'}}, orders: {layer_above: [top, low]}}"
)


def test_layers_by_package(repo):
    repo.policy(project=LAYERS).commit(SHOP)
    assert repo.load().check().verdict == "permitted"
    assert Agent(repo.root).propose(write("x/A.kt", "package shop.core\nimport shop.app.Home")).decision == "deny"


def test_a_declaration_makes_a_finding_in_a_file_that_is_not_touched(repo):
    project = "{use: codebase, groups: {layer: {top: app/, low: core/}}, orders: {layer_above: [top, low]}}"
    repo.policy(project=project).commit({"core/a.kt": "package x\nval a = Late()", "app/b.kt": "package x"})
    assert repo.load().check().verdict == "permitted"
    repo.write({"app/b.kt": "package x\nclass Late"}).git("add", "-A")
    assert repo.load().check(staged=True).verdict == "forbidden"
    assert repo.load().check().verdict == "forbidden"
