# People are read from the files as they were before the change, so that it cannot appoint its own judges.
- define: listed_maintainer(Who)
  when: |
    text.before("/MAINTAINERS.md", '(?i)(?<!\w)@${Who}(?![\w-])')

# The general maintainers stand for the default team, whose members only GitHub knows.
- define: maintains(Who, File)
  when: |
    owner(File, Who) or text.before("/MAINTAINERS.md", '(?i)^General maintainers:\n(\* .*\n)*?\* .*(?<!\w)@${Who}(?![\w-])')

- define: nominee(Who)
  when: |
    text.added("/MAINTAINERS.md", '(?<!\w)@(?P<Who>[\w-]+)')
    not listed_maintainer(Who)

- define: release_note(Type)
  when: |
    pr.body =~ '^```release-notes\s*\n(?P<Notes>[^`]*(`(?!``)[^`]*)*)```'
    Notes =~ '^\[(?P<Type>[A-Z]+)\]'

- define: noted(Wanted)
  when: |
    release_note(Type)
    Type == Wanted

- define: about_speed()
  when: |
    noted("PERF") or pr.title =~ '(?i)^perf\b|\[perf\]'

- define: on_main(Ref)
  when: |
    git.ref(Main)
    name.matches(Main, "{,origin/,upstream/}main")
    git.is_ancestor(Ref, Main)

- define: release_branch(Branch, Rank)
  when: |
    git.ref(Branch)
    Branch =~ '^release-(?P<Major>\d+)\.(?P<Minor>\d+)$'
    Rank == Major * 1000 + Minor

- define: newest_release(Branch)
  when: |
    release_branch(Branch, Rank)
    count(Other where release_branch(Other, Later) and Later > Rank) == 0

# A change that sets VERSION to something that has no tag yet. The merge back into main is not one.
- define: prepares(Version)
  when: |
    text.added("/VERSION", '^(?P<Version>\d+\.\S+)')
    not git.ref("v${Version}")

- define: seat(Name, Employer)
  when: |
    text.matches("/GOVERNANCE.md", '^\| *(?P<Name>[^|\n]+?) *\| *(?P<Employer>[^|\n]+?) *\| *\w+ \d{4} *\|')

- define: sitting(Name)
  when: |
    text.before("/GOVERNANCE.md", '^\| *(?P<Name>[^|\n]+?) *\|[^|\n]+\| *\w+ \d{4} *\|')

- define: seats_change()
  when: |
    text.added("/GOVERNANCE.md", '^\|.* \d{4} *\|') or text.removed("/GOVERNANCE.md", '^\|.* \d{4} *\|')

# A change to the table of members alone records an election, and amends nothing.
- define: amendment()
  when: |
    text.added("/GOVERNANCE.md", '^[^|\n].*') or text.removed("/GOVERNANCE.md", '^[^|\n].*')
