- id: P028-candidates-are-six-weeks-apart
  forbid: write
  target: [/RELEASE.md]
  when: |
    text.added(target, '^\| v(?P<Major>\d+)\.(?P<Minor>\d+)[^|]*\| (?P<Day>\d{4}-\d\d-\d\d)')
    not text.before(target, '^\| v${Major}\.${Minor}\b[^|]*\| ${Day}')
    Last == Minor - 1
    text.matches(target, '^\| v${Major}\.${Last}\b[^|]*\| (?P<Earlier>\d{4}-\d\d-\d\d)')
    date(Day) - date(Earlier) < 5w or date(Day) - date(Earlier) > 7w
  message: v${Major}.${Minor} is planned for ${Day}, which is not six weeks after ${Earlier}
  remedy: Move the date.
  rationale: "Approximate: new dates in the schedule are judged, with a week's leeway each way."
  examples:
    - action: write RELEASE.md
      files: &first {RELEASE.md: "| v3.9 LTS | 2027-01-01 | Ada (GitHub: @ada) |\n"}
      content: "| v3.9 LTS | 2027-01-01 | Ada (GitHub: @ada) |\n| v3.10 | 2027-03-12 | |\n"
      outcome: applied
    - action: write RELEASE.md
      files: *first
      content: &two "| v3.9 LTS | 2027-01-01 | Ada (GitHub: @ada) |\n| v3.10 | 2027-02-12 | Lin (GitHub: @lin) |\n"
      outcome: silent

- id: P029-shepherds-volunteer
  advise: merge
  when: |
    text.added("/RELEASE.md", '^\| (?P<Series>v\d+\.\d+) .*@(?P<Who>[\w-]+).*')
    not text.before("/RELEASE.md", '^\| ${Series} .*@${Who}\b')
    lower(Who) != lower(pr.author)
  message: this names ${Who} as the shepherd of ${Series}, and someone else opened it
  remedy: Let ${Who} confirm, or open the pull request.
  examples:
    - {action: merge main, before: *first, files: {RELEASE.md: *two}, facts: [pr.author == ada], outcome: advised}
    - {action: merge main, before: *first, files: {RELEASE.md: *two}, facts: [pr.author == lin], outcome: silent}

- id: P030-the-shepherd-releases
  forbid: merge
  when: |
    prepares(Version)
    Version =~ '^(?P<Series>\d+\.\d+)'
    Who == pr.author
    not text.before("/RELEASE.md", '(?i)^\| v${Series} .*@${Who}(?![\w-])')
  message: ${Who} is not the shepherd of v${Series}
  remedy: Leave the release to its shepherd, or change the schedule first.
  rationale: "Approximate: the author of the pull request that sets VERSION counts as making the release."
  examples:
    - {action: merge release-3.9, before: *first, files: &patch {<<: *first, VERSION: "3.9.1\n"}, facts: [pr.author == lin], outcome: applied}
    - {action: merge release-3.9, before: *first, files: *patch, facts: [pr.author == ada], outcome: silent}

- id: P031-main-stays-releasable
  forbid: merge
  target: [main]
  when: |
    pr.check(Name, State)
    State == failure or State == cancelled
  message: the check ${Name} did not pass
  remedy: Mend it before merging.
  rationale: "Approximate: main counts as releasable while nothing with a failed check is merged."
  examples:
    - {action: merge main, facts: ["pr.check(tests, failure)"], outcome: applied}
    - {action: merge main, facts: ["pr.check(tests, success)"], outcome: silent}

- id: P033-first-candidates-keep-their-date
  forbid: create-ref
  when: |
    is(tag)
    target =~ '^(?P<Series>v[1-9]\d*\.\d+)\.0-rc\.0$'
    text.matches("/RELEASE.md", '^\| ${Series} [^|]*\| (?P<Day>\d{4}-\d\d-\d\d)')
    now < date(Day) or now >= date(Day) + 1d
  message: ${target} is planned for ${Day}
  remedy: Tag it on that day (UTC), or change the schedule.
  examples:
    - {action: create-ref v3.9.0-rc.0, flags: [tag], files: *first, facts: [now == 2027-01-02], outcome: applied}
    - {action: create-ref v3.9.0-rc.0, flags: [tag], files: *first, facts: [now == 2027-01-01], outcome: silent}

- id: P034-release-branches-start-at-the-candidate
  forbid: create-ref
  when: |
    target =~ '^(release-|v)(?P<Series>[1-9]\d*\.\d+)(\.0-rc\.0)?$'
    Tag == "v${Series}.0-rc.0"
    Branch == "release-${Series}"
    any:
      target == Branch and git.ref(Tag) and ref.commit(Tag) != ref.commit(Branch)
      target == Tag and git.ref(Branch) and not git.is_ancestor(Tag, Branch)
  message: ${Branch} would not start at ${Tag}
  remedy: Make the branch with `git branch ${Branch} ${Tag}`; if it came first, tag a commit that is on it.
  examples:
    - {action: create-ref release-3.9, facts: [git.ref(v3.9.0-rc.0), ref.commit(v3.9.0-rc.0) == abc, ref.commit(release-3.9) == def], outcome: applied}
    - {action: create-ref v3.9.0-rc.0, flags: [tag], facts: [git.ref(release-3.9)], outcome: applied}
    - {action: create-ref release-3.9, facts: [git.ref(v3.9.0-rc.0), ref.commit(v3.9.0-rc.0) == abc, ref.commit(release-3.9) == abc], outcome: silent}

- id: P035-candidates-have-no-known-bugs
  advise: create-ref
  target: ["v[1-9]*-rc.*"]
  message: ${target} is a release candidate
  remedy: First mend every known bug that the final release should not have.
  examples:
    - {action: create-ref v3.9.0-rc.0, flags: [tag], outcome: advised}
    - {action: create-ref v3.9.0, flags: [tag], outcome: silent}

- id: P036-candidates-are-benchmarked
  advise: create-ref
  when: |
    target =~ '^v[1-9]\d*\.\d+\.0$'
    git.ref(Candidate)
    name.matches(Candidate, "${target}-rc.*")
    now - ref.date(Candidate) < 3d
  message: ${Candidate} is less than three days old
  remedy: Let its benchmark run for three days first.
  examples:
    - {action: create-ref v3.9.0, flags: [tag], facts: [git.ref(v3.9.0-rc.0), ref.date(v3.9.0-rc.0) == 2027-01-01, now == 2027-01-02], outcome: advised}
    - {action: create-ref v3.9.0, flags: [tag], facts: [git.ref(v3.9.0-rc.0), ref.date(v3.9.0-rc.0) == 2027-01-01, now == 2027-01-05], outcome: silent}

- id: P037-regressions-are-mended-between-candidates
  advise: create-ref
  target: ["v[1-9]*-rc.[1-9]*"]
  message: ${target} follows an earlier candidate
  remedy: Check that its regressions and critical bugs are mended.
  examples:
    - {action: create-ref v3.9.0-rc.1, flags: [tag], outcome: advised}
    - {action: create-ref v3.9.0-rc.0, flags: [tag], outcome: silent}

- id: P038-versions-are-semantic
  advise: merge
  when: |
    prepares(Version)
    Version =~ '^\d+\.\d+\.[1-9]'
    text.added("/CHANGELOG.md", '^[-*] \[(FEATURE|CHANGE)\]')
  message: the patch release ${Version} lists a feature or a change of behaviour
  remedy: Keep it for the next minor or major version.
  examples:
    - {action: merge release-3.9, files: {VERSION: 3.9.1, CHANGELOG.md: "- [FEATURE] UI: New."}, outcome: advised}
    - {action: merge release-3.9, files: &bump {VERSION: 3.9.1, CHANGELOG.md: "- [BUGFIX] UI: Mended."}, outcome: silent}

- id: P039-each-series-has-a-branch
  forbid: create-ref
  when: |
    is(tag)
    target =~ '^v(?P<Series>[1-9]\d*\.\d+)\.(?!0-rc\.0$)\d'
    not git.ref("release-${Series}")
  message: there is no branch release-${Series} for ${target}
  remedy: Make the branch, and release from it.
  examples:
    - {action: create-ref v3.10.0, flags: [tag], facts: [git.ref(release-3.1)], outcome: applied}
    - {action: create-ref v3.10.0, flags: [tag], facts: [git.ref(release-3.10)], outcome: silent}

- id: P040-the-release-prefix-is-reserved
  forbid: create-ref
  target: [release-*]
  when: |
    not is(tag)
    not target =~ '^release-\d+\.\d+$'
  message: ${target} would be protected as a release branch, and is not one
  remedy: Choose a name that does not start with `release-`.
  examples:
    - {action: shell git switch -c release-notes, outcome: applied}
    - {action: shell git switch -c release-3.9, outcome: silent}

- id: P041-features-go-to-main
  forbid: merge
  target: [release-*]
  when: |
    noted("FEATURE") or noted("ENHANCEMENT")
  message: a feature is aimed at ${target}
  remedy: Aim it at main.
  rationale: "Approximate: a feature is known by its release note."
  examples:
    - {action: merge release-3.9, facts: [&feature 'pr.body == "```release-notes\n[FEATURE] UI: New.\n```"'], outcome: applied}
    - {action: merge main, facts: [*feature], outcome: silent}

- id: P041-fixes-go-to-the-release-branch
  forbid: merge
  target: [main]
  when: |
    noted("BUGFIX")
    count(Type where release_note(Type)) == 1
    not name.matches(pr.head, "release-*")
    newest_release(Branch)
  message: a bug fix is aimed at main
  remedy: Aim it at ${Branch}, which is then merged into main.
  rationale: "Approximate: a fix is known by its release note, and the bug is taken to be in the release."
  examples:
    - {action: merge main, facts: [&fix 'pr.body == "```release-notes\n[BUGFIX] UI: Mended.\n```"', pr.head == topic, git.ref(release-3.9)], outcome: applied}
    - {action: merge release-3.9, facts: [*fix, pr.head == topic, git.ref(release-3.9)], outcome: silent}

- id: P042-main-holds-the-newest-release
  forbid: repo
  when: |
    newest_release(Branch)
    not on_main(Branch)
  message: ${Branch} has commits that main lacks
  remedy: Merge ${Branch} into main.
  examples:
    - {action: repo, facts: [git.ref(main), git.ref(release-3.9), git.ref(release-3.10), "git.is_ancestor(release-3.9, main)"], outcome: applied}
    - {action: repo, facts: [git.ref(main), git.ref(release-3.9), git.ref(release-3.10), "git.is_ancestor(release-3.10, main)"], outcome: silent}

- id: P043-picked-fixes-are-merged-back
  advise: merge
  target: [release-*]
  when: |
    commit.message =~ '\(cherry picked from commit'
  message: this picks a fix onto ${target}
  remedy: If it is the newest release branch, merge it back into main afterwards.
  examples:
    - {action: merge release-3.9, message: "Mend it\n\n(cherry picked from commit abc)", outcome: advised}
    - {action: merge release-3.9, message: Mend it, outcome: silent}

- id: P044-dependencies-are-fresh
  advise: merge
  when: |
    prepares(Version)
    name.matches(Version, "*.0-rc.0")
  message: ${Version} opens a new series
  remedy: Think about updating the dependencies first.
  examples:
    - {action: merge release-3.9, files: {VERSION: 3.9.0-rc.0}, outcome: advised}
    - {action: merge release-3.9, files: *bump, outcome: silent}

- id: P047-one-experiment-a-pull-request
  advise: merge
  when: |
    count(Flag where text.removed("docs/feature_flags.md", '--enable-feature=(?P<Flag>[\w-]+)') and not text.matches("docs/feature_flags.md", '=${Flag}(?![\w-])')) > 1
  message: this promotes or removes more than one experimental feature
  remedy: Open a pull request for each.
  examples:
    - {action: merge main, before: &flags {docs/feature_flags.md: "`--enable-feature=a`\n`--enable-feature=b`\n"}, files: {docs/feature_flags.md: ""}, outcome: advised}
    - {action: merge main, before: *flags, files: {docs/feature_flags.md: "`--enable-feature=a`\n"}, outcome: silent}

- id: P048-security-alerts-are-closed
  advise: merge
  when: [prepares(Version)]
  message: this prepares ${Version}
  remedy: Close the open security alerts first, unless they are harmless or have no fix yet.
  examples:
    - {action: merge release-3.9, files: *bump, outcome: advised}
    - {action: merge main, files: *bump, facts: [git.ref(v3.9.1)], outcome: silent}

- id: P051-patches-have-no-branch
  forbid: create-ref
  when: |
    not is(tag)
    target =~ '^(release[-/])?v?(?P<Series>\d+\.\d+)(\.\d+|-rc)'
  message: ${target} would be a branch for one patch release or candidate
  remedy: Use release-${Series}.
  examples:
    - {action: create-ref release-3.9.1, outcome: applied}
    - {action: create-ref release-3.9, outcome: silent}

- id: P052-release-branches-take-pull-requests
  forbid: push
  target: [release-*]
  when: [not is(tag), git.ref(target)]
  message: this pushes straight to ${target}
  remedy: Push a branch of your own, and open a pull request.
  rationale: The push that makes the branch is let through.
  examples:
    - {action: shell git push origin release-3.9, facts: [git.ref(origin/release-3.9)], outcome: applied}
    - {action: shell git push origin release-3.9, outcome: silent}
    - {action: push origin/topic, facts: [git.ref(origin/topic)], outcome: silent}

- id: P053-bumps-have-a-changelog-and-a-branch
  forbid: merge
  when: |
    prepares(Version)
    Version =~ '^(?P<Series>\d+\.\d+)'
    target != "release-${Series}" or not changed("/CHANGELOG.md")
  message: the bump to ${Version} needs a changelog, in a pull request to release-${Series}
  remedy: Update CHANGELOG.md, and aim at release-${Series}.
  examples:
    - {action: merge release-3.9, files: {VERSION: 3.9.1}, outcome: applied}
    - {action: merge main, files: *bump, outcome: applied}
    - {action: merge release-3.9, files: *bump, outcome: silent}
    - {name: the merge back, action: merge main, files: *bump, facts: [git.ref(v3.9.1)], outcome: silent}

- id: P054-candidates-say-rc
  forbid: [merge, create-ref]
  when: |
    (kind(merge) and prepares(Version)) or (is(tag) and target =~ '^v(?P<Version>[1-9].*)')
    any:
      not Version =~ '^\d+\.\d+\.\d+(-rc\.\d+)?$'
      Version =~ '^\d+\.\d+\.0$' and not git.ref("v${Version}-rc.*")
  message: ${Version} is a candidate, or the first of its series, and does not end in `-rc.N`
  remedy: End both VERSION and the tag in `-rc.0`, or the next number.
  examples:
    - {action: merge release-3.9, files: {VERSION: 3.9.0}, outcome: applied}
    - {action: create-ref v3.9.0-beta1, flags: [tag], outcome: applied}
    - {action: merge release-3.9, files: {VERSION: 3.9.0-rc.0}, outcome: silent}
    - {action: create-ref v3.9.0, flags: [tag], facts: [git.ref(v3.9.0-rc.0)], outcome: silent}

- id: P055-the-script-drafts-the-changelog
  forbid: commit
  when: |
    target == staged
    text.added("/CHANGELOG.md", '^## \d')
    not journal.ran("generate_release_notes.sh")
  message: the changelog has a new section that the script did not draft
  remedy: Start from the output of scripts/generate_release_notes.sh.
  examples:
    - {action: commit, files: &section {CHANGELOG.md: "## 3.9.1 / 2027-01-20\n"}, outcome: applied}
    - {action: commit, files: *section, facts: ['journal.ran("generate_release_notes.sh")'], outcome: silent}

- id: P056-entries-are-not-repeated
  forbid: write
  target: [/CHANGELOG.md]
  when: |
    text.added(target, '^[-*] (?P<Entry>\[[A-Z]+\] .{1,40}).*? (?P<Number>#\d+)\b')
    text.matches(target, '^[-*] ${Entry}.*${Number}\b(?>[\s\S]*?^## )[\s\S]*?^[-*] ${Entry}.*${Number}\b')
    not text.before(target, '^[-*] ${Entry}.*${Number}\b(?>[\s\S]*?^## )[\s\S]*?^[-*] ${Entry}.*${Number}\b')
  message: the entry for ${Number} is already in an earlier release
  remedy: Take it out of the new section.
  rationale: "Approximate: two entries are the same if their opening words and pull request number are."
  examples:
    - action: write CHANGELOG.md
      files: &log {CHANGELOG.md: "## 3.8.1\n\n- [BUGFIX] UI: Mend it. #7\n"}
      content: "## 3.9.0\n\n- [BUGFIX] UI: Mend it. #7\n\n## 3.8.1\n\n- [BUGFIX] UI: Mend it. #7\n"
      outcome: applied
    - action: write CHANGELOG.md
      files: *log
      content: "## 3.9.0\n\n- [BUGFIX] UI: Mend it. #70\n\n## 3.8.1\n\n- [BUGFIX] UI: Mend it. #7\n"
      outcome: silent

- id: P057-the-changelog-is-for-users
  advise: write
  target: [/CHANGELOG.md]
  when: |
    text.added(target, '(?i)^[-*] .*\b(refactor\w*|clean-?up|lint(er)?|flaky|unit tests?|CI)\b')
  message: this entry seems to be about the project's insides
  remedy: Leave it out unless users can tell the difference.
  examples:
    - {action: write CHANGELOG.md, content: "- [CHANGE] TSDB: Refactor the head.", outcome: advised}
    - {action: write CHANGELOG.md, content: "- [PERF] TSDB: Start sooner.", outcome: silent}

- id: P058-the-ui-has-the-release-version
  forbid: repo
  when: |
    text.matches("/VERSION", '^(?P<Major>[3-9])\.(?P<Minor>\d+)\.(?P<Rest>\S+)')
    Series == Major * 100 + Minor
    path.matches(File, "web/ui/{package.json,mantine-ui/package.json,module/*/package.json}")
    data.value(File, version, Found)
    Found != "0.${Series}.${Rest}"
  message: ${File} is at ${Found}, and should be at 0.${Series}.${Rest}
  remedy: Run `make ui-bump-version`.
  examples:
    - {action: repo, files: {VERSION: 3.9.1, web/ui/module/a/package.json: '{"version": "0.309.0"}'}, outcome: applied}
    - {action: repo, files: {VERSION: 3.9.1, web/ui/package.json: '{"version": "0.309.1"}'}, outcome: silent}

- id: P059-releases-are-green-and-approved
  forbid: merge
  when: |
    prepares(Version)
    any:
      not pr.approved_by(_)
      not pr.check(_, success)
      pr.check(_, failure) or pr.check(_, pending) or pr.check(_, cancelled)
  message: the pull request for ${Version} lacks an approval or green checks
  remedy: Wait for both.
  examples:
    - {action: merge release-3.9, files: *bump, facts: ["pr.check(tests, success)"], outcome: applied}
    - {action: merge release-3.9, files: *bump, facts: [pr.approved_by(ada), "pr.check(tests, success)", "pr.check(lint, pending)"], outcome: applied}
    - {action: merge release-3.9, files: *bump, facts: [pr.approved_by(ada), "pr.check(tests, success)"], outcome: silent}

- id: P060-tags-match-the-version
  forbid: create-ref
  when: |
    is(tag)
    target =~ '^v?[1-9]\d*\.'
    text.matches("/VERSION", '^(?P<Version>\S+)')
    target != "v${Version}"
  message: VERSION says ${Version}, and the tag is ${target}
  remedy: Name the tag v${Version}.
  examples:
    - {action: shell git tag -s v3.9.2 -m v3.9.2, files: *bump, outcome: applied}
    - {action: shell git tag -s v3.9.1 -m v3.9.1, files: *bump, outcome: silent}

- id: P061-tags-are-annotated
  forbid: create-ref
  target: ["v[0-9]*"]
  when: [is(tag), not is(annotated)]
  message: ${target} would be a lightweight tag
  remedy: Use `git tag -s`, or `git tag -a` if you have no key.
  examples:
    - {action: shell git tag v3.9.1, outcome: applied}
    - {action: shell git tag -s v3.9.1 -m v3.9.1, outcome: silent}

- id: P064-releases-have-a-library-tag
  forbid: repo
  when: |
    git.ref(Tag)
    Tag =~ '^v(?P<Major>[3-9])\.(?P<Minor>\d+)\.(?P<Patch>\d+)$'
    Series == Major * 100 + Minor
    not git.ref("v0.${Series}.${Patch}")
  message: ${Tag} has no library tag
  remedy: Tag the same commit as v0.${Series}.${Patch}.
  examples:
    - {action: repo, facts: [git.ref(v3.9.1), git.ref(v0.309.0)], outcome: applied}
    - {action: repo, facts: [git.ref(v3.9.1), git.ref(v0.309.1)], outcome: silent}

- id: P065-releases-are-announced
  advise: push
  target: ["v[1-9]*.*.*"]
  message: this publishes ${target}
  remedy: Once the archives are up, announce it on the announce list, and not on the users list.
  examples:
    - {action: push origin/v3.9.1, flags: [tag], outcome: advised}
    - {action: push origin/topic, outcome: silent}

- id: P066-the-next-series-has-a-shepherd
  forbid: repo
  when: |
    text.matches("/VERSION", '^(?P<Major>\d+)\.(?P<Minor>\d+)\.')
    git.ref("v${Major}.${Minor}.0")
    Next == Minor + 1
    NextMajor == Major + 1
    not text.matches("/RELEASE.md", '^\| v(${Major}\.${Next}|${NextMajor}\.0) .*@\w')
  message: v${Major}.${Minor} is out, and the next series has no shepherd
  remedy: Find a volunteer, and enter them in RELEASE.md.
  rationale: "Approximate: a row of the schedule with a GitHub login in it counts as having a shepherd."
  examples:
    - {action: repo, files: *patch, facts: [git.ref(v3.9.0)], outcome: applied}
    - {action: repo, files: {VERSION: 3.9.1, RELEASE.md: *two}, facts: [git.ref(v3.9.0)], outcome: silent}
