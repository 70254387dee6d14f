- id: A001-look-for-a-test-first
  advise: write
  target: ["*.rs"]
  when: |
    text.added(target, '#\[(tokio::)?test\]')
  message: this adds a test
  remedy: See first whether one already covers the behaviour.
  source: &uv {url: "https://github.com/astral-sh/uv"}
  examples:
    - {action: write a.rs, content: "#[test]\nfn works() {}\n", outcome: advised}
    - {action: write a.rs, content: "fn work() {}\n", outcome: silent}

- id: A003-unsafe-code-says-why
  forbid: keep
  target: ["*.rs"]
  when: ["code.matches(target, unexplained)"]
  syntax:
    unexplained:
      any: [{kind: unsafe_block}, {kind: impl_item, regex: ^unsafe}]
      not:
        any:
          - &explained
            follows:
              regex: '^/[/*]+\s*SAFETY'
              stopBy: {not: {any: [{kind: line_comment}, {kind: block_comment}, {kind: attribute_item}]}}
          - inside: {<<: *explained, stopBy: {kind: function_item}}
  message: this unsafe code has no SAFETY comment
  remedy: Say above it why it is sound.
  source: *uv
  examples:
    - {action: write a.rs, content: "fn f() {\n    let n = unsafe { g() };\n}\n", outcome: applied}
    - {action: write a.rs, content: "fn f() {\n    // SAFETY: g reads\n    // nothing.\n    let n = unsafe { g() };\n}\n", outcome: silent}

- id: A005-names-are-spelt-out
  advise: write
  target: ["*.rs"]
  when: |
    text.added(target, '\blet (mut )?(?P<Name>[a-z]|ver|req|pkg|cfg|ctx|idx|tmp)\b')
  message: "`${Name}` is an abbreviation"
  remedy: Spell it out.
  source: *uv
  examples:
    - {action: write a.rs, content: "fn f() { let ver = 1; }", outcome: advised}
    - {action: write a.rs, content: "fn f() { let version = 1; }", outcome: silent}

- id: A039-nested-ifs-are-merged
  forbid: keep
  target: ["*.rs"]
  when: ["code.matches(target, collapsible)"]
  syntax:
    collapsible:
      kind: if_expression
      not: &else {has: {kind: else_clause}}
      has:
        field: consequence
        has: {nthChild: 1, has: {kind: if_expression, not: *else}, kind: expression_statement}
        not: {has: {nthChild: 2}}
  message: this `if` holds nothing but another
  remedy: Join the conditions with `&&`.
  source: &codex {url: "https://github.com/openai/codex"}
  examples:
    - {action: write a.rs, content: "fn f() { if a { if b { g(); } } }", outcome: applied}
    - {action: write a.rs, content: "fn f() { if a { if b { g(); } h(); } if a { if b { g(); } else { h(); } } }", outcome: silent}

- id: A041-single-items-use-into
  advise: write
  target: ["codex-rs/tui/**/*.rs"]
  when: |
    text.added(target, '\b(Line|Span)::from\("')
  message: this spells out a conversion of one piece of text
  remedy: Write `.into()`, unless the type would be unclear.
  source: *codex
  examples:
    - {action: write codex-rs/tui/src/a.rs, content: 'fn f() { g(Span::from("a")) }', outcome: advised}
    - {action: write codex-rs/tui/src/a.rs, content: 'fn f() { g("a".into()) }', outcome: silent}

- id: A043-mocks-are-kept
  forbid: keep
  target: ["*.rs"]
  when: ["code.matches(target, dropped-mock)"]
  syntax:
    dropped-mock:
      any: [{kind: expression_statement}, {kind: let_declaration}]
      regex: '^(let _ = )?(\w+::)*mount_sse\w*\('
  message: the mock that this returns is thrown away
  remedy: Bind it, and assert on the requests that it saw.
  rationale: "Approximate: a mock that is bound to a name counts as used."
  source: *codex
  examples:
    - {action: write a.rs, content: "async fn f() { responses::mount_sse_once(&s, b).await; }", outcome: applied}
    - {action: write a.rs, content: "async fn f() { let mock = mount_sse_once(&s, b).await; }", outcome: silent}

- id: A053-labels-are-in-title-case
  forbid: keep
  target: ["src/vs/**/*.ts"]
  when: ["code.matches(target, lower-case-label)"]
  syntax:
    lower-case-label:
      kind: string
      nthChild: 2
      regex: '^.[a-z]| ([a-z]{5,}|[a-z]+.$)'
      inside:
        inside:
          regex: '^(nls\.)?localize2?\('
          inside: {kind: pair, has: {field: key, regex: '^(title|primaryButton)$'}}
  message: the label ${match} is not in title case
  remedy: Capitalise each word but the short prepositions inside it.
  rationale: >-
    Approximate: a label is a localised `title` or `primaryButton`, and a word of up to four letters in its middle is
    taken for a preposition.
  source: &vscode {url: "https://github.com/microsoft/vscode"}
  examples:
    - {action: write src/vs/a.ts, content: "f({ title: localize2('id', 'Open recent folder') });", outcome: applied}
    - {action: write src/vs/a.ts, content: "f({ title: localize2('id', 'Open to the Side') });", outcome: silent}

- id: A055-no-double-imports
  forbid: import
  when: |
    file.language(file) == typescript
    imports.times(file, target) > 1
  message: ${file} imports ${target} more than once
  remedy: Join the statements.
  source: *vscode
  examples:
    - {action: write a.ts, files: &b {b.ts: ""}, content: "import { x } from './b.js';\nimport { y } from './b.js';\n", outcome: applied}
    - {action: write a.ts, files: *b, content: "import { x, y } from './b.js';\n", outcome: silent}

- id: A057-platinum-integrations-are-typed
  forbid: keep
  target: ["homeassistant/components/**/*.py"]
  when: |
    target =~ '^(?P<Folder>homeassistant/components/[^/]+)/'
    data.value("${Folder}/manifest.json", quality_scale, platinum)
    code.matches(target, untyped)
  syntax:
    untyped:
      kind: identifier
      not: {regex: ^(self|cls)$}
      inside:
        any:
          - kind: parameters
          - {any: [{kind: list_splat_pattern}, {kind: dictionary_splat_pattern}], inside: {kind: parameters}}
          - {kind: default_parameter, inside: {kind: parameters}}
          - {kind: function_definition, not: {has: {field: return_type, kind: type}}}
  message: "`${match}` has no type"
  remedy: Annotate it.
  rationale: "Approximate: parameters and results are checked, and variables, whose types can be inferred, are not."
  source: &core {url: "https://github.com/home-assistant/core"}
  examples:
    - action: write homeassistant/components/a/light.py
      files: &platinum {homeassistant/components/a/manifest.json: '{"quality_scale": "platinum"}'}
      content: "def f(x) -> None: ...\n"
      outcome: applied
    - {action: write homeassistant/components/a/light.py, files: *platinum, content: "def f(x: int): ...\n", outcome: applied}
    - {action: write homeassistant/components/a/light.py, files: *platinum, content: "def f(self, x: int = N) -> None: ...\n", outcome: silent}
    - {action: write homeassistant/components/b/light.py, files: *platinum, content: "def f(x): ...\n", outcome: silent}

- id: A059-awaits-are-gathered
  forbid: keep
  target: ["homeassistant/**/*.py"]
  when: ["code.matches(target, await-in-loop)"]
  syntax:
    await-in-loop:
      kind: for_statement
      not: {regex: ^async}
      has:
        field: body
        has: {kind: expression_statement, regex: '\bawait '}
        not: {has: {nthChild: 2}}
  message: this loop awaits one thing after another
  remedy: Use `asyncio.gather`.
  rationale: "Approximate: only a loop whose whole body is one await is refused, whether or not the order matters."
  source: *core
  examples:
    - {action: write homeassistant/a.py, content: "async def f():\n    for x in y:\n        await g(x)\n", outcome: applied}
    - {action: write homeassistant/a.py, content: "async def f():\n    await gather(*(g(x) for x in y))\n", outcome: silent}

- id: A063-catch-alls-are-rare
  advise: write
  target: ["homeassistant/**/*.py", "!config_flow.py"]
  when: |
    text.added(target, '^ *except( (Base)?Exception\b.*)?:')
  message: this catches every exception
  remedy: Catch the ones that you expect, unless this is a background task.
  source: *core
  examples:
    - {action: write homeassistant/a/light.py, content: &catch "try:\n    f()\nexcept Exception:\n    pass\n", outcome: advised}
    - {action: write homeassistant/a/config_flow.py, content: *catch, outcome: silent}
