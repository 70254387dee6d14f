rule_id: note_failed_release
name: Who hears of a failed release
type: delivery
domain: all
applies_to:
  agent: delivery
  triggers: [release failed, rollback]
conditions: []
action: {channel: audit-log, notify: team}
confidence_framework: High when the deploy log shows the failure.
rationale: Most failed releases roll back by themselves and can wait for the morning.
declared_by: the shop's team
declared_date: 2026-03-02
status: active
examples:
  - {action: consult the release failed, outcome: applied}
  - {action: consult the release failed, domain: payments, audience: internal, yes: customers, outcome: overruled}
