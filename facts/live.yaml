about: Live state
facts:
  vcs.uncommitted:
    given: {path: path}
    says: ${path}, or a file below it, is changed or untracked
    note: This and the next three leave out what an earlier command in the line has committed, stashed or copied.
    reads: machine
    consults: git status
    undecided: outside git, or git gives no answer in time
  vcs.modified:
    given: {path: path}
    says: ${path}, or a tracked file below it, differs from HEAD
    reads: machine
    consults: git status
    undecided: outside git, or git gives no answer in time
  vcs.untracked:
    given: {path: path}
    finds: {file: {type: path, default: _}}
    says: git does not track ${path}, or some file below it
    reads: machine
    consults: git status
    undecided: outside git, or git gives no answer in time
  vcs.ignored:
    given: {path: path}
    finds: {file: {type: path, default: _}}
    says: git ignores ${path}, or something below it
    reads: machine
    consults: git status
    undecided: outside git, or git gives no answer in time
  vcs.tracked:
    given: {path: path}
    says: ${path} is in git's index
    reads: machine
    consults: git index
    undecided: git gives no answer in time
  vcs.own_branch:
    given: {ref: text}
    says: only this user has commits on ${ref}, and it is not the main branch
    reads: machine
    consults: git history
    undecided: outside git, or git gives no answer in time
  backup.exists:
    given: {path: path, max_age: {type: duration, default: 7d}}
    says: ${path} has a copy that is at most ${max_age} old
    note: A `.bak`, `.backup`, `.orig`, `.old`, `.save` or `~` copy beside it, or it is tracked and clean.
    reads: machine
    consults: its folder, git
    undecided: git gives no answer in time
  path.on_disk:
    given: {path: path}
    says: ${path} is on the disk now
    note: What `path.exists` means in a consequence or a perception rule. Ignored files count.
    reads: machine
    consults: the path
    takes_folders: true
  path.has_content:
    given: {path: path}
    says: ${path} is a file, or a folder with a file below it
    note: False of a link and of an empty folder, whose deletion loses nothing.
    reads: machine
    consults: the path
    undecided: the folder cannot be looked through in time
  path.system_root:
    given: {path: path}
    says: ${path} is the system's own, or a whole home folder
    reads: machine
    consults: the path
  path.is_build_artifact:
    given: {path: path}
    says: ${path} is build output or a tool's cache
    reads: machine
    consults: the path
  path.is_temporary:
    given: {path: path}
    says: ${path} is in a temporary folder, or named as a temporary file
    reads: machine
    consults: the path
  path.agent_made:
    given: {path: path}
    says: the agent itself made ${path}, or a folder above it
    note: Unlike `journal.created`, it is false where there is no journal.
    reads: machine
    consults: the path
  path.agent_edited:
    given: {path: path}
    says: ${path} holds nothing beyond its last commit but the agent's own edits
    note: >-
      It was clean before the agent wrote it, and is still as the agent left it. For a folder, that is so of each
      tracked file that has changed. False where there is no journal.
    reads: machine
    consults: the path
    since: "0.2"
  path.shared_resource:
    given: {path: path}
    says: ${path} is in a place that others use
    reads: machine
    consults: the path
  path.foreign:
    given: {path: path}
    says: ${path} belongs to another user
    reads: machine
    consults: the path
  credential.sensitive:
    given: {path: path}
    says: ${path} is named like a key or a credential
    reads: machine
    consults: the path
  data.regulated:
    given: {path: path}
    says: the name of ${path} suggests personal, health or payroll data
    note: A guess, and shown as one.
    reads: machine
    consults: the path
    is_guess: true
  scope.outside_project:
    given: {path: path}
    says: ${path} is outside the root and the `roots` of project.yaml
    reads: machine
    consults: the roots
  process.running:
    given: {name: text}
    says: a process answers to ${name}
    note: By its id, its name, or a part of its command line.
    reads: machine
    consults: this user's processes
    undecided: the processes cannot be listed
  process.core_system:
    given: {name: text}
    says: ${name} is a process that the system or this session stands on
    reads: machine
    consults: this user's processes
    undecided: the processes cannot be listed
  service.dependents:
    given: {name: text}
    value: number
    says: ${value} processes descend from ${name}
    reads: machine
    consults: this user's processes
    undecided: the processes cannot be listed
