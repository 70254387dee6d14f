about: A pull request
facts:
  pr.title:
    value: text
    says: the title is "${value}"
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.body:
    value: text
    says: the description is "${value}"
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.author:
    value: person
    says: ${value} opened the pull request
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.number:
    value: number
    says: the pull request is number ${value}
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.base:
    value: text
    says: the pull request goes into ${value}
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.head:
    value: text
    says: the pull request comes from ${value}
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.age:
    value: duration
    says: the pull request has been open for ${value}
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.merged_by:
    value: person
    says: ${value} merged the pull request
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.draft:
    says: the pull request is a draft
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.mergeable:
    says: the pull request merges without conflict
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.label:
    finds: {label: caseless}
    says: the pull request has the label ${label}
    note: Letter case does not matter.
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.approved_by:
    finds: {who: person}
    says: ${who} approved the pull request
    note: >-
      By their latest deciding review, of the commit that is judged or of the same work before a clean merge of the
      base. Nobody approves their own.
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.outsider:
    given: {who: person}
    says: ${who} reviewed without write access
    note: GitHub shows such a review, and does not count it.
    reads: pull-request
    known: in-a-pull-request
    undecided: the file shows neither the reviewer's access nor a membership, which may be private
    since: "0.2"
  pr.changes_requested_by:
    finds: {who: person}
    says: ${who} asked for changes
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.comment:
    finds: {who: person, text: text}
    says: ${who} commented "${text}"
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
  pr.owner_approved:
    given: {path: path}
    says: an owner of ${path} approved the pull request
    note: It is false for a path that has no owner. On GitLab, each required section needs its number of approvals.
    reads: pull-request
    known: in-a-pull-request
    undecided: the reviews are not known, or an owner is a team whose members are not
  pr.owners_awaited:
    given: {path: path}
    value: text
    says: ${path} awaits the approval of ${value}
    note: For a message, as in `2 of ada, lin or sam, and of kim`. It has the owners who are not known to have approved.
    reads: pull-request
    known: in-a-pull-request
    since: "0.2"
  policy.change:
    finds: {path: path, answer: {type: text, choices: [same, stricter, looser, unknown]}}
    says: the merge changes ${path}, and the policy as a whole becomes ${answer}
    note: For each file of the policy that differs, with the answer of `rules diff`. Only `check --base` knows it.
    reads: pull-request
    known: in-a-pull-request
    since: "0.2"
  policy.is_owned_by:
    given: {who: person}
    says: the table `policy_owner` lists ${who}
    note: False if there is no such table.
    reads: owners
    since: "0.2"
  pr.check:
    finds: {name: glob, state: {type: text, choices: [success, failure, pending, skipped, neutral, cancelled]}}
    says: the check ${name} is in the state ${state}
    note: The gate's own job is left out.
    reads: pull-request
    known: in-a-pull-request
    undecided: the pull request file does not hold it
