about: An agent's work so far
facts:
  journal.ran:
    given: {words: words, since: {type: pattern, default: ""}}
    says: the agent ran ${words}, with success
    note: After its last edit of a file that matches `since`, or before `&&` in this line. Outside an agent's hook, these facts are deferred.
    scope: the journal
  journal.command:
    finds: {command: text}
    says: the agent ran ${command}
    note: Each simple command that succeeded, whole, for a test with `=~`.
    scope: the journal
  journal.read:
    finds: {path: path}
    says: the agent has read ${path}
    scope: the journal
  journal.created:
    finds: {path: path}
    says: the agent created ${path}
    scope: the journal
  journal.edited:
    finds: {path: path}
    says: the agent wrote or deleted ${path}
    scope: the journal
