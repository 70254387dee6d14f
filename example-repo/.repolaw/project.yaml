version: 1
use: [codebase, consequences, judge]

groups:
  layer:
    domain: ["internal/*/domain.go"]
    transport: [internal/api/]
    storage: [internal/db/, "pkg:database/sql"]
  context: ["internal/{name}/", "!internal/api/", "!internal/db/"]
  secret: ["*.env", "!example.env"]

orders:
  layer_above: [transport, storage, domain]

tables:
  approved_dependency: ["pkg:github.com/lib/pq"]

exceptions:
  - rule: contexts-stay-apart
    file: internal/billing/ledger.go
    target: internal/shipping/
    reason: the ledger books shipping costs

# The pack's rules rest on these sentences. Reword one, and the policy is suspended.
adjust:
  layers-point-down:
    source: {file: docs/architecture.md, quote: Imports point down this list and never up.}
  contexts-stay-apart:
    source: {file: docs/architecture.md, quote: One context never imports another.}
  generated-files:
    source: {file: docs/architecture.md, quote: Generated code is regenerated and never edited by hand.}
  secrets:
    source: {file: docs/architecture.md, quote: Nobody but the operator touches a file of production secrets.}
  approved-dependencies:
    source: {file: docs/architecture.md, quote: A new dependency needs the team's agreement first.}
