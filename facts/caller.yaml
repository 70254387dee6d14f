about: What only the caller knows
facts:
  request.unclear:
    says: the request is unclear, and a wrong guess is costly
    note: False unless `--fact` supplies it.
    reads: decisions
    from_caller: true
  request.foreign:
    says: this acts in someone else's account, repository or money
    note: False unless `--fact` supplies it.
    reads: decisions
    from_caller: true
  price:
    finds: {amount: any, currency: text, period: {type: text, default: _, choices: [once, day, week, month, year]}}
    says: it costs ${amount} ${currency} a ${period}
    note: Supplied as `--fact 'price(6, USD, month)'`.
    reads: decisions
    from_caller: true
  stakes:
    value: {type: text, choices: [throwaway, product]}
    says: the stakes are those of a ${value}
    note: From `stakes` in project.yaml, and `product` unless it says otherwise.
    reads: decisions
    from_caller: true
