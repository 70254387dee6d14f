# The programs that run other programs, here or on another machine.
- {command: xargs, valued: -I -n -P -d -L -s -E --max-args --max-procs, attached: -i, reads: -a, leading: true, handler: xargs}
- command: parallel
  valued: -j -n -N -I -S -P --jobs --joblog --delay --timeout --halt --results --colsep
  dry: --dry-run --dryrun
  leading: true
  handler: parallel
- {command: sudo|doas, valued: -u -g -h -p --user, folder: -D --chdir, flags: elevated, operands: command, wrapper: true}
- {command: su|runuser, valued: -s -u, script: -c --command, language: shell, flags: elevated opaque}
- {command: env, valued: -u --unset, folder: -C --chdir, script: -S --split-string, operands: command, wrapper: true}
- command: nohup|nice|ionice|time|exec|builtin|stdbuf|setsid|caffeinate|busybox|shx|cross-env
  valued: -n -c -f -a
  operands: command
  wrapper: true
- {command: watch, valued: -n --interval, operands: script, language: shell, leading: true, wrapper: true}
- {command: command, dry: -v -V, operands: command, wrapper: true}
- {command: timeout|flock, valued: -s -k -w --signal --kill-after, operands: "- command", wrapper: true}
- {command: sh|bash|zsh|dash|ksh, valued: -o -O --rcfile, dry: -n, leading: true, handler: shell}
- {command: source|., operands: read -, flags: opaque}

- {command: npx|bunx|uvx|pnpx, valued: -p --package --from --with --python, operands: command}
- command: uv|poetry|pdm|pipenv|pipx|hatch|pixi|rye run
  valued:
    - --with -w --with-requirements --with-editable --python -p --project --package --env-file --spec -e --environment
    - --extra --group --only-group --no-group --index --index-url
  folder: --directory
  operands: command
- {command: conda|mamba|micromamba run, valued: -n -p --name --prefix, folder: --cwd, operands: command}
- {command: npm|pnpm|yarn|bundle|bun exec|dlx|x, valued: -p --package, operands: command}
- command: pnpm|yarn|bun  # they run a package's program by its name alone
  matching: '^\w+( (-|workspace)\S*( [^-\s]\S*)?)* (prisma|drizzle-kit|typeorm|sequelize|knex|supabase|wrangler|vercel|rimraf|cdk|tsx) '
  valued: --filter -F workspace
  folder: -C --dir --cwd
  operands: command
  flags: opaque
- {command: dotenv|dotenv-cli|dotenvx, valued: -e -f -v, operands: command, flags: opaque, matching: " -- "}
- {command: xvfb-run, valued: -s -n -f -e, operands: command, flags: opaque}
- {command: coverage run, valued: --source --rcfile --include --omit, with: -m, operands: command, flags: opaque}
- {command: mise exec|x, matching: " -- ", operands: command, flags: opaque, unless: "@"}
- {command: railway|doppler|op|infisical|dotenvx run, operands: command, flags: opaque}

- command: ssh
  valued: -p -i -o -l -F -J -L -R -D -E -S -W -b -c -m
  operands: send script
  language: shell
  remote: true
  detaches: -f
  leading: true
  flags: opaque
- {command: sshpass, valued: -p -f, operands: command, wrapper: true}
- &container
  command: [docker exec, docker container exec, docker compose exec|run]
  valued:
    - -e -u -w -v -p -l -h -m --env --env-file --user --workdir --index --name --volume --mount --publish --entrypoint
    - --network --net --platform --label --hostname --memory --cpus --add-host --link --pull --restart --gpus
  operands: "- command"
  remote: true
  flags: opaque
- {<<: *container, command: docker run, throwaway: true}
- {<<: *container, command: docker run, with: -v --volume --mount --volumes-from}
- {command: sail, in_repository: true, operands: command, remote: true, flags: opaque}
- {command: gcloud compute ssh, script: --command, language: shell, remote: true, flags: opaque}
- {command: kubectl exec, valued: -n -c --namespace --container --context, operands: "- command", remote: true, flags: opaque}
- {command: fly ssh console, valued: -a --app, script: -C --command, language: shell, remote: true, flags: opaque}
- {command: heroku run, valued: -a --app, operands: script, language: shell, remote: true, flags: opaque}

# An interpreter stays opaque. Of a script on the line, the calls of these functions with plain text are seen.
- {command: "py|python[0-9]*", like: python}
- command: python
  valued: -m -W -X
  script: -c
  leading: true
  deletes: os.remove os.removedirs unlink rmdir rmtree
  spawns: os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen
  handler: python
- {command: nodejs, like: node}
- &node
  command: node
  valued: -r --require --import --input-type
  script: -e -p -pe --eval --print
  leading: true
  deletes: rm rmSync unlink unlinkSync rmdir rmdirSync removeSync emptyDirSync Deno.remove rimraf
  spawns: exec execSync
  flags: opaque
  handler: interpreter
- {<<: *node, command: bun, matching: '^bun (-e |--eval |\S+\.[cm]?[jt]s\b)'}
- {<<: *node, command: tsx|ts-node}
- {command: deno eval, operands: script, deletes: Deno.remove removeSync, flags: opaque}
- command: ruby
  valued: -r -I
  script: -e
  leading: true
  deletes: File.delete unlink rmdir rm rm_f rm_r rm_rf rmtree remove_dir
  spawns: system exec
  flags: opaque
  handler: interpreter
- {command: php, script: -r, leading: true, deletes: unlink rmdir, spawns: system exec shell_exec, flags: opaque, handler: interpreter}
- command: perl
  script: -e -E
  attached: -i -M -I -0
  deletes: unlink rmdir rmtree remove_tree
  spawns: system exec
  flags: opaque
  handler: in-place
