version: 1
use: [codebase]

groups:
  layer:
    cli: [src/repolaw/cli/]
    lsp: [src/repolaw/lsp/]
    server: [src/repolaw/server/]
    hosts: [src/repolaw/hosts/]
    ci: [src/repolaw/ci/]
    report: [src/repolaw/report/]
    api: [src/repolaw/api/]
    adoption: [src/repolaw/adoption/]
    authoring: [src/repolaw/authoring/]
    session: [src/repolaw/session/]
    queries: [src/repolaw/queries/]
    evaluate: [src/repolaw/evaluate/]
    analysis: [src/repolaw/analysis/]
    solve: [src/repolaw/solve/]
    actions: [src/repolaw/actions/]
    facts: [src/repolaw/facts/]
    policy: [src/repolaw/policy/]
    languages: [src/repolaw/languages/]
    formats: [src/repolaw/formats/]
    store: [src/repolaw/store/]
    repo: [src/repolaw/repo/]
    system: [src/repolaw/system/]
    model: [src/repolaw/model/]

orders:
  layer_above:
    - cli
    - lsp
    - server
    - hosts
    - ci
    - report
    - api
    - adoption
    - authoring
    - session
    - queries
    - evaluate
    - analysis
    - solve
    - actions
    - facts
    - policy
    - languages
    - formats
    - store
    - repo
    - system
    - model

adjust:
  code-has-tests: {status: deprecated}  # tests are named for behaviour, and not for modules

exceptions:
  - rule: layers-point-down
    file: src/repolaw/server/warming.py
    only: gaps
    reason: it loads ahead the modules of the packages that it lists, and `cli` is not among them

ignore: [example-repo/, tests/norms/]  # each has a policy of its own
