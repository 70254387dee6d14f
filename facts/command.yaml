about: A command
facts:
  command.is:
    given: {words: words}
    says: the command starts with ${words}
    note: Wrappers and git's own options are taken off first. Each word may be a glob.
    reads: command
    known: in-a-command
    undecided: a word that it needs cannot be known
  command.has:
    finds: {argument: glob}
    says: the command has the argument ${argument}
    note: "`-f` is also found in `-rf`, and `--force` in `--force=yes`."
    reads: command
    known: in-a-command
    undecided: it has an argument that cannot be known
  command.matches:
    given: {pattern: regex}
    says: the command matches ${pattern}
    reads: command
    known: in-a-command
  command.fits:
    given: {command: text, words: words}
    says: ${command} starts with ${words}
    note: What `target:` means for `run` and `shell`.
    reads: arguments
