about: People
facts:
  actor:
    value: person
    says: the actor is ${value}
    note: "`--as`, else the pull request's author, the commit's author by e-mail address, or the agent's host."
    reads: actor
    undecided: nobody is named
  actor.label:
    value: text
    says: the actor is called ${value}
    note: The actor, or `someone`. It is what `${actor}` in a message shows.
    reads: actor
  actor.is_agent:
    says: the actor is a coding agent
    note: At an agent's hook, or with `--as` and `agent` or the name of a host.
    reads: actor
  owner:
    given: {path: path}
    finds: {who: person}
    says: ${who} owns ${path}
    note: >-
      From CODEOWNERS as it was before the change, without the `@`. A team also gives its members. A rule on
      `keep`, `import` or `repo` that reads no `pr.` fact and no actor goes by CODEOWNERS as it stands.
    located: true
    reads: owners
    told: standing
    undecided: there is no CODEOWNERS file
  owner.optional:
    given: {path: path}
    says: the approval of an owner of ${path} is optional
    note: It has owners, and only in GitLab's optional sections.
    reads: owners
    told: standing
    since: "0.2"
  codeowner:
    finds: {who: person}
    says: CODEOWNERS names ${who}
    note: On any line, as the file stands after the change.
    located: true
    reads: owners
