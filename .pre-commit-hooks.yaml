# A change is judged whole: pre-commit passes no deleted file's name, and passes the others in batches.
# The stages have had these names since pre-commit 3.2.0.
- id: repolaw
  name: repolaw
  description: Judge the commit being made, or with `pre-commit run` the repository or a range.
  entry: repolaw check --staged
  language: python
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]

- id: repolaw-message
  name: repolaw (message)
  description: Judge the commit with its message.
  entry: repolaw check --staged --message
  language: python
  minimum_pre_commit_version: "3.2.0"
  always_run: true
  stages: [commit-msg]

- id: repolaw-push
  name: repolaw (push)
  description: Judge a push and its new commits.
  entry: repolaw check --push
  language: python
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  stages: [pre-push]
