name: repolaw
description: Judge a pull request by its base branch's policy. Check out with fetch-depth 0 first.
inputs:
  status:
    description: The name of a commit status to set. Without it, the verdict is this step's own result.
    default: ""
  root:
    description: The folder that holds .repolaw/.
    default: .
  fail-on:
    description: undetermined, or forbidden to let questions pass.
    default: undetermined
  output:
    description: Reports to write, one FORMAT=FILE a line. A relative path starts at the root.
    default: ""
  token:
    description: Reads the pull request and its checks, and sets the status. To resolve teams, it must read members.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with: {python-version: "3.12", update-environment: false}
    - name: Install repolaw
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/repolaw"
        "$RUNNER_TEMP/repolaw/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Judge
      shell: bash
      env:  # nothing from the event is pasted into the script
        GH_TOKEN: ${{ inputs.token }}
        STATUS: ${{ inputs.status }}
        ROOT: ${{ inputs.root }}
        FAIL_ON: ${{ inputs.fail-on }}
        OUTPUT: ${{ inputs.output }}
      run: |
        options=(--status "$STATUS" --fail-on "$FAIL_ON")
        while read -r report; do
          [ -z "$report" ] || options+=(--output "$report")
        done <<<"$OUTPUT"
        "$RUNNER_TEMP/repolaw/bin/repolaw" -C "$ROOT" ci github "${options[@]}"
