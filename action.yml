name: repolaw
description: Judge a pull request by its base branch's policy. Check out with fetch-depth 0 first.
inputs:
  root:
    description: The folder that holds .repolaw/.
    default: .
  fail-on:
    description: undetermined, or forbidden to let questions pass.
    default: undetermined
  token:
    description: A token that can read the pull request and its checks.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: {python-version: "3.12", update-environment: false}
    - shell: bash
      env:  # nothing from the event is pasted into the script
        PYTHON: ${{ steps.python.outputs.python-path }}
        GH_TOKEN: ${{ inputs.token }}
        ROOT: ${{ inputs.root }}
        FAIL_ON: ${{ inputs.fail-on }}
        NUMBER: ${{ github.event.pull_request.number }}
        BASE: ${{ github.event.pull_request.base.ref }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/repolaw"
        "$RUNNER_TEMP/repolaw/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        check=("$RUNNER_TEMP/repolaw/bin/repolaw" -C "$ROOT" check --fail-on "$FAIL_ON")
        if [ -n "$NUMBER" ]; then
          fields=number,title,body,author,baseRefName,headRefName,headRefOid,createdAt,isDraft,mergeable,mergedBy
          gh pr view "$NUMBER" --repo "$GITHUB_REPOSITORY" \
            --json "$fields,labels,reviews,comments,statusCheckRollup" > "$RUNNER_TEMP/pr.json"
          check+=(--base "origin/$BASE" --pr "$RUNNER_TEMP/pr.json")
        fi
        "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
        "${check[@]}" --format github
