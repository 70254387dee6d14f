- id: money-is-whole-cents
  forbid: keep
  target: ["internal/billing/*.go"]
  when:
    - text.matches(target, '\bfloat(32|64)\b')
  message: billing code uses ${match}
  remedy: Count in cents, with the type Cents.
  source:
    file: docs/architecture.md
    quote: Amounts are whole cents, and never floating point.
  examples:
    - action: write internal/billing/tax.go
      content: "package billing\n\nvar rate float64\n"
      verdict: forbidden
    - action: write internal/billing/tax.go
      content: "package billing\n\nvar fee Cents\n"
      verdict: permitted
