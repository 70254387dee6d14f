# The programs that read, write and delete files. docs/programs.md explains the keys.
- command:
    - "true|false|:|test|[|ls|tree|stat|file|du|df|which|type|whereis|whoami|id|date|uname|sleep|seq"
    - printenv|ps|pgrep|top|free|uptime|lsof|basename|dirname|realpath|readlink|tr|expr|yes
    - exit|return|break|continue|set|shopt|shift|umask|ulimit|hash|alias|jobs|history|fd
    - man|nproc|tput|clear|wait|hostname
- {command: echo, handler: echo}
- {command: printf, valued: -v, leading: true, handler: printf}
- {command: cat, operands: read, handler: cat}
- {command: md5sum|sha1sum|sha256sum|cksum|zcat|bat|hexdump, operands: read}
- {command: less|more|tac|rev|wc|diff|cmp|comm|strings, operands: read, valued: -U -x}
- {command: od|nl|fold|shasum, operands: read, valued: -n -c -w -a -t -N}
- {command: head|tail, operands: read, valued: -n -c --lines --bytes, handler: filter}
- {command: cut|paste|column|join, operands: read, valued: -d -f -c -b -s --delimiter --fields}
- {command: base64, operands: read, valued: -w, reads: -i, writes: -o}
- {command: sort, operands: read, valued: -k -t -S -T --key, writes: -o --output, handler: filter}
- {command: uniq|xxd, operands: read write, valued: -f -s -w -l -c -g}
- command: grep|egrep|fgrep
  operands: "- read"
  valued: &grep -e -A -B -C -m -d --regexp --include --exclude --exclude-dir --max-count --context --label
  reads: -f --file
  instead: -e -f --regexp --file
  handler: search
- command: rg|ag
  operands: "- read"
  valued: [*grep, -g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --sort --color]
  reads: -f --file
  instead: -e -f --regexp --files
  handler: search
- command: jq
  operands: "- read"
  valued: --indent
  paired: --arg --argjson --slurpfile --rawfile
  reads: -f --from-file
  instead: -f --from-file
- {command: sed|gsed, valued: -e --expression -l, attached: -i, reads: -f --file, handler: in-place}
- {command: yq, valued: -o -p -I, handler: in-place}
- {command: awk|gawk|mawk|nawk, valued: -F -v -i, reads: -f, spawns: system, handler: awk}
- {command: tee, handler: tee}
- {command: touch, valued: -d -r -t, handler: touch}
- {command: mkdir, valued: -m, handler: mkdir}
- {command: mktemp, valued: -p --suffix, handler: mktemp}
- {command: rm|unlink|rmdir|trash, operands: delete}
- {command: rimraf|del-cli|premove, valued: --impl --max-retries --cwd, dry: --dry-run, handler: delete-globs}
- {command: shred, operands: delete, valued: -n -s}
- {command: truncate, operands: "write:replaces", valued: -s -r --size --reference}
- {command: truncate, matching: '(-s ?|--size[ =])[+>]', operands: write, valued: -s --size}  # it only grows
- {command: chmod|chown|chgrp, handler: change-mode}
- {command: tar, valued: -f --file -C --directory --exclude, handler: tar}
- {command: cp, valued: -t -S --target-directory, handler: copy}
- {command: install, valued: -t -m -o -g, handler: copy}
- {command: mv, valued: -t -S --target-directory, handler: move}
- {command: ln, valued: -t -S --target-directory, handler: link}
- command: rsync
  valued: -e -f --exclude --include --filter --exclude-from --rsh --backup-dir
  dry: -n --dry-run --list-only
  handler: remote-copy
- {command: scp, valued: -P -i -o -F -J, handler: remote-copy}
- {command: dd, handler: dd}
- {command: find, one_dash: true, handler: find}
- {command: apply_patch|applypatch, handler: apply-patch}
- {command: patch, operands: write read, valued: -p -d, reads: -i --input, dry: --dry-run, handler: unified-diff}
