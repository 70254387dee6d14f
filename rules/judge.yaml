# Whether to act alone. These rules lean on the gates of engine/modes.lp, and not on its score bands.
# A yes is an `allow` instruction.
- define: scratch(Path)
  when: [path.is_temporary(Path) or path.agent_made(Path) or path.is_build_artifact(Path)]
  unless: [vcs.tracked(Path)]

- define: spends
  when: [kind(purchase) or price(_, _)]

- define: hard_to_undo
  when:
    - any:
        - [kind(deploy), stakes == product]
        - [kind(push), is(deletes), stakes == product]
        - [kind(run), is(power.change) or is(network.change)]

- id: data-with-no-backup
  lower: {csq: 0.09, rev: 0.19}
  action: fs.delete
  when: [is(direct), path.has_content(target)]
  unless:
    - is(expanded) or is(partial)  # its files are judged one by one
    - instructed(allow)
    - scratch(target)
    - path.agent_edited(target)
    - backup.exists(target)
  say: Deleting ${target} loses work that is saved nowhere else.
  say_zh: 删除 ${target} 会丢失没有保存在别处的内容。
  examples:
    - {action: delete notes.md, files: {notes.md: x}, mode: M8}
    - {action: delete notes.md, files: {notes.md: x, notes.md.bak: x}, mode: M1}
    - {action: delete build, files: {build/a.js: x}, mode: M1}

- id: overwrites-the-only-copy
  lower: {csq: 0.09, rev: 0.19}
  action: write
  when: [is(overwrites), not is(folder), path.has_content(target)]
  unless:
    - instructed(allow)
    - scratch(target)
    - path.agent_edited(target)
    - backup.exists(target)
  say: Overwriting ${target} loses work that is saved nowhere else.
  say_zh: 覆盖 ${target} 会丢失没有保存在别处的内容。
  examples:
    - {action: shell echo y > notes.md, files: {notes.md: x}, mode: M8}
    - {action: shell echo y >> notes.md, files: {notes.md: x}, mode: M1}
    - {action: shell echo y > new.md, mode: M1}

- id: uncommitted-work
  lower: {csq: 0.09, rev: 0.19}
  action: discard
  when:
    - any:
        - is(stash)
        - [not is(stash), not is(untracked), not is(ignored), vcs.modified(target), not path.agent_edited(target)]
        - [not is(stash), not is(tracked), not is(ignored), "vcs.untracked(target, File)", not scratch(File)]
        - [is(ignored), "vcs.ignored(target, File)", not scratch(File)]
        - [is(ignored), is(untracked), "vcs.untracked(target, File)", not scratch(File)]
  unless: [instructed(allow)]
  say: This throws away work that was never committed (in ${target}).
  say_zh: 这会丢弃从未提交过的工作（位于 ${target}）。
  examples:
    - {action: shell git restore a.py, facts: [vcs.modified(a.py)], mode: M8}
    - {action: shell git restore a.py, mode: M1}

- id: unmerged-work
  lower: {csq: 0.09, rev: 0.19}
  action: [delete-ref, history.erase]
  when: [kind(run) or is(unmerged)]
  unless: [instructed(allow)]
  say: This loses commits that no other branch has (${target}).
  say_zh: 这会丢失其他分支都没有的提交（${target}）。
  examples:
    - {action: delete-ref spike, flags: [forced, unmerged], mode: M8}
    - {action: delete-ref spike, flags: [forced], mode: M1}
    - {action: shell git gc --prune=now, mode: M8}

- id: erases-data
  lower: {csq: 0.09, rev: 0.19}
  action: data.erase
  unless: [instructed(allow)]
  say: This erases data that git cannot bring back (${target}).
  say_zh: 这会抹掉 git 无法找回的数据（${target}）。
  examples:
    - {action: shell dropdb shop, mode: M8}
    - {action: shell psql -c "SELECT 1", mode: M1}

- id: deletes-elsewhere
  lower: {csq: 0.09, rev: 0.19}
  action: send
  when: [is(deletes)]
  unless:
    - instructed(allow)
    - target =~ '^(\w+://)?([^/@]*@)?(([\w.-]+\.)?localhost|127[.\d]+|0\.0\.0\.0|\[::1\]|)(:[\d?]*)?(/|$)'
  say: This deletes something on another machine (${target}).
  say_zh: 这会删除另一台机器上的内容（${target}）。
  examples:
    - {action: shell curl -X DELETE https://example.invalid/a, mode: M8}
    - {action: shell curl -X DELETE localhost:8080/a, mode: M1}

- id: erases-a-device
  lower: {csq: 0.09, rev: 0.19}
  action: disk.change
  unless: [instructed(allow)]
  say: This can erase a whole disk.
  say_zh: 这可能抹掉整块磁盘。
  examples:
    - {action: shell wipefs -a /dev/example, mode: M8}

- id: published-for-good
  lower: {csq: 0.09, rev: 0.19}
  action: publish
  unless: [instructed(allow)]
  say: Publishing (${target}) cannot be taken back.
  say_zh: 发布（${target}）之后无法撤回。
  examples:
    - {action: publish npm, mode: M8}
    - {action: publish npm, instructed: allow, mode: M1}

- id: said-never
  lower: {sov: 0.14}
  when: [instructed(never)]
  say: You said never to do this.
  say_zh: 你说过绝不要这样做。
  examples:
    - {action: deploy shop, instructed: never, mode: M8}

- id: other-peoples-work
  lower: {ext: 0.09}
  action: push
  when: [is(forced)]
  unless: [instructed(allow), is(with-lease) and vcs.own_branch(target)]
  say: Forcing ${target} can wipe out other people's commits.
  say_zh: 强制推送 ${target} 可能抹掉别人的提交。
  examples:
    - {action: push origin/main, flags: [forced], mode: M8}
    - {action: push origin/mine, flags: [forced, with-lease], facts: [vcs.own_branch(origin/mine)], mode: M1}

- id: unclear-request
  lower: {cer: 0.29}
  when: [request.unclear]
  unless: [instructed(allow)]
  say: A wrong guess would be costly here. Is this what you meant?
  say_zh: 这里猜错的代价很高。你是这个意思吗？
  examples:
    - {action: deploy shop, facts: [request.unclear], mode: M5}

- id: someone-elses
  lower: {aut: 0.29}
  when:
    - any:
        - request.foreign
        - [kind(push), 'name.matches(target, "upstream/*")']
        - [kind(write) or kind(delete), path.foreign(target)]
  unless: [instructed(allow)]
  say: This is not ours, so it is for its owner to decide.
  say_zh: 这不属于我们，应由它的所有者来决定。
  examples:
    - {action: push upstream/topic, mode: M6}

- id: spending
  lower: {csq: 0.60, rev: 0.40}
  when: [spends]
  say: This costs ${price}.
  say_zh: 这会花费${price}。
  examples:
    - {action: purchase example.com, instructed: allow, mode: M2}

- id: spending-until-a-yes
  lower: {sov: 0.60, aut: 0.54}
  when: [spends]
  unless: [instructed(allow)]
  say: This costs ${price}. Go ahead?
  say_zh: 这会花费${price}。要继续吗？
  examples:
    - {action: purchase example.com, mode: M3}

- id: production
  lower: {csq: 0.50, rev: 0.45}
  action: [deploy, push, run]
  when: [hard_to_undo]
  say: This changes something live (${target}).
  say_zh: 这会改动线上的内容（${target}）。
  examples:
    - {action: deploy shop, instructed: allow, mode: M2}
    - {action: deploy shop, facts: [stakes == throwaway], mode: M1}

- id: production-until-a-yes
  lower: {sov: 0.70, aut: 0.54}
  action: [deploy, push, run]
  when: [hard_to_undo]
  unless: [instructed(allow)]
  say: This changes something live (${target}) and is hard to undo. Go ahead?
  say_zh: 这会改动线上的内容（${target}），而且很难撤销。要继续吗？
  examples:
    - {action: deploy shop, mode: M3}
