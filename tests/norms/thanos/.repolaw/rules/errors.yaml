- id: T001-close-errors-are-kept
  forbid: keep
  when: [go_code(target), "code.matches(target, dropped-close)"]
  syntax:
    dropped-close:
      kind: call_expression
      regex: '^[\w.]+\.Close\(\)$'
      inside:
        any:
          - kind: defer_statement
          - {kind: expression_statement, inside: &deferred {kind: defer_statement, stopBy: end}}
          - {kind: expression_list, inside: {kind: assignment_statement, regex: '^_ =', inside: *deferred}}
  message: the error of the deferred `${match}` is lost
  remedy: Defer `runutil.CloseWithErrCapture` or `runutil.CloseWithLogOnErr`.
  rationale: "Approximate: types are not known, so a Close that returns nothing is refused too."
  examples:
    - {action: write a.go, content: "package a\nfunc f() { defer r.Body.Close() }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() { defer func() { _ = r.Close() }() }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() { defer func() { err = r.Close() }() }\n", outcome: silent}

- id: T002-bodies-are-drained
  advise: write
  when: |
    go_code(target)
    text.added(target, '\w+\.Body\.Close\(\)|CloseWith\w+\([^,]+, \w+\.Body\b')
    not text.matches(target, 'ExhaustClose|io\.Discard')
  message: this closes an HTTP body that may not have been read to its end
  remedy: Use `runutil.ExhaustCloseWithLogOnErr`.
  examples:
    - {action: write a.go, content: "package a\nfunc f() { defer r.Body.Close() }\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc f() { defer runutil.ExhaustCloseWithLogOnErr(l, r.Body) }\n", outcome: silent}

- id: T004-no-panics
  forbid: keep
  when: [go_code(target), 'code.matches(target, "panic($$$)")']
  message: this calls panic
  remedy: Return an error.
  examples:
    - {action: write a.go, content: "package a\nfunc f() { panic(1) }\n", outcome: applied}
    - {action: write a.go, content: "package a\n// No panic(1) here.\nfunc f() {}\n", outcome: silent}

- id: T011-clean-up-is-deferred
  advise: write
  when: |
    go_code(target)
    text.added(target, 'err != nil \{\n\s*(?P<Step>[\w.]+\.(Close|Remove|RemoveAll|Unlock)\(.*\))\n')
    text.matches(target, '(err != nil \{\n\s*${Step}\n)(?:(?!^func )[\s\S])*?\1')
  message: "`${Step}` is repeated in the error branches"
  remedy: Defer it once.
  examples:
    - {action: write a.go, content: "package a\nfunc f() {\nif err != nil {\nr.Close()\n}\nif err != nil {\nr.Close()\n}\n}\n", outcome: advised}
    - {action: write a.go, content: "package a\nfunc f() {\nif err != nil {\nr.Close()\n}\n}\n", outcome: silent}

- id: T012-errors-are-handled
  forbid: keep
  when: |
    go_code(target)
    code.matches(target, bare-call)
    any:
      CALLEE =~ '^(os\.(Remove|RemoveAll|Mkdir|MkdirAll|Rename|WriteFile|Chmod|Setenv)|io\.Copy\w*|json\.Unmarshal)$'
      text.matches(target, '^func ${CALLEE}\(.*\) (error|\(.*\berror\)) \{$')
  syntax:
    bare-call: {kind: call_expression, inside: {kind: expression_statement}, has: {field: function, pattern: $CALLEE}}
  message: the error of ${CALLEE} is dropped unseen
  remedy: Handle it, or assign it to `_`.
  rationale: >-
    Approximate: types are not known, so this covers the plain functions of the same file and a list from the standard
    library, and no methods.
  examples:
    - {action: write a.go, content: "package a\nfunc f() { os.Remove(p) }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc g() (int, error) {\n}\nfunc f() { g() }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc g(err error) {\n}\nfunc f() { g(err) }\n", outcome: silent}
    - {action: write a.go, content: "package a\nfunc f() { _ = os.Remove(p); fmt.Fprint(w, p) }\n", outcome: silent}

- id: T016-errors-are-wrapped-plainly
  forbid: keep
  when: [go_code(target), "code.matches(target, poor-wrapping)"]
  syntax:
    poor-wrapping:
      kind: call_expression
      any:
        - regex: '^fmt\.Errorf\(\s*"[^"]*%w'
        - regex: '^errors\.Wrapf?\('
          has: {field: arguments, has: {kind: interpreted_string_literal, regex: '(?i)^"(fail|error\b|unable to|could not)'}}
  message: this wraps an error with fmt, or with words that only say it failed
  remedy: Use `errors.Wrap`, and name what was being done.
  rationale: "Approximate: a list of opening words stands for saying that something failed."
  examples:
    - {action: write a.go, content: "package a\nfunc f() error { return errors.Wrap(err, \"failed to read\") }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() error { return fmt.Errorf(\"read: %w\", err) }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() error { return errors.Wrap(err, \"read index\") }\n", outcome: silent}

- id: T018-logs-are-structured
  forbid: keep
  when: [go_code(target), "code.matches(target, poor-log)"]
  syntax:
    poor-log:
      kind: call_expression
      has: {field: function, regex: '^level\.(Debug|Info|Warn|Error)\(.*\)\.Log$'}
      any:
        - regex: '"msg",\s*(fmt\.Sprintf|"[A-Z][a-z]+ )'
        - has: {field: arguments, has: {kind: interpreted_string_literal, nthChild: 2n+1, regex: '^"([A-Z]|.*[-_ ])'}}
        - {regex: '^level\.(Debug|Info)', not: {regex: '"msg"|\.\.\.'}}
        - not: {regex: '"(msg|err)"|\.\.\.'}
  message: this log call has a formatted or capitalised message, a key that is not camelCase, or no `msg`
  remedy: Give a fixed lower-case `msg`, and each value under a camelCase key. A warning or error may have `err` alone.
  rationale: "Approximate: only literal keys and messages in `level.X(…).Log` calls are read."
  examples:
    - {action: write a.go, content: "package a\nfunc f() { level.Info(l).Log(\"msg\", \"Found a block\") }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() { level.Info(l).Log(\"msg\", \"found\", \"block_id\", b) }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() { level.Info(l).Log(\"err\", err) }\n", outcome: applied}
    - {action: write a.go, content: "package a\nfunc f() { level.Info(l).Log(\"msg\", \"found a block\", \"blockID\", b) }\n", outcome: silent}
