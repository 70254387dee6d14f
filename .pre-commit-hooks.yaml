# A change is judged whole: pre-commit passes no deleted file's name, and passes the others in batches.
- id: repolaw
  name: repolaw
  description: Judge the commit being made.
  entry: repolaw check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]

- id: repolaw-message
  name: repolaw (message)
  description: Judge the commit with its message.
  entry: repolaw check --staged --message
  language: python
  always_run: true
  stages: [commit-msg]

- id: repolaw-push
  name: repolaw (push)
  description: Judge a push and its new commits.
  entry: repolaw check --push
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
