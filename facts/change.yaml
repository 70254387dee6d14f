about: A change
facts:
  changed:
    finds: {path: path}
    says: the change touches ${path}
    note: Both names of a renamed file. Where there is no change, as in a plain `check`, these facts are deferred.
    reads: change
    known: in-a-change
  change.adds:
    finds: {path: path}
    says: the change creates ${path}
    reads: change
    known: in-a-change
  change.deletes:
    finds: {path: path}
    says: the change deletes ${path}
    reads: change
    known: in-a-change
  change.is_merging:
    says: a merge is being judged
    note: Also for each commit and file of the merge, so that a rule can ask for something once, of the whole.
    reads: change
    known: in-a-change
    since: "0.2"
  change.files:
    value: number
    says: the change touches ${value} files
    reads: change
    known: in-a-change
  change.lines:
    value: number
    says: the change adds or removes ${value} lines
    reads: change
    known: in-a-change
    undecided: a changed file cannot be read
  text.added:
    given: {path: path, regex: regex}
    grows_with: regex
    says: the change adds text to ${path} that matches ${regex}
    note: A match in the new file that lies on at least one added line.
    located: true
    reads: change
    known: in-a-change
    can_read: text
    undecided: the file cannot be read
  text.removed:
    given: {path: path, regex: regex}
    grows_with: regex
    says: the change removes text from ${path} that matches ${regex}
    located: true
    reads: change
    known: in-a-change
    can_read: text
    undecided: the file cannot be read
  text.before:
    given: {path: path, regex: regex}
    grows_with: regex
    says: before the change, ${path} had text that matches ${regex}
    note: A change cannot add its own author to a list that is read in this way. With no change, the file as it stands.
    reads: old-content
    can_read: text
    undecided: the file cannot be read
  change.adds_waiver:
    given: {path: path}
    finds: {rule: text}
    says: the change waives ${rule} in ${path}
    note: By a new waiver, or by an old one that now covers other code.
    located: true
    reads: change
    known: in-a-change
    can_read: any-file
    since: "0.2"
  commit.subject:
    value: text
    says: the commit's subject is "${value}"
    note: For a merge, the `commit.` facts speak of each of its commits, and for one of its files of those that touched it.
    reads: commit
    known: in-a-commit
  commit.message:
    value: text
    says: the commit's message is "${value}"
    reads: commit
    known: in-a-commit
  commit.author:
    value: text
    says: the commit's author is ${value}
    note: "`Name <address>`, as in a sign-off."
    reads: commit
    known: in-a-commit
  commit.author_name:
    value: text
    says: the commit's author is called ${value}
    reads: commit
    known: in-a-commit
    since: "0.2"
  commit.reverts:
    finds: {subject: text}
    says: the commit reverts "${subject}"
    note: What is quoted in a subject such as `Revert "…"` or `Reapply "…"`, at every depth.
    reads: commit
    known: in-a-commit
    since: "0.2"
  commit.trailer:
    finds: {key: caseless, value: any}
    says: "the commit has the trailer ${key}: ${value}"
    note: From the message's last paragraph. The key's letter case does not matter.
    reads: commit
    known: in-a-commit
  commit.signed_off_by:
    finds: {name: text, address: text}
    says: ${name} <${address}> signed the commit off
    reads: commit
    known: in-a-commit
    since: "0.2"
