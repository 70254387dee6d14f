about: A command
facts:
  command.is:
    given: {words: words}
    grows_with: words
    says: the command starts with ${words}
    note: However it is spelt, so `npm install` is also `npm i`. Each word may be a glob.
    reads: command
    known: in-a-command
    undecided: a word that it needs cannot be known
  command.has:
    finds: {argument: glob}
    says: the command has the argument ${argument}
    note: "`-f` is also found in `-rf`, `-j` in `-j8`, and `--force` in `--force=yes`. No option is found after `--`."
    reads: command
    known: in-a-command
    undecided: it has an argument that cannot be known
  command.has_flags:
    given: {flags: words, of: {type: words, default: ""}}
    says: the command has ${flags}
    note: >-
      Every flag in the text, in any order, as in `"--all-targets -D warnings"`. A value may follow its flag or be joined
      to it. Flags that are passed on to another program after `--` count. Those of an inner command count only if
      `of` names it, as `"uv run pytest"` does.
    reads: command
    known: in-a-command
    undecided: it has an argument that cannot be known
    since: "0.2"
  command.via:
    given: {words: words}
    grows_with: words
    says: the command is run through ${words}
    note: Such as `uv run`, `sudo` or `docker compose exec`, at any depth.
    reads: command
    known: in-a-command
    undecided: a word that it needs cannot be known
    since: "0.2"
  command.runs_in:
    given: {folder: pattern}
    grows_with: folder
    says: the command runs in ${folder}
    note: Or below it, after any `cd` or `-C`.
    reads: command
    known: in-a-command
    undecided: the folder cannot be known
    since: "0.2"
  command.folder:
    value: {type: text, from_root: true}
    says: the command runs in ${value}
    note: From the root, which is `.`, after any `cd` or `-C`.
    reads: command
    known: in-a-command
    undecided: the folder cannot be known
    since: "0.2"
  command.redirects:
    finds: {stream: {type: text, choices: [stdin, stdout, stderr]}, file: {type: glob, default: _, from_root: true}}
    says: the command's ${stream} is redirected to or from ${file}
    note: The file is named from the root, or is absolute, as `/dev/null` is.
    reads: command
    known: in-a-command
    undecided: the file cannot be known
    since: "0.2"
  command.pipes_into:
    given: {words: words}
    grows_with: words
    says: the command's output goes on to ${words}
    note: Any later command of its pipeline.
    reads: command
    known: in-a-command
    undecided: a word that it needs cannot be known
    since: "0.2"
  command.matches:
    given: {pattern: regex}
    grows_with: pattern
    says: the command matches ${pattern}
    reads: command
    known: in-a-command
  command.fits:
    given: {command: text, words: words}
    grows_with: words
    says: ${command} starts with ${words}
    note: What `target:` means for `run` and `shell`.
    reads: arguments
