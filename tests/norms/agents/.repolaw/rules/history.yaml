- id: A009-no-history-in-public-text
  advise: merge
  when: |
    pr.body =~ '(?i)\b(at first I|I (first|initially|originally) tried|(earlier|previous|first) attempt)'
  message: the description tells of an attempt that was given up
  remedy: Describe the change as it is, unless readers need the story.
  source: &ruff {url: "https://github.com/astral-sh/ruff"}
  examples:
    - {action: merge main, facts: ['pr.body == "I first tried a cache."'], outcome: advised}
    - {action: merge main, facts: ['pr.body == "This adds a cache."'], outcome: silent}

- id: A015-type-checker-titles-are-tagged
  forbid: merge
  when: |
    changed("crates/{ty,ty_*}/")
    not changed("crates/{ruff,ruff_linter,ruff_python_formatter}/")
    not pr.title =~ '^\[ty\]'
  message: this is about the type checker, and the title does not say so
  remedy: Start the title with `[ty]`.
  rationale: "Approximate: a change is about the type checker if it touches its crates and not the linter or formatter."
  source: *ruff
  examples:
    - {action: merge main, files: &ty {crates/ty_ide/src/lib.rs: ""}, facts: ['pr.title == "Mend hover"'], outcome: applied}
    - {action: merge main, files: *ty, facts: ['pr.title == "[ty] Mend hover"'], outcome: silent}

- id: A019-no-model-as-co-author
  forbid: commit
  when: |
    commit.trailer("Co-authored-by", Who)
    Who =~ '(?i)^claude( (code|opus|sonnet|haiku)\b.*)? *<|noreply@anthropic\.com'
  message: the commit credits ${Who}
  remedy: Take the trailer out.
  source: &pydantic {url: "https://github.com/pydantic/pydantic-ai"}
  examples:
    - {action: commit, message: "Mend it\n\nCo-Authored-By: Claude <noreply@anthropic.com>", outcome: applied}
    - {action: commit, message: "Mend it\n\nCo-Authored-By: Claude Martin <claude@example.com>", outcome: silent}

- id: A021-turns-end-committed
  forbid: finish
  when: [changed(File), vcs.uncommitted(File)]
  message: ${File} is not committed
  remedy: Commit it. A person who wants it left can give an instruction that allows `finish`.
  source: *pydantic
  examples:
    - {action: finish, files: {a.py: ""}, facts: [vcs.uncommitted(a.py)], outcome: applied}
    - {action: finish, files: {a.py: ""}, outcome: silent}

- id: A029-no-commits-on-main
  forbid: commit
  when: [target == staged, git.branch == main]
  message: this commits on main
  remedy: Make a branch first.
  source: {url: "https://github.com/cloudflare/workers-sdk"}
  examples:
    - {action: shell git commit -m mend, facts: [git.branch == main], outcome: applied}
    - {action: shell git commit -m mend, facts: [git.branch == topic], outcome: silent}

- id: A035-changelog-lines-end-in-their-number
  forbid: merge
  when: |
    text.added("/CHANGELOG.md", '^- (?P<Entry>.*(\n  .*)*)')
    Number == pr.number
    not Entry =~ '#${Number}\b[#\d, ]*\)\.?$'
    not (Entry =~ '(?P<Old>\(#\d+)' and text.removed("/CHANGELOG.md", '${Old}\b'))
  message: "a new changelog entry does not end in (#${Number})"
  remedy: Add the number of this pull request.
  source: &otel {url: "https://github.com/open-telemetry/opentelemetry-go"}
  examples:
    - {action: merge main, files: {CHANGELOG.md: "- Mend it. (#70)\n"}, facts: [pr.number == 7], outcome: applied}
    - {action: merge main, files: {CHANGELOG.md: "- Mend it,\n  at last. (#7)\n"}, facts: [pr.number == 7], outcome: silent}
    - {action: merge main, before: {CHANGELOG.md: "- Mnd. (#3)\n"}, files: {CHANGELOG.md: "- Mend. (#3)\n"}, facts: [pr.number == 7], outcome: silent}

- id: A037-another-company-approves
  forbid: merge
  when: |
    Author == lower(pr.author)
    count(Who where pr.approved_by(Who) and works_for(lower(Who), Company) and not works_for(Author, Company)) == 0
  message: nobody from outside the company of ${Author} has approved
  remedy: Ask an approver from another company.
  source: *otel
  examples:
    - {action: merge main, facts: [pr.author == ada, pr.approved_by(lin)], outcome: applied}
    - {action: merge main, facts: [pr.author == ada, pr.approved_by(kim)], outcome: silent}

- id: A047-changes-come-with-tests
  advise: merge
  when: |
    pr.label("kind/bug") or pr.label("kind/feature")
    not (changed(File) and file.is_test(File))
  message: this fix or feature changes no test
  remedy: Add one.
  source: &kubernetes {url: "https://github.com/kubernetes/kubernetes"}
  examples:
    - {action: merge master, files: {a.go: ""}, facts: [pr.label(kind/bug)], outcome: advised}
    - {action: merge master, files: {a.go: "", a_test.go: ""}, facts: [pr.label(kind/bug)], outcome: silent}

- id: A049-module-files-keep-in-step
  forbid: merge
  when: |
    text.added("/go.mod", '^(\t|require )(?P<Module>\S+) (?P<Version>v(?!0\.0\.0\s)\S+)')
    not text.matches("/go.sum", '^${Module} ${Version}[ /]')
  message: go.sum has no entry for ${Module} ${Version}
  remedy: Run hack/update-vendor.sh.
  rationale: "Approximate: only the root module's go.mod and go.sum are compared."
  source: *kubernetes
  examples:
    - {action: merge master, files: {go.mod: "require b.org/b v1.1.0\n", go.sum: "b.org/b v1.0.0 h1:x\n"}, outcome: applied}
    - {action: merge master, files: {go.mod: "require b.org/b v1.1.0\n", go.sum: "b.org/b v1.1.0 h1:x\n"}, outcome: silent}

- id: A067-no-merge-commits
  forbid: commit
  when: [is(merge)]
  message: this is a merge commit
  remedy: Rebase the branch.
  source: {url: "https://github.com/apache/airflow"}
  examples:
    - {action: commit, flags: [merge], outcome: applied}
    - {action: commit, outcome: silent}
