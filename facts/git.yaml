about: Git
facts:
  git.branch:
    value: text
    says: the current branch is ${value}
    note: It has no value on a detached HEAD.
    reads: git
    undecided: outside git, or on a detached HEAD under `--base`
  git.ref:
    finds: {name: glob}
    says: there is a branch or tag ${name}
    note: A remote's branch is listed with its remote and without.
    reads: git
    undecided: outside git; in a shallow clone there may be more
  git.is_ancestor:
    given: {older: text, newer: text}
    says: ${older} is ${newer} or one of its ancestors
    reads: git
    undecided: a name is not a commit; in a shallow clone, when the answer seems to be no
  ref.commit:
    given: {name: text}
    value: text
    says: ${name} points at ${value}
    note: A ref that is being created points at its starting commit.
    reads: git
    undecided: outside git
  ref.date:
    given: {name: text}
    value: date
    says: ${name} was made on ${value}
    note: The date of an annotated tag, else of the commit.
    reads: git
    undecided: outside git
