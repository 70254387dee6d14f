template: banned-flag
about: An agent may not give a command these flags.
parameters:
  command: {type: subcommands, about: The command's leading words., example: git commit}
  flags:
    type: flags
    about: List each spelling. A flag may have its value, as in "--color never".
    example: [--no-verify, -n]
forbid: run
target: ${command}
when: |
  command.has_flags(${flags}, of=${command})
message: ${command} may not be run with ${flags}
remedy: Run it without ${flags}.
examples:
  - {action: shell git commit --no-verify -m fix, verdict: forbidden}
  - {action: shell git -C . commit -anm fix, verdict: forbidden}
  - {action: shell git commit -m fix, verdict: permitted}
  - {name: a longer flag, action: shell git commit --no-verify-signatures -m fix, outcome: silent}
  - {name: only mentioned, action: shell git commit -m --no-verify, outcome: silent}
  - {name: another command's, action: shell git log -n 1 && git commit -m fix, verdict: permitted}
  - {name: a computed message, action: 'shell git commit -m "$(cat message.txt)"', verdict: permitted}
