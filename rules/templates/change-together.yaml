template: change-together
about: A commit that changes some files must also change others. A pull request is judged as a whole.
parameters:
  changing: {type: paths, about: The files whose change calls for it., example: [pyproject.toml]}
  needs: {type: paths, about: 'Each of these must change too. Write "{a,b}" if either will do.', example: [uv.lock]}
forbid: [commit, merge]
when: |
  kind(merge) or not change.is_merging
  not is(pushed)
  changed(${changing})
  Needed == ${needs}
  count(File where changed(File) and path.matches(File, Needed)) == 0
message: this changes ${changing} and not `${Needed}`
remedy: Change `${Needed}` with it.
examples:
  - {action: commit, files: {pyproject.toml: "a = 1"}, verdict: forbidden}
  - {action: merge main, message: fix, files: {pyproject.toml: "a = 1"}, verdict: forbidden}
  - {name: a later commit may have the rest, action: push origin/a, message: fix, files: {pyproject.toml: "a = 1"}, verdict: permitted}
  - name: it is there and unchanged
    action: commit
    before: {uv.lock: ""}
    files: {pyproject.toml: "a = 1", uv.lock: ""}
    verdict: forbidden
  - {action: commit, files: {pyproject.toml: "a = 1", uv.lock: ""}, verdict: permitted}
  - {name: the other way round, action: commit, files: {uv.lock: ""}, verdict: permitted}
