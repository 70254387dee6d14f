- id: P003-go-style
  advise: write
  when: |
    go_code(target)
    text.added(target, 'errors\.New\("[A-Z][a-z]+ |^import \. |^func \((this|self) |^func .*\w, \w+ context\.Context\b')
  message: "`${match}` goes against the Go style guides"
  remedy: Use lower-case error texts, no dot imports, short receiver names, and the context as first parameter.
  examples:
    - {action: write a.go, content: "package a\nfunc (this *T) f() {}\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc (t *T) f() {}\n", outcome: silent}

- id: P007-suppressions-are-rare
  advise: write
  target: ["*.go"]
  when: |
    text.added(target, '//\s*nolint\b')
  message: this switches a linter off
  remedy: Mend the code, unless the finding is wrong.
  examples:
    - {action: write a.go, content: "package a //nolint:revive\n", outcome: advised}
    - {action: write a.go, content: "package a\n", outcome: silent}

- id: P012-dependencies-change-through-go
  forbid: write
  target: [go.mod, go.sum]
  when: |
    is(direct)
    not command.is(go)
    path.name(target) == "go.sum" or text.added(target, '\S v\d+\.\d+\.\d+')
  message: this edits a dependency in ${target} by hand
  remedy: Use `go get MODULE@VERSION`.
  rationale: "Approximate: only an edit that an agent proposes is seen, as a diff does not say what wrote it."
  examples:
    - {action: write go.mod, files: &module {go.mod: "module a\n"}, content: "module a\nrequire example.com/b v1.0.0\n", outcome: applied}
    - {action: write go.mod, files: *module, content: "module a\ngo 1.25\n", outcome: silent}
    - {action: shell go get example.com/b@v1.0.0, files: *module, outcome: silent}

- id: P013-modules-are-tidied
  forbid: commit
  when: |
    target == staged
    changed(go.mod)
    not journal.ran("go mod tidy", since="go.mod")
  message: go.mod changed, and has not been tidied since
  remedy: Run `go mod tidy`, and stage what it changes.
  rationale: "Approximate: what `go get` writes is not in the journal, so a tidy that came before it counts too."
  examples:
    - {action: commit, files: *module, outcome: applied}
    - {action: commit, files: *module, facts: ['journal.ran("go mod tidy", since="go.mod")'], outcome: silent}

- id: P014-module-files-are-committed
  forbid: run
  when: |
    command.is("gh pr create")
    path.matches(File, "{go.mod,go.sum}")
    vcs.uncommitted(File)
  message: ${File} has changes that the pull request would lack
  remedy: Commit and push them first.
  examples:
    - {action: shell gh pr create --fill, files: *module, facts: [vcs.uncommitted(go.mod)], outcome: applied}
    - {action: shell gh pr create --fill, files: *module, outcome: silent}

- id: P015-parser-follows-its-grammar
  forbid: merge
  when: |
    any:
      changed("promql/parser/generated_parser.y.go") and not changed("{promql/parser/generated_parser.y,/Makefile}")
      text.added("promql/parser/generated_parser.y", '^[ \t]*(?!//|/\*|\*)\S') and not changed("promql/parser/generated_parser.y.go")
      text.added("promql/parser/generated_parser.y.go", 'yyDebug += [1-9]|yyErrorVerbose += true')
  message: the generated parser is not what its grammar gives
  remedy: Edit the grammar, run `make parser`, and leave debugging edits out.
  rationale: "Approximate: the two files must change together, with debugging off; goyacc is not run."
  examples:
    - {action: merge main, files: {promql/parser/generated_parser.y.go: package parser}, outcome: applied}
    - {action: merge main, files: {promql/parser/generated_parser.y: "expr: a;"}, outcome: applied}
    - {action: merge main, files: {promql/parser/generated_parser.y: "expr: a;", promql/parser/generated_parser.y.go: package parser}, outcome: silent}

- id: P017-exported-changes-have-tests
  advise: merge
  when: |
    changed(File) and go_code(File)
    text.added(File, '^func (\([^)]*\) )?(?P<Name>[A-Z]\w*)')
    not changed("*_test.go")
  message: the exported ${Name} is new or changed, and no test is
  remedy: Add a unit or end-to-end test.
  examples:
    - {action: merge main, files: {a.go: &open "package a\n\n// Open opens.\nfunc Open() {}\n"}, outcome: advised}
    - {action: merge main, files: {a.go: *open, a_test.go: package a}, outcome: silent}

- id: P018-tests-use-exported-names
  advise: write
  when: |
    go_test(target)
    is(new)
    text.matches(target, '^package \w+(?<!_test)(?<! main)$')
  message: this new test file can reach unexported names
  remedy: Keep to the exported API where you can; a package name that ends in `_test` sees to it.
  examples:
    - {action: write a_test.go, content: "package a\n", outcome: advised}
    - {action: write a_test.go, content: "package a_test\n", outcome: silent}

- id: P020-exported-names-have-comments
  forbid: keep
  when: [go_code(target), "code.matches(target, undocumented)"]
  syntax:
    undocumented:
      regex: ^[A-Z]
      any: [{kind: identifier}, {kind: field_identifier}, {kind: type_identifier}]
      inside:
        field: name
        not: &commented {follows: {kind: comment}}
        any:
          - kind: function_declaration
          - {kind: method_declaration, has: {field: receiver, regex: '[(*\s][A-Z]\w*(\[.*\])?\)$'}}
          - any: [{kind: type_spec}, {kind: type_alias}, {kind: const_spec}, {kind: var_spec}]
            not: {precedes: {kind: comment}}
            inside: {stopBy: end, inside: {kind: source_file}, regex: ^(type|const|var)\b, not: *commented}
  message: the exported ${match} has no comment
  remedy: Say what it is for, in a comment that starts with its name.
  rationale: >-
    Approximate: a comment on a group, or just after a member, covers that member. Fields, and the methods of interfaces
    and unexported types, are left out.
  examples:
    - {action: write a.go, content: "package a\n\nfunc Open() {}\n", outcome: applied}
    - {action: write a.go, content: "package a\n\ntype Head struct{}\n", outcome: applied}
    - {action: write a.go, content: "package a\n\nvar (\n\tLimit = 1\n)\n", outcome: applied}
    - {action: write a.go, content: "package a\n\nfunc (h *Head) Open() {}\n", outcome: applied}
    - {action: write a.go, content: "package a\n\n// Limits.\nconst (\n\tLimit = 1\n)\n\nfunc (h *head) Open() { var A int }\n", outcome: silent}
    - {action: write a.go, content: *open, outcome: silent}

- define: opens_in_lower_case(File)
  when: |
    code.matches(File, lower-case)
    TEXT =~ '^// (?P<Word>\w+)'
    not text.matches(File, '(//.*\n[ \t]*|\S +)${TEXT}$')
    not text.matches(File, '^[^/"\n]*\b${Word}\b')
  syntax:
    lower-case: {kind: comment, regex: '^// [a-z]+ [a-z]+ ', pattern: $TEXT, not: {follows: {kind: comment}}}

- id: P021-comments-are-sentences
  forbid: keep
  when: |
    go_code(target)
    any:
      text.matches(target, '^[ \t]*// (?!.*(://|[=(){}`|]))[A-Za-z][\w,]*( \S+)+ [A-Za-z]+$(?!\n[ \t]*//)')
      opens_in_lower_case(target)
  message: this comment does not start with a capital, or does not end with a full stop
  remedy: Write it as a sentence.
  rationale: >-
    Approximate: only comments of three words or more on lines of their own are read. One that holds code or a link,
    or that starts with a name from the file's code, is let through.
  examples:
    - {action: write a.go, content: "package a\n\n// Open opens the head\nfunc Open() {}\n", outcome: applied}
    - {action: write a.go, content: "package a\n\n// this opens the head.\nfunc Open() {}\n", outcome: applied}
    - {action: write a.go, content: "package a\n\n// open opens the head\n// for reading.\nfunc open() {}\n", outcome: silent}

- id: P045-watch-after-a-bump
  advise: write
  target: [go.mod]
  when: |
    text.added(target, '(?P<Module>\S+) (?P<Version>v\d+\.\S+)')
    text.before(target, '\s${Module} (?!${Version}\s)v\d')
  message: ${Module} changes version
  remedy: Watch for flaky tests, panics and changes in resource use.
  examples:
    - {action: write go.mod, files: {go.mod: "require b.org/b v1.0.0\n"}, content: "require b.org/b v1.1.0\n", outcome: advised}
    - {action: write go.mod, files: *module, content: "module a\ngo 1.25\n", outcome: silent}

- id: P049-ui-packages-share-their-modules
  forbid: repo
  when: |
    path.matches(File, "web/ui/{mantine-ui,module/*}/package.json")
    Folder == path.folder(File)
    Store == "${Folder}/node_modules/.pnpm" or Store == "${Folder}/node_modules/.package-lock.json"
    path.exists(Store)
  message: ${Folder} has an installation of its own
  remedy: Remove its node_modules, bring the versions into line, and install from web/ui.
  rationale: >-
    Approximate: pnpm gives each package a node_modules of links, so only one with its own store counts. Git ignores
    it, so only a check of the work tree sees it.
  examples:
    - {action: repo, files: {web/ui/module/a/package.json: "{}", web/ui/module/a/node_modules/.pnpm/lock.yaml: "", .gitignore: node_modules}, outcome: applied}
    - {action: repo, files: {web/ui/module/a/package.json: "{}", web/ui/node_modules/.pnpm/lock.yaml: ""}, outcome: silent}

- id: P050-ui-builds-after-an-update
  forbid: commit
  when: |
    target == staged
    changed("web/ui/**/pnpm-lock.yaml")
    not journal.ran("make ui-build", since="{package.json,pnpm-lock.yaml}")
  message: the UI's dependencies changed, and it has not been built since
  remedy: Run `make ui-build`.
  rationale: "Approximate: what pnpm writes is not in the journal, so a build that came before it counts too."
  examples:
    - {action: commit, files: &lock {web/ui/pnpm-lock.yaml: ""}, outcome: applied}
    - {action: commit, files: *lock, facts: ['journal.ran("make ui-build", since="{package.json,pnpm-lock.yaml}")'], outcome: silent}

- id: P069-test-data-is-lifelike
  advise: write
  when: |
    go_test(target)
    text.added(target, '"(foo|bar|baz|dummy|asdf)"')
  message: this test uses the placeholder ${match}
  remedy: Use names and values that a real server would see.
  examples:
    - {action: write a_test.go, content: "package a\nvar name = \"foo\"\n", outcome: advised}
    - {action: write a_test.go, content: "package a\nvar name = \"up\"\n", outcome: silent}

- id: P070-extend-a-table-first
  advise: write
  when: |
    go_test(target)
    text.added(target, '^func (?P<Name>Test\w+)')
    not text.before(target, '^func ${Name}\(')
    text.before(target, '\[\]struct ?\{')
  message: ${Name} is a new test function, in a file that has a table of cases
  remedy: Add a case to the table if one fits.
  examples:
    - {action: write a_test.go, files: &table {a_test.go: "var cases = []struct{}{}\n"}, content: "var cases = []struct{}{}\nfunc TestMore() {}\n", outcome: advised}
    - {action: write a_test.go, files: *table, content: "var cases = []struct{}{{}}\n", outcome: silent}

- id: P075-interfaces-say-who-owns-a-buffer
  advise: write
  when: |
    go_code(target)
    text.added(target, '^(?![ \t]*//).*\n\t(?P<Method>[A-Z]\w*)\([^)\n]*\w \[\]\w+.*')
    text.matches(target, 'interface \{\n(\t.*\n|\n)*?\t${Method}\(')
  message: the interface method ${Method} takes a slice, and has no comment
  remedy: Say whether the slice may be kept or changed.
  examples:
    - {action: write a.go, content: "package a\ntype w interface {\n\tPut(b []byte)\n}\n", outcome: advised}
    - {action: write a.go, content: "package a\ntype w interface {\n\t// Put copies b.\n\tPut(b []byte)\n}\n", outcome: silent}

- id: P083-workflows-declare-permissions
  advise: write
  target: [".github/workflows/*.{yml,yaml}"]
  when: |
    data.key(target, jobs, Job)
    not data.key(target, ".", permissions)
    not data.key(target, "jobs.${Job}", permissions)
  message: the job ${Job} declares no token permissions
  remedy: List what it needs under `permissions`.
  examples:
    - {action: write .github/workflows/a.yml, content: "jobs: {test: {steps: []}}", outcome: advised}
    - {action: write .github/workflows/a.yml, content: "jobs: {test: {permissions: {contents: read}}}", outcome: silent}
