- id: T005-reflect-and-unsafe-are-rare
  advise: import
  target: ["pkg:reflect", "pkg:unsafe"]
  when: |
    go_code(file) or (go_test(file) and target == "pkg:unsafe")
  message: ${file} imports ${target}
  remedy: Keep it only if nothing else is fast or general enough.
  examples:
    - {action: write a.go, content: &reflect "package a\nimport \"reflect\"\n", outcome: advised}
    - {action: write a_test.go, content: *reflect, outcome: silent}

- id: T007-sizes-are-given-up-front
  advise: write
  when: |
    go_code(target)
    text.added(target, '^\t+(var )?(?P<Name>\w+) (\[\][\w.*]+|:= (\[\]|map\[).*\{\}|:= make\([^,]*\))\n+\t+for .* range .*\n\t+(?P=Name)( = append|\[)')
  message: "`${Name}` grows in a loop whose length is known"
  remedy: Give `make` its capacity.
  examples:
    - {action: write a.go, content: "package a\nfunc f() {\n\tvar s []int\n\tfor x := range y {\n\t\ts = append(s, x)\n\t}\n}\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc f() {\n\ts := make([]int, 0, len(y))\n\tfor x := range y {\n\t\ts = append(s, x)\n\t}\n}\n", outcome: silent}

- id: T008-loops-reuse-slices
  advise: keep
  when: [go_code(target), "code.matches(target, fresh-slice)"]
  syntax:
    fresh-slice:
      kind: assignment_statement
      regex: '^\w+ = (make\(\[\]|\[\][\w.*]+\{\}$)'
      inside: {kind: for_statement, stopBy: end}
  message: this loop makes a new slice on each turn
  remedy: If the path is hot, cut the old one back with `[:0]`.
  examples:
    - {action: write a.go, content: "package a\nfunc f() { for { s = []int{} } }\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc f() { for { s = s[:0] } }\n", outcome: silent}

- id: T009-interfaces-are-small
  advise: keep
  when: [go_code(target), "code.matches(target, wide-interface)"]
  syntax:
    wide-interface:
      kind: type_identifier
      precedes: {kind: interface_type, has: {nthChild: {position: 6, ofRule: {kind: method_elem}}}}
  message: the interface ${match} has more than five methods
  remedy: Split it by what its callers need.
  examples:
    - {action: write a.go, content: "package a\ntype I interface { A(); B(); C(); D(); E(); F() }\n", outcome: advised}
    - {action: write a.go, content: "package a\ntype I interface { A(); B() }\n", outcome: silent}

- id: T010-no-bare-returns
  forbid: keep
  when: [go_code(target), "code.matches(target, bare-return)"]
  syntax:
    bare-return:
      kind: return_statement
      regex: ^return$
      inside:
        stopBy: {any: [{kind: function_declaration}, {kind: method_declaration}, {kind: func_literal}]}
        has: {field: result, kind: parameter_list}
  message: this return does not say what it returns
  remedy: Name the values.
  examples:
    - {action: write a.go, content: "package a\nfunc f() (n int) { if ok { return }; return 1 }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() (n int) { g(func() { return }); return n }\n", outcome: silent}

- id: T014-arguments-take-one-line-or-one-each
  forbid: keep
  when: [go_code(target), "code.matches(target, ragged)"]
  syntax:
    ragged:
      any: [{kind: parameter_list}, {kind: argument_list}]
      regex: '^\(([^\n(){}"`]|"[^"\n]*"|\([^\n()]*\))+,\n|^\(\n(\s*[^\n(){}"`/]+,\n)*\s*[\w.]+ [^\n(){}"`,/]+, \w[^\n]*,\n'
      not: {follows: {regex: '\.(Log|With|WithPrefix|FromStrings)$'}}
  message: these arguments are neither on one line nor one to a line
  remedy: Break after the opening bracket, and after each argument.
  rationale: >-
    Approximate: it sees a list that starts on the bracket's line and then breaks, and typed parameters that share a
    later line. Calls that take key-value pairs are known by name.
  examples:
    - {action: write a.go, content: "package a\nfunc f(a int,\n\tb int) {}\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f(\n\ta int, b int,\n\tc int,\n) {}\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f(\n\ta int,\n\tb int,\n) {\n\tl.Log(\"a\", a,\n\t\t\"b\", b)\n}\n", outcome: silent}

- id: T015-leave-early
  advise: write
  when: |
    go_code(target)
    text.added(target, '^\t+(return\b.*|continue|break)\n\t+\} else \{|\} else \{\n\t+(return\b.*|continue|break)$')
  message: one branch of this `else` leaves the block
  remedy: Leave first, and drop the `else`.
  examples:
    - {action: write a.go, content: "package a\nfunc f() {\n\tif ok {\n\t\treturn\n\t} else {\n\t\tg()\n\t}\n}\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc f() {\n\tif ok {\n\t\treturn\n\t}\n\tg()\n}\n", outcome: silent}

- id: T019-todos-have-an-owner
  advise: write
  target: ["*.go"]
  when: |
    text.added(target, '// *(TODO|FIXME|HACK)\b(?!\(@?\w)')
  message: this note has no owner
  remedy: Write `TODO(login)`, and say why the code is as it is.
  examples:
    - {action: write a.go, content: "package a // TODO: Go away.\n", outcome: advised}
    - {action: write a.go, content: "package a // TODO(ada): Go away.\n", outcome: silent}

- id: T020-tests-are-tables
  advise: write
  when: |
    go_test(target)
    text.added(target, '^func Test\w+')
    not text.matches(target, '\bt\.Run\(')
  message: this file gains a test, and has no named subtests
  remedy: List the cases in a table, and run each with `t.Run`.
  examples:
    - {action: write a_test.go, content: "package a\nfunc TestA(t *T) {}\n", outcome: advised}
    - {action: write a_test.go, content: "package a\nfunc TestA(t *T) { t.Run(c.name, f) }\n", outcome: silent}

- id: T021-clocks-are-passed-in
  advise: write
  when: |
    go_code(target)
    file.has_test(target)
    text.added(target, 'time\.Now\(\)\.(After|Before|Add|Sub)\(|time\.Since\(\w+\) *[<>]')
  message: this decides by the real time, which a test cannot set
  remedy: Take the clock as a parameter.
  examples:
    - {action: write a.go, files: &tested {a_test.go: package a}, content: "package a\nfunc f() bool { return time.Now().After(t) }\n", outcome: advised}
    - {action: write a.go, files: *tested, content: "package a\nfunc f() bool { return now().After(t) }\n", outcome: silent}
