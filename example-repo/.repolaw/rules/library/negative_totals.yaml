rule_id: negative_total_is_a_refund
name: What a negative total means
type: interpretation
domain: all
applies_to:
  agent: output_ingestion
  triggers: [negative total, negative invoice]
conditions: []
action: {read_as: refund}
confidence_framework: High when the invoice names an earlier one.
rationale: Refunds are stored as invoices, so a negative total is no error.
declared_by: the shop's team
declared_date: 2026-03-02
status: active
examples:
  - {action: consult a negative total, outcome: applied}
