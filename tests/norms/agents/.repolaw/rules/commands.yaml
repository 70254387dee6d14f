- id: A007-lockfile-updates-are-precise
  forbid: run
  when: |
    (command.is("cargo update") and not command.has("--precise") and not command.has("--dry-run")) or command.is("cargo generate-lockfile")
  message: this may move every dependency in the lockfile
  remedy: Run `cargo update NAME --precise VERSION`.
  source: {url: "https://github.com/astral-sh/uv"}
  examples:
    - {action: shell cargo update, outcome: applied}
    - {action: shell cargo update serde --precise 1.0.200, outcome: silent}

- id: A011-completion-results-are-regenerated
  forbid: finish
  when: |
    changed("{crates/ty_ide/src/completion.rs,crates/ty_completion_eval/truth/}")
    not (journal.command(Line) and Line =~ 'ty_completion_eval .*\ball\b.* --tasks ')
  message: completion ranking or its fixtures changed, and the results were not made again
  remedy: Run ty_completion_eval with `all --tasks` and the results file.
  rationale: "Approximate: a run at any time in the conversation counts, even before the last edit."
  source: &ruff {url: "https://github.com/astral-sh/ruff"}
  examples:
    - {action: finish, files: &ranking {crates/ty_ide/src/completion.rs: ""}, outcome: applied}
    - {action: finish, files: *ranking, facts: ['journal.command("cargo run -p ty_completion_eval -- all --tasks a.csv")'], outcome: silent}

- id: A013-the-generator-is-run
  forbid: finish
  when: |
    changed(File)
    path.matches(File, "crates/*/src/**/{options,args,codes,env_vars}.rs")
    not journal.ran("cargo dev generate-all", since="{options,args,codes,env_vars}.rs")
  message: ${File} feeds generated files, which have not been made again
  remedy: Run `cargo dev generate-all`.
  rationale: "Approximate: options, arguments, rules and variables are known by the files that list them."
  source: *ruff
  examples:
    - {action: finish, files: &options {crates/ruff_workspace/src/options.rs: ""}, outcome: applied}
    - {action: finish, files: *options, facts: ['journal.ran("cargo dev generate-all", since="{options,args,codes,env_vars}.rs")'], outcome: silent}

- id: A023-the-check-script-is-run
  forbid: finish
  when: |
    changed(_)
    not journal.ran("pnpm check", since="*")
    not journal.ran("pnpm run check", since="*")
  message: the checks have not passed since the last edit
  remedy: Run `pnpm check`.
  source: &workers {url: "https://github.com/cloudflare/workers-sdk"}
  examples:
    - {action: finish, files: {a.ts: ""}, outcome: applied}
    - {action: finish, files: {a.ts: ""}, facts: ['journal.ran("pnpm check", since="*")'], outcome: silent}

- id: A027-only-pnpm
  forbid: run
  target: [npm, yarn]
  message: this repository uses pnpm
  remedy: Run the same with `pnpm`.
  source: *workers
  examples:
    - {action: shell cd packages && npm install, outcome: applied}
    - {action: shell pnpm install, outcome: silent}

- id: A045-ask-before-the-whole-suite
  ask: run
  when: |
    command.is("{cargo,just} test") or command.is("cargo nextest run")
    not command.has("{-p,--package,--test}")
    not command.matches('^(\w+ test|cargo nextest run) \w')
  message: this runs the whole test suite
  remedy: Test one package with `-p`, or ask first.
  source: {url: "https://github.com/openai/codex"}
  examples:
    - {action: shell just test, verdict: undetermined}
    - {action: shell cargo test -p codex-tui, outcome: silent}

- id: A051-no-compile-script
  forbid: run
  target: [npm run compile, npm run-script compile]
  message: the compile script is slow, and the watch task has already compiled
  remedy: Read the watch task's output.
  source: {url: "https://github.com/microsoft/vscode"}
  examples:
    - {action: shell npm run compile, outcome: applied}
    - {action: shell npm run watch, outcome: silent}

- id: A061-the-environment-is-active
  forbid: run
  when: |
    path.exists("/homeassistant/const.py")
    command.matches('^(python3?|pytest|pip|mypy|pylint|ruff|prek|hass)( |$)')
    not env.is_set("VIRTUAL_ENV")
    not env.is_set("DEVCONTAINER")
    not journal.ran("{source,.} *bin/activate")
  message: the virtual environment is not active
  remedy: Put `source .venv/bin/activate &&` before the command.
  rationale: "Approximate: one activation counts for the whole conversation, though some hosts start a new shell each time."
  source: {url: "https://github.com/home-assistant/core"}
  examples:
    - {action: shell pytest tests, files: &core {homeassistant/const.py: ""}, outcome: applied}
    - {action: shell source .venv/bin/activate && pytest tests, files: *core, outcome: silent}
    - {action: shell pytest tests, files: *core, facts: ['env.is_set("DEVCONTAINER")'], outcome: silent}

- id: A065-tests-run-in-breeze
  forbid: run
  when: |
    command.is(pytest) or command.is("python* -m pytest")
    not env.is_set("BREEZE")
  message: this runs tests outside Breeze
  remedy: Use `breeze run pytest`, or `breeze testing`.
  rationale: "Approximate: the container is known by its variable BREEZE, and tests by pytest."
  source: {url: "https://github.com/apache/airflow"}
  examples:
    - {action: shell python -m pytest tests, outcome: applied}
    - {action: shell breeze run pytest tests, outcome: silent}
    - {action: shell pytest tests, facts: ['env.is_set("BREEZE")'], outcome: silent}
