"""Which language a file is in."""

from collections import Counter

import pytest
from reading import imports

from repolaw.languages import registry
from repolaw.languages.comments import Comments


def test_no_two_languages_claim_an_ending():
    claims = Counter(ending for language in registry.LANGUAGES for ending in language.endings)
    assert [ending for ending, count in claims.items() if count > 1] == []


@pytest.mark.parametrize(
    ("path", "name", "sort", "reads_imports"),
    [
        ("a/b.py", "python", "code", True),
        ("a/b.d.ts", "typescript", "code", True),
        ("a.rs", "rust", "code", True),
        ("a.rb", "ruby", "code", False),
        ("a.yaml", "yaml", "data", False),
        ("A.PY", "", "code", False),
        (".gitignore", "", "prose", False),
        ("a.nosuchending", "", "unknown", False),
    ],
)
def test_a_name_gives_a_language(path, name, sort, reads_imports):
    language = registry.language_of(path)
    assert language.name == name
    assert language.sort == sort
    assert language.reads_imports is reads_imports


@pytest.mark.parametrize(
    ("path", "target"), [("a/b.go", "a/"), ("b.go", "./"), ("a/b_test.go", "a/b_test.go"), ("a/b.py", "a/b.py")]
)
def test_a_language_says_what_others_import_a_file_as(path, target):
    assert registry.language_of(path).imported_as(path).text == target


@pytest.mark.parametrize(
    ("path", "is_test"), [("testdata/a.go", True), ("x/testdata/a.go", True), ("x/latestdata/a.go", False)]
)
def test_only_a_folder_named_testdata_holds_go_tests(path, is_test):
    assert registry.is_test(path) is is_test


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("ending", ["py", "go", "rs", "java", "kt", "ts", "vue", "svelte", "astro", "mdx"])
def test_code_with_a_nul_after_each_letter_is_a_gap(ending, encoding):
    path = f"a.{ending}"
    scan = registry.language_of(path).scan(path, b"\n" * 9000 + "import evil\n".encode(encoding))
    assert scan.hides
    assert "NUL bytes" in scan.fault


@pytest.mark.parametrize("content", [b"a = 'x\0y'\nimport evil\n", "import evil\n".encode("utf-16")])
def test_a_lone_nul_or_a_byte_order_mark_leaves_code_readable(repo, content):
    assert imports(repo, {"a.py": content}) == ["pkg:evil"]


@pytest.mark.parametrize(
    ("path", "before", "mark", "is_comment"),
    [
        ("a.py", "import a  ", "#", True),
        ("a.py", "a = '", "#", False),
        ("a.py", "a = b ", "//", False),
        ("a.ts", "a() ", "//", True),
        ("a.ts", "this.", "#", False),
        ("a.lua", "", "--", True),
    ],
)
def test_the_usual_mark_starts_a_comment_in_a_file_too_large_to_parse(path, before, mark, is_comment):
    text = f"{before}{mark} a\n" + "a" * 100_001
    assert Comments(path, text).start_at(1, before, mark) is is_comment
