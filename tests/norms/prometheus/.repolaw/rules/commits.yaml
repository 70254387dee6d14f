- id: P004-commits-are-signed-off
  forbid: commit
  when: |
    not is(merge)
    commit.author =~ '^(?P<Name>.*) <(?P<Address>.*)>$'
    not commit.message =~ '(?i)^Signed-off-by: *(${Name} *<|.*<${Address}>)'
    not (commit.subject =~ '\(#\d+\)$' and commit.message =~ '(?i)^Signed-off-by: ')
  message: the commit has no sign-off by its author, ${Name}
  remedy: Commit with `git commit --signoff`, or amend with it.
  rationale: >-
    GitHub gives a squashed pull request the name and address of its author's profile, and leaves the sign-offs in the
    middle of the message. So there any sign-off will do.
  examples:
    - {action: commit, message: "tsdb: mend it", outcome: applied}
    - {action: merge main, message: "tsdb: mend it\n\nSigned-off-by: Lin <lin@example.com>", outcome: applied}
    - {action: merge main, message: "tsdb: mend it (#7)\n\nSigned-off-by: Alias <alias@example.com>\n\n* More", outcome: silent}
    - {action: commit, message: "tsdb: mend it\n\nSigned-off-by: Author <author@example.com>", outcome: silent}

- id: P006-tests-pass-first
  forbid: [commit, push]
  when: |
    target == staged or (kind(push) and not is(deletes))
    not journal.ran("make test", since="*.go")
  message: the test suite has not passed since the last edit of Go code
  remedy: Run `make test` first.
  examples:
    - {action: shell git push origin topic, outcome: applied}
    - {action: shell make test; git commit -s -m mend, outcome: applied}
    - {action: shell make test && git commit -s -m mend, outcome: silent}

- id: P008-branches-merge-cleanly
  forbid: merge
  unless: [pr.mergeable]
  message: the branch conflicts with ${target}
  remedy: Rebase it onto ${target}.
  examples:
    - {action: merge main, outcome: applied}
    - {action: merge main, facts: [pr.mergeable], outcome: silent}

- id: P008-work-starts-from-main
  forbid: create-ref
  when: |
    not is(tag)
    command.is(git)
    not on_main(target)
    not (newest_release(Branch) and git.is_ancestor(target, Branch))
  message: the branch ${target} would not start from main
  remedy: Start it with `git switch -c ${target} main`, or from the newest release branch if it is a fix.
  examples:
    - {action: shell git branch topic other, facts: [git.ref(main)], outcome: applied}
    - {action: shell git branch topic main, facts: [git.ref(main), "git.is_ancestor(topic, main)"], outcome: silent}

- id: P009-commits-are-small
  advise: commit
  when: |
    not is(merge)
    change.files > 20 or change.lines > 600
  message: this commit is large
  remedy: Split it so that each commit does one thing.
  examples:
    - {action: commit, facts: [change.lines == 900], outcome: advised}
    - {action: commit, files: {a.go: package a}, outcome: silent}

- id: P010-each-commit-builds
  forbid: commit
  when: |
    target == staged
    changed("*.go")
    not journal.ran("make test", since="*.go")
    not (journal.ran("go build ./...", since="*.go") and journal.ran("go test ./...", since="*.go"))
  message: the Go code of this commit has not been built and tested
  remedy: Run `make test` before each commit, and not only before the last.
  rationale: "Approximate: the work tree that an agent tested stands for the commit, though only part of it may be staged."
  examples:
    - {action: commit, files: {a.go: package a}, outcome: applied}
    - {action: commit, files: {a.go: package a}, facts: ['journal.ran("make test", since="*.go")'], outcome: silent}

- id: P080-refactoring-has-its-own-commits
  advise: commit
  when: |
    not is(merge)
    commit.subject =~ '(?i)\b(refactor|clean ?up|renam(e|ing))'
    commit.subject =~ '(?i)\b(fix|feat|add|implement)'
  message: this commit seems to refactor and to change behaviour at once
  remedy: Put the refactoring in a commit of its own.
  examples:
    - {action: commit, message: "tsdb: fix a leak and refactor the head", outcome: advised}
    - {action: commit, message: "tsdb: refactor the head", outcome: silent}

- id: P078-linters-run-first
  forbid: [run, push]
  when: |
    (kind(run) and command.is("gh pr create")) or (kind(push) and not is(deletes) and not is(tag))
    not journal.ran("make lint", since="*.go")
  message: the linters have not passed since the last edit of Go code
  remedy: Run `make lint` first.
  examples:
    - {action: shell gh pr create --fill, outcome: applied}
    - {action: shell make lint && gh pr create --fill, outcome: silent}
