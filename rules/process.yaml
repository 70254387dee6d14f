# People and process. Each rule is switched on by its decision in project.yaml.
expects:
  protected_branch: a table with one branch or glob a row
  owner_approval: a group that lists the paths whose changes need an owner's approval
  required_approvals: a table with one number
  minimum_open_time: a table with one duration, such as 2d
  sign_off: a table with the one word `required`
  subject_form: a table with one regular expression a row
  changes_together: a table whose rows are two patterns
  max_changed_lines: a table with one number
  policy_owner: a table with one login a row
  policy_changes: a table with the one word `review`

rules:
  - id: protected-branches
    forbid: [commit, push, delete-ref]
    when:
      - protected_branch(Branch)
      - any:
          - [kind(commit), target == staged, "name.matches(git.branch, Branch)"]
          - [kind(push), not is(tag), "ref.matches(target, Branch)"]
          - [kind(delete-ref), not is(tag), "name.matches(target, Branch)"]
    rationale: A protected branch changes only through a pull request.
    message: the branch ${Branch} is protected, and changes only through a pull request
    remedy: Work on a branch of your own, and open a pull request.
    examples:
      - action: commit
        files: &protected {.repolaw/project.yaml: "{use: process, tables: {protected_branch: [main, release-*]}}"}
        facts: [git.branch == main]
        verdict: forbidden
      - {action: commit, files: *protected, facts: [git.branch == topic], verdict: permitted}
      - {action: push origin/release-1, files: *protected, verdict: forbidden}

  - id: owner-approval
    forbid: [write, delete]
    when: [owner_approval(target), "owner(target, _)", Awaited == pr.owners_awaited(target)]
    unless: [owner.optional(target), pr.owner_approved(target)]
    rationale: A change to a path that has owners needs their approval.
    message: ${target} has owners, and needs the approval of ${Awaited}
    remedy: Ask them for a review.
    examples:
      - action: merge main
        before: &owned {.repolaw/project.yaml: "{use: process, groups: {owner_approval: src/}}", CODEOWNERS: "* @lin"}
        files: {<<: *owned, src/a.py: ""}
        verdict: forbidden
      - {action: merge main, before: *owned, files: {<<: *owned, src/a.py: ""}, facts: [pr.approved_by(lin)], verdict: permitted}

  - id: required-approvals
    forbid: merge
    when:
      - required_approvals(Needed)
      - count(Who where pr.approved_by(Who) and not pr.outsider(Who)) < Needed
    rationale: A pull request needs enough approvals.
    message: the latest commit has too few approvals, and needs ${Needed}
    remedy: Ask someone with write access for a review.
    examples:
      - action: merge main
        files: &approvals {.repolaw/project.yaml: "{use: process, tables: {required_approvals: 2}}"}
        facts: [pr.approved_by(ada)]
        verdict: forbidden
      - {action: merge main, files: *approvals, facts: [pr.approved_by(ada), pr.approved_by(lin)], verdict: permitted}

  - id: time-open
    forbid: merge
    when:
      - minimum_open_time(Time)
      - pr.age < duration(Time)
    rationale: A pull request stays open long enough for people to comment.
    message: a pull request stays open for ${Time}, so that people can comment
    remedy: Wait, then run the check again.
    examples:
      - action: merge main
        files: &open {.repolaw/project.yaml: "{use: process, tables: {minimum_open_time: 2d}}"}
        facts: [pr.age == 47h]
        verdict: forbidden
      - {action: merge main, files: *open, facts: [pr.age == 2d], verdict: permitted}

  - id: sign-off
    forbid: commit
    when: [sign_off(Setting)]
    unless:
      - name.matches(Setting, "{no,off,false,optional}")
      - is(merge)
      - commit.trailer("Signed-off-by", commit.author)
      - all: ['commit.author_name =~ "(?i)(\[bot\]|[ _-](ro)?bot)$"', "commit.signed_off_by(commit.author_name, _)"]
    rationale: Each commit is signed off by its author, with `git commit --signoff`.
    message: the commit is not signed off by its author
    remedy: Commit with `git commit --signoff`.
    examples:
      - action: commit
        files: &signed {.repolaw/project.yaml: "{use: process, tables: {sign_off: required}}"}
        message: "Fix it\n\nSigned-off-by: Other <other@example.com>"
        verdict: forbidden
      - {action: commit, files: *signed, message: "Fix it\n\nSigned-off-by: Author <author@example.com>", verdict: permitted}

  - id: subject-form
    forbid: commit
    when:
      - subject_form(Form)
      - Subject == commit.subject
      - count(Other where subject_form(Other) and Subject =~ Other) == 0
    unless:
      - is(merge)
      - all: [commit.reverts(Undone), subject_form(Other), Undone =~ Other]
      - all: [commit.reverts(Undone), 'Undone =~ "^Merge (branch|remote-tracking branch|tag|pull request) "']
      - all: [commit.reverts(_), 'commit.message =~ "^This reverts (commit \w+, reversing$|merge request !)"']
    rationale: Each commit's subject has a form from the table `subject_form`.
    message: the subject "${Subject}" does not have the form ${Form}
    remedy: Reword the subject.
    examples:
      - action: commit
        files: &form {.repolaw/project.yaml: "{use: process, tables: {subject_form: '^\\w+: '}}"}
        message: Fix it
        verdict: forbidden
      - {action: commit, files: *form, message: "api: fix it", verdict: permitted}
      - {action: commit, files: *form, message: 'Revert "api: fix it"', verdict: permitted}
      - {action: commit, files: *form, message: 'Revert "Fix it"', verdict: forbidden}

  - id: changes-together
    forbid: [merge, commit]
    when:
      - any: [kind(merge), target == staged]
      - changes_together(One, Other)
      - count(File where changed(File) and path.matches(File, One)) > 0
      - count(File where changed(File) and path.matches(File, Other)) == 0
    rationale: The files that the table `changes_together` pairs change together.
    message: ${One} changed, and ${Other} did not
    remedy: Change ${Other} with it.
    examples:
      - action: merge main
        files:
          .repolaw/project.yaml: &together "{use: process, tables: {changes_together: [[go.mod, go.sum]]}}"
          go.mod: module a
        verdict: forbidden
      - {action: merge main, files: {.repolaw/project.yaml: *together, go.mod: module a, go.sum: ""}, verdict: permitted}

  - id: change-size
    forbid: merge
    when:
      - max_changed_lines(Most)
      - Lines == change.lines
      - Lines > Most
    rationale: A pull request keeps within the limit on changed lines.
    message: the change has ${Lines} lines, and the limit is ${Most}
    remedy: Split it into pull requests that can be reviewed one by one.
    examples:
      - action: merge main
        before: &small {.repolaw/project.yaml: "{use: process, tables: {max_changed_lines: 2}}"}
        files: {<<: *small, a.txt: "1\n2\n3\n"}
        verdict: forbidden
      - {action: merge main, before: *small, files: {<<: *small, a.txt: "1\n2\n"}, verdict: permitted}

  - id: policy-owners
    forbid: [write, delete]
    target: [.repolaw/]
    when:
      - count(Who where policy_owner(Who) and (pr.approved_by(Who) or lower(pr.author) == lower(Who))) == 0
    rationale: A change to the policy needs one of its owners.
    message: ${target} is part of the policy, and no policy owner wrote or approved this change
    remedy: Ask someone in the table `policy_owner` for a review.
    examples:
      - action: merge main
        files: &owners {.repolaw/project.yaml: "{use: process, tables: {policy_owner: [lin]}}"}
        facts: [pr.author == ada]
        verdict: forbidden
      - {action: merge main, files: *owners, facts: [pr.author == ada, pr.approved_by(lin)], verdict: permitted}

  - id: policy-changes-are-reviewed
    forbid: merge
    when:
      - policy_changes(Setting)
      - policy.change(File, Answer)
      - Answer == [looser, unknown]
    unless:
      - name.matches(Setting, "{no,off,false}")
      - pr.owner_approved(File)
      - all: [pr.approved_by(Who), policy.is_owned_by(Who), not pr.outsider(Who)]
    rationale: A change that may loosen the policy needs the approval of an owner.
    message: "`rules diff` calls this change ${Answer}, and no owner of ${File} has approved it"
    remedy: Ask for a review from its owner in CODEOWNERS, or from someone in the table `policy_owner`.
    examples:
      - action: merge main
        files: &reviewed {.repolaw/project.yaml: "{use: process, tables: {policy_changes: review}}", CODEOWNERS: "* @lin"}
        before: *reviewed
        facts: ["policy.change(.repolaw/project.yaml, looser)", pr.approved_by(ada)]
        verdict: forbidden
      - {action: merge main, files: *reviewed, before: *reviewed, facts: ["policy.change(.repolaw/project.yaml, stricter)"], verdict: permitted}
      - action: merge main
        files: *reviewed
        before: *reviewed
        facts: ["policy.change(.repolaw/project.yaml, unknown)", pr.approved_by(lin)]
        verdict: permitted
