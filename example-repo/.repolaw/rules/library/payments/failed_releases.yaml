rule_id: page_on_failed_payments_release
name: Who hears of a failed payments release
type: delivery
domain: payments
applies_to:
  agent: delivery
  triggers: [release failed, rollback]
conditions: [customers are affected]
action: {channel: audit-log, notify: on-call}
confidence_framework: High when the deploy log shows the failure.
disclosure_policy:
  audience_clearance_check: required
  default_allowed_tiers: [internal]
  default_restricted_tiers: [customer]
  attachment_policy: links only
rationale: Every minute without payments loses orders.
declared_by: the shop's team
declared_date: 2026-03-02
status: active
examples:
  - {action: consult rollback, domain: payments, outcome: undecided}
  - {action: consult rollback, domain: payments, audience: customer, yes: customers, verdict: forbidden}
