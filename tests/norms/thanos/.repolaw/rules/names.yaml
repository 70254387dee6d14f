- id: T003-no-globals
  forbid: keep
  when: [go_code(target), "code.matches(target, global)"]
  syntax:
    global:
      kind: identifier
      any:
        - {regex: ^init$, inside: {kind: function_declaration, field: name}}
        - not: {regex: ^_$}
          inside: {kind: var_spec, field: name, not: {inside: {kind: block, stopBy: end}}}
  message: "`${match}` is state of the whole package"
  remedy: Use a constant, or pass the value in from a constructor.
  examples:
    - {action: write a.go, content: "package a\nvar (\n\tcache = 1\n)\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc init() {}\n", outcome: applied}
    - {action: write a.go, content: "package a\nconst n = 1\nvar _ I = T{}\nfunc f() { var x int }\n", outcome: silent}

- id: T006-no-shadowing
  forbid: keep
  when: |
    go_code(target)
    any:
      code.matches(target, shadow)
      code.matches(target, declared) and text.matches(target, '^(\t|import )("([^"\n]*/)?${NAME}"|${NAME} "[^"\n]*")$')
  syntax:
    declared:
      kind: identifier
      pattern: $NAME
      inside: {kind: expression_list, inside: {kind: short_var_declaration, field: left}}
    shadow:
      kind: identifier
      pattern: $NAME
      not: {regex: ^_$}
      inside:
        kind: expression_list
        inside:
          kind: short_var_declaration
          field: left
          not: {inside: {kind: if_statement, field: initializer}}
          inside:
            stopBy: end
            follows:
              stopBy: end
              any:
                - {kind: short_var_declaration, has: {field: left, has: {pattern: $NAME}}}
                - {kind: var_declaration, has: {kind: var_spec, has: {field: name, pattern: $NAME}}}
  message: "`${NAME}` hides an outer variable or a package"
  remedy: Give it another name, or assign with `=`.
  rationale: >-
    Approximate: it sees a `:=` that hides an import or an earlier declaration in the file, and not one that hides a
    parameter. The head of an `if` is let through.
  examples:
    - {action: write a.go, content: "package a\nfunc f() {\n\tc := 1\n\tif ok {\n\t\tc, err := g()\n\t}\n}\n", outcome: applied}
    - {action: write a.go, content: "package a\nimport \"net/url\"\nfunc f() { url := 1 }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() {\n\ta, err := g()\n\tb, err := g()\n\tif err := g(); ok {\n\t}\n}\n", outcome: silent}

- id: T013-no-variables-for-one-use
  forbid: keep
  when: |
    go_code(target)
    text.matches(target, '^\t+(?P<Name>\w+) := .*[^{(,\n]\n\t+return (?P=Name)(, nil)?$')
  message: "`${Name}` is used once"
  remedy: Return the value itself.
  rationale: "Approximate: only a variable that the next line returns is found."
  examples:
    - {action: write a.go, content: "package a\nfunc f() int {\n\tn := g()\n\treturn n\n}\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() int {\n\tn := g()\n\treturn n * n\n}\n", outcome: silent}

- id: T017-unused-parameters-are-blank
  forbid: keep
  when: [go_code(target), "code.matches(target, unused)"]
  syntax:
    unused:
      all:
        - {kind: identifier, pattern: $NAME, not: {regex: ^_$}}
        - inside:
            kind: parameter_declaration
            inside:
              kind: parameter_list
              inside: {field: parameters, has: {field: body, not: {has: {stopBy: end, pattern: $NAME}}}}
  message: the parameter `${match}` is not used
  remedy: Name it `_`.
  rationale: The compiler already refuses an unused variable.
  examples:
    - {action: write a.go, content: "package a\nfunc f(a, b int) int { return a }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f(a, _ int) (n int) { return a }\ntype I interface{ M(x int) }\n", outcome: silent}
