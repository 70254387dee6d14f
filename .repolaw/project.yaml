version: 1
use: [codebase]

groups:
  layer:
    cli: [src/repolaw/cli/]
    hosts: [src/repolaw/hosts/]
    report: [src/repolaw/report/]
    api: [src/repolaw/api/]
    judge: [src/repolaw/judge/]
    solve: [src/repolaw/solve/]
    actions: [src/repolaw/actions/]
    extract: [src/repolaw/extract/]
    policy: [src/repolaw/policy/]
    store: [src/repolaw/store/]
    repo: [src/repolaw/repo/]
    model: [src/repolaw/model/]

orders:
  layer_above: [cli, hosts, report, api, judge, solve, actions, extract, policy, store, repo, model]

adjust:
  code-has-tests: {status: deprecated}  # tests are named for behaviour, and not for modules

ignore: [example-repo/, tests/norms/]  # each has a policy of its own
