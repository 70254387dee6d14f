template: run-before
about: An agent must run each of these commands with success, after its last edit and before another command.
parameters:
  run: {type: commands, about: 'Each must pass first. Write "{make test,go test}" if either will do.', example: [make test]}
  before:
    type: subcommands
    about: The leading words of the command that has to wait; or `finish`, for the end of the agent's turn.
    example: git commit
    means: {commit: git commit, push: git push}
  after_editing:
    type: paths
    about: Only edits of these files call for it. If it is left out, it is always called for.
    optional: true
    example: ["*.go"]
forbid: [run, finish]
when: |
  any:
    kind(run) and command.is(${before})
    kind(finish) and name.matches(finish, ${before}) and journal.edited(_)
  journal.edited(${after_editing})
  Command == ${run}
  not journal.ran(Command, since=${after_editing})
  # This one is left if `after_editing` is not given.
  not journal.ran(Command, since="*")
message: "`${Command}` has not passed since the last edit"
remedy: Run `${Command}` first.
examples:
  - {action: shell git commit -m fix, journal: [edited a.go], verdict: forbidden}
  - {name: run too early, action: shell git commit -m fix, journal: [ran make test, edited a.go], verdict: forbidden}
  - {name: it failed, action: shell git commit -m fix, journal: [edited a.go, failed make test], verdict: forbidden}
  - {name: it may fail, action: shell make test; git commit -m fix, journal: [edited a.go], verdict: forbidden}
  - {action: shell make test && git commit -m fix, journal: [edited a.go], verdict: permitted}
  - {action: shell git commit -m fix, journal: [edited a.go, ran make -j4 test, edited a.md], verdict: permitted}
  - {name: through others, action: shell git commit -m a, journal: [edited a.go, ran CI=1 time make test], outcome: silent}
  - {name: no such edit, action: shell git commit -m fix, journal: [edited a.md], verdict: permitted}
  - {name: another command, action: shell git status, journal: [edited a.go], verdict: permitted}
  - {name: the end of a turn, action: finish, journal: [edited a.go], verdict: permitted}
