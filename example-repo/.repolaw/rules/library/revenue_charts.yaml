rule_id: revenue_by_week
name: How revenue is drawn
type: visualization
domain: all
applies_to:
  agent: visualization
  triggers: [revenue chart, sales over time]
conditions: []
action: {chart: line, bucket: week}
confidence_framework: High with eight weeks of data or more.
rationale: Orders bunch at weekends, which makes daily figures look like a trend.
declared_by: the shop's team
declared_date: 2026-03-02
status: active
examples:
  - {action: consult revenue chart, outcome: applied}
