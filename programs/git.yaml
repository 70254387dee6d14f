# git, and the forges' own programs.
- command: git
  before: -C -c --git-dir --work-tree --namespace
  folder: -C --work-tree
  drops_options: true
  flags: opaque
  handler: git-alias
- command:
    - git status|log|show|blame|grep|ls-files|ls-tree|ls-remote|rev-list|describe
    - git remote|fetch|merge-base|show-ref|for-each-ref|symbolic-ref|check-ignore|init
    - git diff-tree|range-diff|name-rev|count-objects|cherry|var|fsck
    - git shortlog|cat-file|reflog|help|version
    - git worktree|submodule list|status
    - git stash list|show|create|store
- {command: git diff, handler: git-diff}
- {command: git stash, valued: -m --message, handler: git-stash}
- {command: git stash pop|apply|branch, flags: opaque, handler: git-unstash}
- {command: git stash drop, handler: git-drop-stash}
- {command: git stash clear, does: discard refs/stash stash}
- {command: git checkout|switch, valued: -b -B -c -C --create --force-create --orphan, handler: git-switch}
- {command: git restore, valued: -s --source, handler: git-restore}
- {command: git checkout-index, with: -f --force, unless: --prefix, handler: git-checkout-index}
- {command: git read-tree, with: -u, matching: " --reset", dry: -n --dry-run, flags: opaque, handler: git-discard-all}
- {command: git reset, handler: git-reset}
- {command: git clean, valued: -e --exclude, dry: -n --dry-run, handler: git-clean}
- {command: git add|stage, dry: -n --dry-run, handler: git-add}
- {command: git rm, dry: -n --dry-run, handler: git-rm}
- {command: git mv, dry: -n --dry-run, handler: git-mv}
- command: git commit
  valued: -m --message -F --file -C -c -t --author --date --trailer --fixup --squash --cleanup
  attached: -S -u
  dry: --dry-run
  handler: git-commit
- {command: git merge, valued: -m -s -X, flags: opaque, handler: git-merge}
- {command: git push, valued: -o --push-option --repo, dry: -n --dry-run, handler: git-push}
- command: git branch
  valued: &refs -u --set-upstream-to --contains --merged --no-merged --points-at --sort --format
  handler: git-branch
- {command: git tag, valued: [*refs, -m --message -F], handler: git-branch}
- {command: git update-ref, valued: -m, handler: git-update-ref}
- {command: git worktree add, valued: -b -B --reason, flags: opaque, handler: git-add-worktree}
- {command: [git worktree remove, git submodule deinit], flags: opaque, handler: git-remove-worktree}
- {command: git rev-parse, handler: git-rev-parse}
- {command: git config, valued: -f --file --type, handler: git-config}
- {command: git apply, operands: read, valued: -p -C --directory --exclude, dry: --cached --check --stat --numstat, handler: unified-diff}
- {command: git reflog expire, matching: &now '=(now|all|0)\b', dry: -n --dry-run, flags: history.erase}
- {command: git gc, matching: *now, flags: history.erase opaque}
- {command: [git reflog delete|drop, git prune], dry: -n --dry-run, flags: history.erase}
- {command: git filter-branch|filter-repo, dry: --dry-run --analyze, flags: history.erase opaque}

- {command: gh, before: -R --repo, does: send github}
- {command: gh pr checkout|merge, does: send github, flags: opaque}
- {command: [gh pr checkout, gh repo sync], with: -f --force, does: send github, flags: opaque, handler: git-discard-all}
- {command: gh pr close, with: -d --delete-branch, does: send github deletes}
- {command: gh release create, operands: publish -, valued: -t -n -F --title --notes --notes-file --target, does: send github}
- {command: gh gist create, operands: read, valued: -d -f --desc --filename, does: send github uploads}
- {command: gh * delete|delete-asset|item-delete|field-delete|remove, does: send github deletes}
- {command: gh repo * delete, does: send github deletes}
- {command: [gh alias|cache|extension|ext delete|remove, gh help *], does: send github}
- {command: gh api, matching: &deleting '(?i)(-X ?|--method[ =])DELETE\b|\bmutation\b[^{]*\{\s*delete', does: send github deletes}

- {command: glab, before: -R --repo, does: send gitlab, flags: opaque}
- {command: glab * delete|remove, does: send gitlab deletes}
- {command: glab alias delete}
- {command: glab api, matching: *deleting, does: send gitlab deletes}
- {command: glab release create, operands: publish -, valued: -n -N -F -r --name --notes --notes-file --ref, does: send gitlab}
