- id: P026-owners-are-maintainers
  forbid: repo
  when: |
    codeowner(Who)
    not Who =~ '[/@]'
    not text.matches("/MAINTAINERS.md", '(?i)(?<!\w)@${Who}(?![\w-])')
  message: CODEOWNERS names ${Who}, and MAINTAINERS.md does not
  remedy: List them in both files, or in neither.
  rationale: "Approximate: the people are compared, and not the paths that each file gives them."
  examples:
    - {action: repo, files: {CODEOWNERS: "* @org/default @lin", MAINTAINERS.md: "* Linda (l@example.com / @linda)"}, outcome: applied}
    - {action: repo, files: &agreed {CODEOWNERS: "* @org/default\n/tsdb @Lin", MAINTAINERS.md: &tsdb "* `tsdb`: Lin (l@example.com / @lin)\n"}, outcome: silent}

- id: P026-maintainers-are-owners
  forbid: repo
  when: |
    text.matches("/MAINTAINERS.md", '^ *\* (?P<Line>`.*)')
    Line =~ '(?<!\w)@(?P<Who>[\w-]+)'
    not codeowner(Who)
  message: MAINTAINERS.md gives ${Who} a part of the code, and CODEOWNERS does not
  remedy: List them in both files, or in neither.
  rationale: "Approximate: general maintainers are taken to be in the default team."
  examples:
    - {action: repo, files: {CODEOWNERS: "* @org/default", MAINTAINERS.md: *tsdb}, outcome: applied}
    - {action: repo, files: *agreed, outcome: silent}

- id: P106-removals-need-the-committee
  advise: merge
  when: |
    text.removed("/MAINTAINERS.md", '(?<!\w)@(?P<Who>[\w-]+)')
    not text.matches("/MAINTAINERS.md", '(?i)(?<!\w)@${Who}(?![\w-])')
    lower(Who) != lower(pr.author)
    not pr.approved_by(Who)
  message: this removes ${Who}, who has not agreed
  remedy: Get their approval, or a majority of the committee without them.
  examples:
    - {action: merge main, before: &one {MAINTAINERS.md: *tsdb}, files: {MAINTAINERS.md: ""}, facts: [pr.author == ada], outcome: advised}
    - {action: merge main, before: *one, files: {MAINTAINERS.md: ""}, facts: [pr.author == lin], outcome: silent}

- id: P111-reviews-come-in-good-time
  advise: merge
  when: [pr.age > 14d, not pr.draft, not pr.approved_by(_), not pr.changes_requested_by(_)]
  message: this has waited over two weeks for a review
  remedy: Review it, or pass it to someone who can.
  examples:
    - {action: merge main, facts: [pr.age == 20d], outcome: advised}
    - {action: merge main, facts: [pr.age == 2d], outcome: silent}

- id: P112-maintainers-merge-their-own-code
  forbid: merge
  when: |
    Who == pr.merged_by
    changed(File)
    owner(File, _)
    not maintains(Who, File)
  message: ${Who} does not maintain ${File}
  remedy: Leave the merge to one of its maintainers.
  rationale: >-
    Approximate: who merged is known only afterwards, so this is an audit. The general maintainers stand for the
    default team.
  examples:
    - {action: merge main, before: *agreed, files: {<<: *agreed, web/a.txt: ""}, facts: [pr.merged_by == lin], outcome: applied}
    - {action: merge main, before: *agreed, files: {<<: *agreed, tsdb/a.txt: ""}, facts: [pr.merged_by == lin], outcome: silent}

- id: P113-nominees-have-a-record
  advise: merge
  when: [nominee(Who)]
  message: this makes ${Who} a maintainer
  remedy: Check that they have contributed steadily and can judge changes on their own.
  examples:
    - {action: merge main, before: *one, files: &more {MAINTAINERS.md: "* `tsdb`: Lin (l@example.com / @lin), Kim (@kim)\n"}, outcome: advised}
    - {action: merge main, before: *one, files: {MAINTAINERS.md: "* `web`: Lin (@lin)\n"}, outcome: silent}

- id: P114-maintainers-nominate
  forbid: [merge, push]
  when: |
    nominee(Who)
    (kind(merge) and not listed_maintainer(pr.author)) or (kind(push) and ref.matches(target, main))
  message: ${Who} is not nominated by a maintainer's pull request
  remedy: Have a sitting maintainer open it.
  examples:
    - {action: merge main, before: *one, files: *more, facts: [pr.author == kim], outcome: applied}
    - {action: push origin/main, before: *one, files: *more, outcome: applied}
    - {action: merge main, before: *one, files: *more, facts: [pr.author == lin], outcome: silent}

- id: P115-nominees-accept
  advise: merge
  when: [nominee(Who), "not pr.comment(Who, _)"]
  message: ${Who} has not commented
  remedy: Ask them to say here that they accept a maintainer's duties.
  examples:
    - {action: merge main, before: *one, files: *more, outcome: advised}
    - {action: merge main, before: *one, files: *more, facts: ["pr.comment(kim, gladly)"], outcome: silent}

- id: P116-one-objection-defeats-a-nomination
  forbid: merge
  when: [nominee(Who), pr.changes_requested_by(Objector), listed_maintainer(Objector)]
  message: ${Objector} objects to the nomination of ${Who}
  remedy: Settle the objection, or close the pull request.
  rationale: "Approximate: a request for changes by any listed maintainer counts as an objection, and a comment does not."
  examples:
    - {action: merge main, before: *one, files: *more, facts: [pr.changes_requested_by(lin)], outcome: applied}
    - {action: merge main, before: *one, files: *more, facts: [pr.changes_requested_by(guest)], outcome: silent}
