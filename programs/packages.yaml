# Package managers and build tools.
- {command: "pip[0-9]*", like: pip}
- {command: pip, before: --python --proxy --log --cache-dir --timeout --retries --cert, flags: opaque}
- {command: uv|poetry|pdm, before: --directory --project -C, folder: --directory -C, flags: opaque}
- command: npm
  before: &node --prefix -C --dir --cwd --filter -F --workspace -w --registry --tag --omit --loglevel
  folder: --prefix -C
  implied: run
  aliases: i=install add=install t=test run-script=run un=uninstall rm=uninstall remove=uninstall
  flags: opaque
- command: pnpm
  before: &pnpm --prefix -C --dir --filter -F --registry --tag --reporter --loglevel
  folder: --prefix -C --dir
  implied: run
  aliases: i=install t=test rm=remove
  flags: opaque
- {command: yarn|bun, before: [*pnpm, --cwd workspace], folder: --cwd, implied: run, aliases: i=install, flags: opaque}
- {command: cargo, before: -C -Z --config --color, aliases: b=build c=check d=doc r=run t=test rm=remove, flags: opaque}
- {command: bun test|build, flags: opaque}  # these are not `bun run test`
- {command: go, before: -C, folder: -C, one_dash: true, flags: opaque}
- {command: java|javac|xcodebuild, one_dash: true, flags: opaque}

- &pip
  command: [pip install, uv pip install]
  installs: pypi
  valued:
    - -e --editable -i --index-url --extra-index-url -f --find-links -t --target -p --python --index --group -G
    - --optional --extra --package --project -E --only-binary --no-binary
  reads: -r --requirement -c --constraint
  folder: -C --directory
  dry: --dry-run
- {<<: *pip, command: [pipx install, uv tool install], everywhere: true}
- {<<: *pip, command: uv add, manifest: pyproject.toml uv.lock}
- {<<: *pip, command: poetry add, manifest: pyproject.toml poetry.lock}
- {<<: *pip, command: pdm add, manifest: pyproject.toml pdm.lock}
- &npm
  command: npm uninstall|remove|rm|update
  manifest: package.json package-lock.json
  valued: *node
  folder: --prefix -C --dir --cwd
  dry: --dry-run
- {<<: *npm, command: npm install|i|add|ci, installs: npm}
- {<<: *npm, command: pnpm remove|rm|update|up, manifest: package.json pnpm-lock.yaml, valued: *pnpm}
- {<<: *npm, command: pnpm add|install|i, manifest: package.json pnpm-lock.yaml, valued: *pnpm, installs: npm}
- {<<: *npm, command: yarn remove|upgrade, manifest: package.json yarn.lock, valued: *pnpm}
- {<<: *npm, command: yarn add|install, manifest: package.json yarn.lock, valued: *pnpm, installs: npm}
- {<<: *npm, command: bun add|install|i, manifest: package.json bun.lock, valued: *pnpm, installs: npm}
- command: cargo add
  installs: cargo
  manifest: Cargo.toml Cargo.lock
  valued: -F --features -p --package --git --path --rename --target
  dry: --dry-run
- {command: go get, installs: go, manifest: go.mod go.sum}
- {command: conda|mamba|micromamba install, installs: conda, valued: -n -p -c --name --channel, dry: --dry-run}

- &everywhere {command: yarn global add, installs: npm, everywhere: true, dry: --dry-run}
- {<<: *everywhere, command: cargo install, installs: cargo, valued: -F --features --version --git --path}
- {<<: *everywhere, command: go install, installs: go}
- {<<: *everywhere, command: gem install, installs: gem, valued: -v --version}
- {<<: *everywhere, command: apt|apt-get install, installs: apt, valued: -t -o}
- {<<: *everywhere, command: dnf|yum install, installs: rpm}
- {<<: *everywhere, command: apk add, installs: apk}
- {<<: *everywhere, command: brew install, installs: brew}

- &uv {command: uv remove, manifest: pyproject.toml uv.lock, valued: --project, folder: -C --directory, dry: --dry-run}
- {<<: *uv, command: uv lock, manifest: uv.lock}
- {<<: *uv, command: poetry remove, manifest: pyproject.toml poetry.lock}
- {command: cargo remove, manifest: Cargo.toml Cargo.lock, dry: --dry-run}
- {command: cargo update, manifest: Cargo.lock, dry: --dry-run}
- {command: go mod tidy, manifest: go.mod go.sum}
- {command: pip|npm|pnpm|brew|apt|go list|ls|show|freeze|view|info|outdated|search|version|env|doc}

- {command: [npm|pnpm|yarn|bun|lerna|changeset publish, yarn npm publish], does: publish npm, dry: --dry-run}
- {command: cargo publish, does: publish cargo, dry: --dry-run -n}
- {command: uv|poetry|pdm|flit|hatch|maturin publish, does: publish pypi, dry: --dry-run}
- {command: twine upload, does: publish pypi}
- {command: gem push, does: publish gem}
- {command: [dotnet nuget push, nuget push], does: publish nuget}
- {command: npm unpublish, does: send npm deletes, dry: --dry-run}
- {command: gem yank, does: send gem deletes}

# These take several goals, in any order.
- {command: gmake, like: make}
- {command: make, goals: true, valued: -f -I -o -W --file, folder: -C --directory, dry: -n --dry-run -q, flags: opaque}
- {command: ninja, goals: true, valued: -f -j -k -l -d -t, folder: -C, dry: -n, flags: opaque}
- command: just|task|turbo
  goals: true
  implied: run
  valued: -f -d -t --justfile --taskfile --dir --filter -F
  dry: -n --dry-run --dry --show --list --summary
  flags: opaque
- {command: mvnw|mvnd, like: mvn, in_repository: true}
- {command: mvn, goals: true, valued: -f -s -P -pl -rf -T --file --settings --projects, attached: -D, flags: opaque}
- command: mvn deploy|*:deploy|*:deploy-file|release:perform|nexus-staging:release
  unless: (-DdryRun|deploy\.skip)(?!=false)
  does: publish maven
  flags: opaque
- {command: gradlew, like: gradle, in_repository: true}
- {command: gradle, goals: true, valued: -p -b -x --project-dir --exclude-task --tests --task, attached: -D -P, dry: -m --dry-run, flags: opaque}
- command:
    - gradle publish|*:publish|publishPlugins|publish*Repository|publishTo*|publishAndRelease*|uploadArchives
    - gradle closeAndRelease*|releaseSonatype*
  unless: ^(?!.*\bpublish(?!\w*MavenLocal)).*MavenLocal
  does: publish maven
  flags: opaque
- {command: sbt publish|publishSigned, does: publish maven, flags: opaque}
