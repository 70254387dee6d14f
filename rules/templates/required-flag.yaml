template: required-flag
about: An agent must give a command each of these flags.
parameters:
  command: {type: subcommands, about: The command's leading words., example: cargo clippy}
  flags:
    type: flags
    about: A flag may have its value. Write "{-p,--package}" if either will do.
    example: [--all-targets, -D warnings]
forbid: run
target: ${command}
when: |
  Flag == ${flags}
  not command.has_flags(Flag, of=${command})
  not command.has_flags(["--help", "--version"], of=${command})
message: ${command} must be run with `${Flag}`
remedy: Add the flag, and run it again.
examples:
  - {action: shell cargo clippy, verdict: forbidden}
  - {name: only one of them, action: shell cargo clippy --all-targets, verdict: forbidden}
  - {name: another value, action: shell cargo clippy --all-targets -- -D unused, verdict: forbidden}
  - {action: shell cargo clippy --all-targets -- -D warnings, verdict: permitted}
  - {action: shell cargo +nightly clippy --all-targets -- -Dwarnings, verdict: permitted}
  - {action: shell cargo clippy --help, verdict: permitted}
  - {name: another command, action: shell cargo build, verdict: permitted}
