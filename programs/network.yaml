# The programs that talk to another machine.
- command: curl
  valued:
    - -d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file
    - -H --header -X --request -u --user -A -e -b -m --max-time -w --write-out --url --retry -x
    - --connect-timeout --output-dir --cacert --resolve
  writes: -o --output -c -D
  handler: download
- command: wget
  valued: -P -t -T --header --post-data --post-file --method
  writes: -O --output-document -o
  handler: download
- {command: http|https|xh|xhs, before: -a -A --auth --auth-type --session, flags: opaque}
- {command: http|https|xh|xhs DELETE|delete, operands: "send:deletes -", valued: -a -A --auth --auth-type, dry: --offline}
- {command: nc|ncat|telnet, operands: "send:uploads -", valued: -w -p, dry: -z}
- {command: sendmail|mail|mailx, operands: "send:uploads", valued: -s -f -c -a}
