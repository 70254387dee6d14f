about: An agent's work so far
facts:
  journal.ran:
    given: {words: words, since: {type: pattern, default: ""}}
    says: the agent ran ${words}, with success
    note: After its last edit of a file that matches `since`, or before `&&` in this line. Outside an agent's hook, these facts are deferred.
    reads: journal
    known: in-a-conversation
  journal.command:
    finds: {command: text}
    says: the agent ran ${command}
    note: Each simple command that succeeded, whole, for a test with `=~`.
    reads: journal
    known: in-a-conversation
  journal.read:
    finds: {path: path}
    says: the agent has read ${path}
    reads: journal
    known: in-a-conversation
  journal.created:
    finds: {path: path}
    says: the agent created ${path}
    reads: journal
    known: in-a-conversation
  journal.edited:
    finds: {path: path}
    says: the agent wrote or deleted ${path}
    reads: journal
    known: in-a-conversation
