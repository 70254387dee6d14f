about: A pull request
facts:
  pr.title:
    value: text
    says: the title is "${value}"
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.body:
    value: text
    says: the description is "${value}"
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.author:
    value: person
    says: ${value} opened the pull request
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.number:
    value: number
    says: the pull request is number ${value}
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.base:
    value: text
    says: the pull request goes into ${value}
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.head:
    value: text
    says: the pull request comes from ${value}
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.age:
    value: duration
    says: the pull request has been open for ${value}
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.merged_by:
    value: person
    says: ${value} merged the pull request
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.draft:
    says: the pull request is a draft
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.mergeable:
    says: the pull request merges without conflict
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.label:
    finds: {label: caseless}
    says: the pull request has the label ${label}
    note: Letter case does not matter.
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.approved_by:
    finds: {who: person}
    says: ${who} approved the pull request
    note: By their latest deciding review, of the commit that is judged. Nobody approves their own.
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.changes_requested_by:
    finds: {who: person}
    says: ${who} asked for changes
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.comment:
    finds: {who: person, text: text}
    says: ${who} commented "${text}"
    scope: the pull request
    undecided: the pull request file does not hold it
  pr.owner_approved:
    given: {path: path}
    says: an owner of ${path} approved the pull request
    note: It is false for a path that has no owner.
    scope: the pull request
    undecided: the reviews are not known, or an owner is a team that the table `member` does not list
  pr.check:
    finds: {name: glob, state: {type: text, choices: [success, failure, pending, skipped, neutral, cancelled]}}
    says: the check ${name} is in the state ${state}
    scope: the pull request
    undecided: the pull request file does not hold it
