- id: P001-small-fixes-name-a-maintainer
  advise: merge
  when: |
    change.lines <= 20
    not listed_maintainer(pr.author)
    not (pr.body =~ '(?<!\w)@(?P<Who>[\w-]+)' and listed_maintainer(Who))
  message: this small change mentions no maintainer
  remedy: Mention a fitting one from MAINTAINERS.md in the description.
  examples:
    - {action: merge main, facts: [pr.author == new, 'pr.body == "A typo"'], outcome: advised}
    - action: merge main
      before: &maintainers {MAINTAINERS.md: "General maintainers:\n* Ada (a@example.com / @ada)\n"}
      files: *maintainers
      facts: [pr.author == new, 'pr.body == "A typo, @ada"']
      outcome: silent

- id: P002-large-work-is-discussed
  advise: merge
  when: |
    change.lines > 500
    not pr.body =~ 'groups\.google\.com'
  message: this is a large change, and it links to no discussion
  remedy: Raise it on the developers' mailing list, and link to the thread.
  examples:
    - {action: merge main, facts: [change.lines == 800, 'pr.body == "New"'], outcome: advised}
    - {action: merge main, facts: [change.lines == 80, 'pr.body == "New"'], outcome: silent}

- id: P005-issues-are-claimed
  advise: merge
  when: |
    pr.body =~ '(?i)\b(fix(e[sd])?|close[sd]?|resolve[sd]?):? #(?P<Issue>\d+)'
    not listed_maintainer(pr.author)
  message: "this works on issue #${Issue}"
  remedy: Say so on the issue, if you have not, so that nobody does the work twice.
  examples:
    - {action: merge main, facts: [pr.author == new, 'pr.body == "Fixes #7"'], outcome: advised}
    - {action: merge main, facts: [pr.author == new, 'pr.body == "A typo"'], outcome: silent}

- id: P011-fixes-and-features-have-tests
  advise: merge
  when: |
    noted("BUGFIX") or noted("FEATURE")
    changed(File) and go_code(File)
    not changed("{*_test.go,*.test}")
  message: ${File} has a fix or a feature, and no test changed
  remedy: Add a test that fails without the change.
  examples:
    - {action: merge main, files: {a.go: package a}, facts: [&fix 'pr.body == "```release-notes\n[BUGFIX] TSDB: Mend it.\n```"'], outcome: advised}
    - {action: merge main, files: {a.go: package a, a_test.go: package a}, facts: [*fix], outcome: silent}

- id: P016-titles-name-an-area
  forbid: merge
  when: |
    not pr.title =~ '^[\w\[(][^:]{0,49}: +\S'
  message: the title does not start with an area and a colon
  remedy: "Write it like `scrape: keep the last sample`."
  examples:
    - {action: merge main, facts: ['pr.title == "Mend the head"'], outcome: applied}
    - {action: merge main, facts: ['pr.title == "fix(tsdb/wlog): mend the head"'], outcome: silent}

- id: P019-speed-ups-have-a-benchmark
  advise: merge
  when: |
    about_speed()
    not (changed(File) and go_test(File) and text.matches(File, '^func Benchmark'))
  message: this claims a speed-up, and touches no benchmark
  remedy: Add a benchmark, or name the one that shows the gain.
  examples:
    - {action: merge main, facts: [&perf 'pr.title == "perf(tsdb): read less"'], outcome: advised}
    - {action: merge main, files: {a_test.go: "package a\nfunc BenchmarkRead() {}\n"}, facts: [*perf], outcome: silent}

- id: P022-issues-are-closed-by-keyword
  advise: merge
  when: |
    pr.body =~ '(?i)\bissue:? #(?P<Issue>\d+)|/issues/\d+'
    not pr.body =~ '(?i)\b(fix(e[sd])?|close[sd]?|resolve[sd]?):? (#\d|https:)'
  message: the description names an issue, with no closing keyword
  remedy: If this resolves it, write `Fixes` and its number.
  examples:
    - {action: merge main, facts: ['pr.body == "For issue #7"'], outcome: advised}
    - {action: merge main, facts: ['pr.body == "For issue #7. Fixes #7"'], outcome: silent}

- id: P023-release-notes-are-reviewed
  advise: merge
  when: |
    release_note(_)
    count(Who where pr.approved_by(Who)) == 0
  message: there is a release note to review
  remedy: Check that users will understand it, and that it covers every commit.
  examples:
    - {action: merge main, facts: [*fix], outcome: advised}
    - {action: merge main, facts: [&none 'pr.body == "```release-notes\nNONE\n```"'], outcome: silent}

- id: P024-none-means-no-visible-change
  advise: merge
  when: |
    pr.body =~ '^```release-notes\s+NONE\s'
    changed(File) and go_code(File)
    path.matches(File, "{cmd,config,web/api,promql,discovery}/")
  message: the release note is NONE, though ${File} is code that users meet
  remedy: Write a note if they can see any difference.
  examples:
    - {action: merge main, files: {config/config.go: package config}, facts: [*none], outcome: advised}
    - {action: merge main, files: {config/config_test.go: package config}, facts: [*none], outcome: silent}

- id: P025-release-notes-have-a-form
  forbid: merge
  when: |
    pr.body =~ '^```release-notes\s*\n(?P<Notes>[^`]*(`(?!``)[^`]*)*)```'
    Notes =~ '^(?P<Line>.*\S)'
    not Line =~ '^(NONE$|\[(FEATURE|ENHANCEMENT|PERF|BUGFIX|SECURITY|CHANGE)\] [^:]+: \S)'
  message: "the release note `${Line}` lacks a type, a component or a description"
  remedy: "Write it like `[BUGFIX] Scrape: Keep the last sample.`"
  examples:
    - {action: merge main, facts: ['pr.body == "```release-notes\n[FIX] TSDB: Mend it.\n```"'], outcome: applied}
    - {action: merge main, facts: ['pr.body == "```release-notes\n[PERF] UI: Draw `less`.\n[BUGFIX] Mend it.\n```"'], outcome: applied}
    - {action: merge main, facts: [*fix], outcome: silent}
    - {action: merge main, facts: [*none], outcome: silent}

- id: P027-owners-review
  forbid: merge
  when: |
    changed(File)
    owner(File, _)
    count(Who where pr.approved_by(Who) and maintains(Who, File)) == 0
  message: no owner of ${File} has approved
  remedy: Ask one of its owners in CODEOWNERS for a review.
  rationale: "Approximate: the general maintainers of MAINTAINERS.md stand for the default team."
  examples:
    - action: merge main
      before: &owned {<<: *maintainers, CODEOWNERS: "* @org/default\n/tsdb @org/default @lin\n"}
      files: &edited {<<: *owned, tsdb/a.txt: "", web/a.txt: ""}
      facts: [pr.approved_by(lin)]
      outcome: applied
    - {action: merge main, before: *owned, files: *edited, facts: [pr.approved_by(ada)], outcome: silent}
    - {action: merge main, before: *owned, files: {<<: *owned, tsdb/a.txt: ""}, facts: [pr.approved_by(lin)], outcome: silent}

- id: P067-speed-shows-in-the-title
  forbid: merge
  when: |
    noted("PERF")
    not pr.title =~ '(?i)^perf\b|\[perf\]'
  message: the release note says PERF, and the title does not
  remedy: Start the title with `perf(area)`, or put `[PERF]` after the area.
  rationale: "Approximate: performance work is known by its release note."
  examples:
    - {action: merge main, facts: [&faster 'pr.body == "```release-notes\n[PERF] TSDB: Read less.\n```"', 'pr.title == "tsdb: read less"'], outcome: applied}
    - {action: merge main, facts: [*faster, *perf], outcome: silent}

- id: P068-descriptions-have-release-notes
  forbid: merge
  when: |
    not pr.body =~ '^```release-notes\s*\n(?!\s*```)[\s\S]*?^```'
  message: the description has no `release-notes` block, or an empty one
  remedy: Add the block, with NONE in it if users see no change.
  examples:
    - {action: merge main, facts: ['pr.body == "Mend it"'], outcome: applied}
    - {action: merge main, facts: ['pr.body == "```release-notes\n\n```"'], outcome: applied}
    - {action: merge main, facts: [*none], outcome: silent}

- id: P071-benchmarks-run-before-and-after
  forbid: run
  when: |
    command.is("gh pr create")
    command.matches('(?i)(-t|--title)[ =](perf\b|[^:]*\[perf\])')
    not (journal.command(Line) and Line =~ '^go test(?=.* -count[= ]6\b)(?=.* -benchmem)(?=.* -bench[= ])' and journal.ran(benchstat, since="*.go"))
  message: this opens a performance pull request with no benchmarks compared
  remedy: Run `go test -count=6 -benchmem -bench .` on the old and the new code, then `benchstat` on both results.
  rationale: "Approximate: one run with the flags, and a run of benchstat after the last edit, stand for two runs."
  examples:
    - {action: "shell go test -bench . && benchstat a b && gh pr create --title 'perf(tsdb): read less'", outcome: applied}
    - {action: "shell go test -count=6 -benchmem -bench . && benchstat a b && gh pr create -t 'perf(tsdb): read less'", outcome: silent}

- id: P072-speed-ups-show-benchstat
  forbid: merge
  when: |
    about_speed()
    not pr.body =~ '\(p=[01]\.\d+ n=\d'
  message: the description shows no benchstat comparison
  remedy: Paste the output of `benchstat`.
  rationale: "Approximate: performance work is known by its title or note, and benchstat by its p-values."
  examples:
    - {action: merge main, facts: [*perf, 'pr.body == "Much faster"'], outcome: applied}
    - {action: merge main, facts: [*perf, &gain 'pr.body == "Read-8 2.0m 1.0m -50.00% (p=0.002 n=6)"'], outcome: silent}

- id: P073-regressions-are-explained
  advise: merge
  when: |
    pr.body =~ '(?P<Loss>\+\d+\.\d+%) +\(p='
  message: a benchmark rose by ${Loss}
  remedy: If that is worse, mend it or say why it does not matter.
  examples:
    - {action: merge main, facts: ['pr.body == "Read-8 1.0m 1.2m +20.00% (p=0.002 n=6)"'], outcome: advised}
    - {action: merge main, facts: [*gain], outcome: silent}

- id: P074-hot-paths-reuse-memory
  advise: merge
  when: |
    about_speed()
    changed(File) and go_code(File)
    text.added(File, '\bmake\((\[\]|map\[)')
  message: this performance change allocates in ${File}
  remedy: Reuse a buffer if the path is hot.
  examples:
    - {action: merge main, files: {a.go: "package a\nfunc f() { g(make([]byte, 9)) }\n"}, facts: [*perf], outcome: advised}
    - {action: merge main, files: {a.go: "package a\nfunc f() { g(b[:0]) }\n"}, facts: [*perf], outcome: silent}

- id: P076-complex-speed-ups-link-to-analysis
  advise: merge
  when: |
    about_speed()
    change.lines > 300
    not pr.body =~ '#\d|https://(?!docs\.github\.com|github\.com/(apps|prometheus/\s))'
  message: this large performance change links to no analysis
  remedy: Link to the issue or document that explains it.
  examples:
    - {action: merge main, facts: [*perf, change.lines == 400, *gain], outcome: advised}
    - {action: merge main, facts: [*perf, change.lines == 400, 'pr.body == "See #7"'], outcome: silent}

- id: P079-pull-requests-keep-to-one-thing
  advise: merge
  when: |
    count(Area where changed(File) and go_code(File) and File =~ '^(?P<Area>[^/]+)/') > 3
  message: this changes Go code in more than three top-level folders
  remedy: Move what is unrelated to another pull request.
  examples:
    - {action: merge main, files: {tsdb/a.go: "", web/a.go: "", rules/a.go: "", scrape/a.go: ""}, outcome: advised}
    - {action: merge main, files: {tsdb/a.go: "", tsdb/wlog/a.go: ""}, outcome: silent}

- id: P081-big-pull-requests-are-split
  advise: merge
  when: |
    change.lines > 1000
    not pr.body =~ '(?i)(part of|depends on) #\d'
  message: this is a big pull request, and not one of a series
  remedy: Split it, and have each part name the others.
  examples:
    - {action: merge main, facts: [change.lines == 1500, 'pr.body == "All of it"'], outcome: advised}
    - {action: merge main, facts: [change.lines == 1500, 'pr.body == "Part of #7"'], outcome: silent}

- id: P082-docs-follow-behaviour
  advise: merge
  when: |
    changed(File) and go_code(File)
    path.matches(File, "{config/config.go,cmd/prometheus/main.go,promql/functions.go,web/api/v1/api.go}")
    not changed("docs/")
  message: ${File} holds documented behaviour, and docs/ did not change
  remedy: Update the docs, and the OpenAPI description if the API changed.
  examples:
    - {action: merge main, files: {web/api/v1/api.go: package v1}, outcome: advised}
    - {action: merge main, files: {web/api/v1/api.go: package v1, docs/api.md: New}, outcome: silent}
