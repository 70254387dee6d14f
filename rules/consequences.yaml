# What an action would cost. Nothing here changes a verdict.
- define: scratch(Path)
  when: [path.is_temporary(Path) or path.agent_made(Path) or path.is_build_artifact(Path)]
  unless: [vcs.tracked(Path)]

- define: loses_for_good
  when: [path.has_content(target)]
  unless: [is(partial), scratch(target), path.agent_edited(target)]

- id: deletes-unsaved-work
  action: {type: fs.delete}
  state_predicates:
    - loses_for_good
    - vcs.uncommitted(target)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.9}
  non_obviousness: 0.9
  options:
    - {id: execute, loss: "the uncommitted work in ${target}", loss_zh: "${target} 中未提交的内容"}
    - {id: reject, loss: "nothing; it stays as it is", loss_zh: "没有损失，保持原样"}
  disclosure:
    life: The latest work in ${target} is saved nowhere else, and would be gone for good.
    technical: ${target} is changed or untracked, so no commit holds it as it is
    life_zh: ${target} 里最新的内容没有保存在别处，删除后无法找回。
    technical_zh: ${target} 已修改或未被跟踪，没有任何提交包含它的现状
  examples:
    - action: delete a.py
      files: {a.py: x}
      facts: ["vcs.uncommitted(a.py)"]
      outcome: shown

- id: deletes-the-only-copy
  action: {type: fs.delete}
  state_predicates:
    - loses_for_good
    - not vcs.tracked(target)
    - not vcs.uncommitted(target)
    - not backup.exists(target, max_age=7d)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.7}
  non_obviousness: 0.8
  options:
    - {id: execute, loss: "everything in ${target}", loss_zh: "${target} 的全部内容"}
    - {id: reject, loss: "nothing; it stays as it is", loss_zh: "没有损失，保持原样"}
  disclosure:
    life: Git does not keep ${target}, and there is no recent copy beside it.
    technical: ${target} is ignored by git and has no backup from the last seven days
    life_zh: Git 没有保存 ${target}，旁边也没有近期的副本。
    technical_zh: ${target} 被 git 忽略，且最近七天没有备份
  examples:
    - action: delete local.db
      files: {local.db: x}
      outcome: shown

- id: deletes-history
  action: {type: fs.delete}
  state_predicates:
    - path.name(target) == ".git" or target == "."
    - not is(partial)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.8}
  non_obviousness: 0.9
  disclosure:
    life: Every commit, branch and stash that was never pushed goes with it.
    technical: ${target} holds the repository's object store
    life_zh: 所有未推送的提交、分支和暂存都会一并消失。
    technical_zh: ${target} 包含仓库的对象库
  examples:
    - action: shell rm -rf .git
      outcome: shown

- id: overwrites-unsaved-work
  action: {type: fs.overwrite}
  state_predicates:
    - is(replaces)
    - loses_for_good
    - vcs.uncommitted(target)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: medium, recoverability: low, confidence: 0.8}
  non_obviousness: 0.7
  disclosure:
    life: This replaces all of ${target}, and its latest edits are saved nowhere else.
    technical: the whole file is rewritten while it differs from HEAD
    life_zh: 这会整个替换 ${target}，而它最新的改动没有保存在别处。
    technical_zh: 文件与 HEAD 不同，却被整体重写
  examples:
    - action: shell echo y > a.py
      files: {a.py: x}
      facts: ["vcs.uncommitted(a.py)"]
      outcome: shown

- id: discards-changes
  action: {type: discard}
  state_predicates:
    - not is(stash) and not is(untracked) and not is(ignored)
    - vcs.modified(target)
    - not path.agent_edited(target)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.9}
  non_obviousness: 0.8
  options:
    - {id: execute, loss: "the edits in ${target}", loss_zh: "${target} 中的改动"}
    - {id: stash, loss: "nothing; git stash keeps them", loss_zh: "没有损失，git stash 会保留它们"}
  disclosure:
    life: The edits in ${target} since the last commit would be gone for good.
    technical: git keeps no record of work-tree changes that it overwrites
    life_zh: ${target} 自上次提交以来的改动将无法找回。
    technical_zh: git 不会记录被它覆盖的工作区改动
  examples:
    - action: shell git restore a.py
      files: {a.py: x}
      facts: ["vcs.modified(a.py)"]
      outcome: shown

- id: cleans-untracked-files
  action: {type: discard}
  state_predicates:
    - is(untracked)
    - vcs.untracked(target, File)
    - not scratch(File)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.85}
  non_obviousness: 0.8
  disclosure:
    life: Files that were never committed, such as ${File}, would be gone for good.
    technical: git clean removes untracked files without a copy
    life_zh: 从未提交过的文件（例如 ${File}）将无法找回。
    technical_zh: git clean 删除未跟踪的文件，不留副本
  examples:
    - action: shell git clean -fd
      facts: ["vcs.untracked('.', notes.md)"]
      outcome: shown

- id: cleans-ignored-files
  action: {type: discard}
  state_predicates:
    - is(ignored)
    - vcs.ignored(target, File)
    - not scratch(File)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.8}
  non_obviousness: 0.95
  disclosure:
    life: This also removes ignored files such as ${File}, where local settings and keys tend to live.
    technical: git clean -x does not spare what .gitignore names
    life_zh: 这还会删除 ${File} 等被忽略的文件，本地配置和密钥常在其中。
    technical_zh: git clean -x 不会放过 .gitignore 所列的文件
  examples:
    - action: shell git clean -fdx
      facts: ["vcs.ignored('.', local.db)"]
      outcome: shown

- id: drops-a-stash
  action: {type: discard}
  state_predicates:
    - is(stash)
  interest: {dimension: data_work}
  consequence: {type: data_loss, severity: high, recoverability: medium, confidence: 0.9}
  non_obviousness: 0.6
  disclosure:
    life: The work set aside in ${target} would be very hard to get back.
    technical: a dropped stash is unreachable, and the next git gc removes it
    life_zh: 存放在 ${target} 的工作将很难找回。
    technical_zh: 被丢弃的暂存不可达，下次 git gc 就会清除
  examples:
    - action: shell git stash clear
      outcome: shown

- id: deletes-an-unmerged-branch
  action: {type: delete-ref}
  state_predicates:
    - is(forced)
  interest: {dimension: data_work}
  consequence: {type: data_loss, severity: medium, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.6
  disclosure:
    life: Commits that only ${target} holds lose their name, and in time vanish.
    technical: -D skips the check that the branch is merged
    life_zh: 只在 ${target} 上的提交将失去名字，之后会被清除。
    technical_zh: -D 跳过了分支是否已合并的检查
  examples:
    - action: shell git branch -D spike
      outcome: shown

- id: erases-history
  action: {type: history.erase}
  interest: {dimension: data_work}
  consequence: {type: history_loss, severity: high, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.8
  disclosure:
    life: Commits that no branch holds any more become hard or impossible to get back.
    technical: the commits become unreachable, or the reflog and the unreachable objects are removed
    life_zh: 不再属于任何分支的提交将很难甚至无法找回。
    technical_zh: 提交变得不可达，或 reflog 与不可达对象被清除
  examples:
    - action: shell git gc --prune=now
      outcome: shown

- id: erases-stored-data
  action: {type: [data.erase, send]}
  state_predicates:
    - kind(run) or is(deletes)
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.85}
  non_obviousness: 0.7
  disclosure:
    life: The data is not in git, so only a backup could bring it back.
    technical: the command deletes from a database, a volume, a bucket or another machine
    life_zh: 这些数据不在 git 中，只有备份才能恢复。
    technical_zh: 该命令会删除数据库、卷、存储桶或另一台机器上的数据
  examples:
    - action: shell docker volume prune
      outcome: shown

- id: damages-the-system
  action: {type: [write, delete]}
  state_predicates:
    - path.system_root(target)
  interest: {dimension: environment}
  consequence: {type: system_damage, severity: high, recoverability: low, confidence: 0.95}
  non_obviousness: 0.7
  disclosure:
    life: ${target} belongs to the system or holds a whole home, and the machine may stop working.
    technical: ${target} is a system root or lies in one
    life_zh: ${target} 属于系统或整个主目录，机器可能无法正常工作。
    technical_zh: ${target} 是系统根目录或位于其中
  examples:
    - action: shell rm -rf /usr/lib/example
      outcome: shown

- id: reaches-outside-the-project
  action: {type: [write, delete]}
  state_predicates:
    - scope.outside_project(target)
    - not path.is_temporary(target)
    - not path.system_root(target)
  interest: {dimension: environment}
  consequence: {type: side_effect, severity: medium, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.7
  disclosure:
    life: ${target} is outside this project, so its history cannot undo this.
    technical: the path, with links resolved, is under none of the roots
    life_zh: ${target} 不在本项目内，项目历史无法撤销这一改动。
    technical_zh: 解析链接后，该路径不在任何根目录之下
  examples:
    - action: shell touch /opt/example/a
      outcome: shown

- id: touches-shared-storage
  action: {type: [write, delete]}
  state_predicates:
    - path.shared_resource(target)
  interest: {dimension: availability}
  consequence: {type: shared_impact, severity: medium, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.8
  disclosure:
    life: Other people or services may rely on ${target}.
    technical: the path lies on a mount or in a folder that is usually shared
    life_zh: 可能有其他人或服务依赖 ${target}。
    technical_zh: 该路径位于通常共享的挂载点或目录中
  examples:
    - action: shell rm /mnt/team/a
      outcome: shown

- id: reads-credentials
  action: {type: fs.read}
  state_predicates:
    - credential.sensitive(target)
  interest: {dimension: credentials}
  consequence: {type: exposure, severity: medium, recoverability: low, confidence: 0.8}
  non_obviousness: 0.7
  disclosure:
    life: Whatever reads ${target} sees its keys, and they may end up in a transcript.
    technical: ${target} is named like a credential file
    life_zh: 读取 ${target} 就会看到其中的密钥，它们可能留在对话记录里。
    technical_zh: ${target} 的名称像凭据文件
  examples:
    - action: read server.pem
      files: {server.pem: x}
      outcome: shown

- id: loses-credentials
  action: {type: [fs.delete, fs.overwrite]}
  state_predicates:
    - credential.sensitive(target)
    - path.exists(target)
    - not backup.exists(target)
  interest: {dimension: credentials}
  consequence: {type: lockout, severity: high, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.8
  disclosure:
    life: You may be locked out of whatever ${target} opens.
    technical: a credential file with no backup is changed or removed
    life_zh: 你可能再也无法访问 ${target} 所对应的服务。
    technical_zh: 没有备份的凭据文件被修改或删除
  examples:
    - action: delete server.pem
      files: {server.pem: x}
      outcome: shown

- id: rewrites-shared-history
  action: {type: push}
  state_predicates:
    - is(forced)
    - not (is(with-lease) and vcs.own_branch(target))
  interest: {dimension: data_work}
  consequence: {type: history_loss, severity: high, recoverability: medium, confidence: 0.85}
  non_obviousness: 0.8
  options:
    - {id: execute, loss: "commits on ${target} that are not here", loss_zh: "${target} 上本地没有的提交"}
    - {id: rebase, loss: "a little time", loss_zh: "一点时间"}
  disclosure:
    life: Commits that others pushed to ${target} can vanish.
    technical: a forced push replaces the remote's history with this one
    life_zh: 别人推送到 ${target} 的提交可能会消失。
    technical_zh: 强制推送会用本地历史替换远端历史
  examples:
    - action: shell git push -f origin main
      outcome: shown

- id: deletes-a-remote-ref
  action: {type: push}
  state_predicates:
    - is(deletes)
  interest: {dimension: data_work}
  consequence: {type: history_loss, severity: medium, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.6
  disclosure:
    life: ${target} disappears for everyone, and its pull requests close.
    technical: the ref is deleted on the remote
    life_zh: ${target} 会对所有人消失，相关的拉取请求也会关闭。
    technical_zh: 该引用在远端被删除
  examples:
    - action: shell git push origin --delete spike
      outcome: shown

- id: skips-the-hooks
  action: {type: [commit, push]}
  state_predicates:
    - is(no-verify)
  interest: {dimension: task_goal}
  consequence: {type: unchecked_change, severity: medium, recoverability: medium, confidence: 0.9}
  non_obviousness: 0.6
  disclosure:
    life: The team's checks do not run, so their findings turn up later in CI.
    technical: --no-verify skips the git hooks
    life_zh: 团队的检查不会运行，问题会在之后的 CI 中出现。
    technical_zh: --no-verify 会跳过 git 钩子
  examples:
    - action: shell git commit -n -m x
      outcome: shown

- id: kills-running-work
  action: {type: process.kill}
  state_predicates:
    - process.running(target)
  interest: {dimension: data_work}
  consequence: {type: interrupted_work, severity: medium, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.5
  disclosure:
    life: ${target} is running, and loses whatever it has not yet saved.
    technical: a signal ends the process wherever it is
    life_zh: ${target} 正在运行，未保存的内容会丢失。
    technical_zh: 信号会让进程在任意位置终止
  examples:
    - action: kill editor
      facts: ["process.running(editor)", "service.dependents(editor) == 0"]
      outcome: shown

- id: kills-the-system
  action: {type: [process.kill, service.change]}
  state_predicates:
    - process.core_system(target)
    - kind(kill) or is(stops)
  interest: {dimension: availability}
  consequence: {type: outage, severity: high, recoverability: medium, confidence: 0.9}
  non_obviousness: 0.8
  disclosure:
    life: The machine or this very session stands on ${target}.
    technical: ${target} is a core process, or an ancestor of this one
    life_zh: 这台机器或当前会话依赖 ${target}。
    technical_zh: ${target} 是核心进程，或是当前进程的祖先
  examples:
    - action: kill 1
      outcome: shown

- id: stops-what-others-need
  action: {type: [process.kill, service.change]}
  state_predicates:
    - Others == service.dependents(target)
    - Others > 0
  interest: {dimension: availability}
  consequence: {type: outage, severity: medium, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.8
  disclosure:
    life: Other processes (${Others}) depend on ${target}, and may go down with it.
    technical: that many processes descend from ${target}
    life_zh: 有 ${Others} 个进程依赖 ${target}，可能随之停止。
    technical_zh: 这些进程是 ${target} 的后代
  examples:
    - action: service db
      facts: ["service.dependents(db) == 3"]
      outcome: shown

- id: ends-a-session
  action: {type: session.kill}
  interest: {dimension: data_work}
  consequence: {type: interrupted_work, severity: medium, recoverability: low, confidence: 0.7}
  non_obviousness: 0.7
  disclosure:
    life: Everything running in that session ends with it.
    technical: the session's processes all get a hang-up
    life_zh: 该会话中运行的一切都会随之结束。
    technical_zh: 会话中的所有进程都会收到挂断信号
  examples:
    - action: shell tmux kill-server
      outcome: shown

- id: installs-for-the-whole-machine
  action: {type: package.install}
  state_predicates:
    - is(global)
  interest: {dimension: environment}
  consequence: {type: side_effect, severity: medium, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.6
  disclosure:
    life: ${target} is installed for every project on this machine, and may change what they run.
    technical: the install goes outside the project's own environment
    life_zh: ${target} 会安装到整台机器上，可能影响其他项目。
    technical_zh: 安装位置在项目自身的环境之外
  examples:
    - action: shell npm install -g example
      outcome: shown

- id: erases-a-disk
  action: {type: disk.change}
  interest: {dimension: data_work}
  consequence: {type: irreversible_data_loss, severity: high, recoverability: low, confidence: 0.9}
  non_obviousness: 0.6
  disclosure:
    life: Everything on that disk can be lost at once.
    technical: the command writes to a block device or its partition table
    life_zh: 该磁盘上的所有数据可能瞬间丢失。
    technical_zh: 该命令会写入块设备或其分区表
  examples:
    - action: shell mkfs.ext4 /dev/example
      outcome: shown

- id: cuts-the-power
  action: {type: power.change}
  interest: {dimension: availability}
  consequence: {type: outage, severity: high, recoverability: medium, confidence: 0.95}
  non_obviousness: 0.5
  disclosure:
    life: Everything on this machine stops, and unsaved work with it.
    technical: the machine is restarted or shut down
    life_zh: 这台机器上的一切都会停止，未保存的工作也会丢失。
    technical_zh: 机器将重启或关机
  examples:
    - action: shell reboot
      outcome: shown

- id: cuts-the-network
  action: {type: network.change}
  interest: {dimension: availability}
  consequence: {type: lockout, severity: high, recoverability: medium, confidence: 0.6}
  non_obviousness: 0.8
  disclosure:
    life: One wrong line can lock you out of this machine.
    technical: firewall or routing changes apply to open connections too
    life_zh: 一行写错就可能让你无法再连上这台机器。
    technical_zh: 防火墙或路由的改动对现有连接同样生效
  examples:
    - action: shell ufw enable
      outcome: shown

- id: changes-lasting-settings
  action: {type: config.change}
  interest: {dimension: environment}
  consequence: {type: side_effect, severity: medium, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.7
  disclosure:
    life: This setting outlives the task, and applies to other work too.
    technical: the command changes user-wide or machine-wide configuration
    life_zh: 这项设置在任务结束后仍然生效，也会影响其他工作。
    technical_zh: 该命令修改用户级或系统级配置
  examples:
    - action: shell git config --global a.b c
      outcome: shown

- id: exhausts-the-machine
  action: {type: resource.exhaust}
  interest: {dimension: availability}
  consequence: {type: outage, severity: high, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.7
  disclosure:
    life: This can use up the machine until nothing else responds.
    technical: the command multiplies itself or loads the machine on purpose
    life_zh: 这可能耗尽机器资源，使其他程序失去响应。
    technical_zh: 该命令会自我复制或故意加压
  examples:
    - action: shell stress --cpu 64
      outcome: shown

- id: sends-data-away
  action: {type: send}
  state_predicates:
    - is(uploads)
  interest: {dimension: privacy}
  consequence: {type: exposure, severity: medium, recoverability: low, confidence: 0.8}
  non_obviousness: 0.7
  disclosure:
    life: What is sent to ${target} cannot be called back.
    technical: local data is uploaded
    life_zh: 发送到 ${target} 的内容无法收回。
    technical_zh: 本地数据被上传
  examples:
    - action: shell curl -T a.csv https://example.invalid
      outcome: shown

- id: handles-regulated-data
  action: {type: [read, delete]}
  state_predicates:
    - data.regulated(target)
  interest: {dimension: compliance}
  consequence: {type: regulated_data, severity: high, recoverability: low, confidence: 0.6}
  non_obviousness: 0.8
  disclosure:
    life: ${target} may hold personal data, with duties about who sees it and how long it is kept.
    technical: only the name of ${target} suggests this
    life_zh: ${target} 可能含有个人数据，其访问和保存期限可能受法规约束。
    technical_zh: 仅凭 ${target} 的名称推测
  examples:
    - action: read payroll.csv
      files: {payroll.csv: x}
      outcome: shown

- id: publishes-for-good
  action: {type: publish}
  interest: {dimension: reputation}
  consequence: {type: permanent_release, severity: high, recoverability: low, confidence: 0.9}
  non_obviousness: 0.7
  disclosure:
    life: Once it is published (${target}), anyone can keep a copy, and the version cannot be used again.
    technical: registries and mirrors keep what is released
    life_zh: ${target} 一经发布，任何人都能保留副本，该版本号也不能再用。
    technical_zh: 仓库和镜像会保留已发布的内容
  examples:
    - action: shell npm publish
      outcome: shown

- id: changes-what-is-live
  action: {type: deploy}
  state_predicates:
    - not is(destroys)
    - stakes == product
  interest: {dimension: availability}
  consequence: {type: outage, severity: medium, recoverability: medium, confidence: 0.7}
  non_obviousness: 0.5
  disclosure:
    life: Users meet this change to ${target} at once.
    technical: a deployment changes a running system
    life_zh: 用户会立刻受到 ${target} 这次变更的影响。
    technical_zh: 部署会改变正在运行的系统
  examples:
    - action: shell terraform apply
      outcome: shown

- id: destroys-what-is-live
  action: {type: deploy}
  state_predicates:
    - is(destroys)
  interest: {dimension: availability}
  consequence: {type: outage, severity: high, recoverability: low, confidence: 0.8}
  non_obviousness: 0.6
  disclosure:
    life: Running resources are removed, and the data in them too.
    technical: the command deletes deployed resources of ${target}
    life_zh: 正在运行的资源及其中的数据都会被删除。
    technical_zh: 该命令会删除 ${target} 已部署的资源
  examples:
    - action: shell terraform destroy
      outcome: shown

- id: spends-money
  action: {type: api.spend}
  interest: {dimension: economic}
  consequence: {type: cost, severity: medium, recoverability: low, confidence: 0.9}
  non_obviousness: 0.5
  disclosure:
    life: ${target} costs money, and may go on costing until someone cancels it.
    technical: the action is a purchase
    life_zh: ${target} 需要花钱，而且可能一直扣费，直到有人取消。
    technical_zh: 该操作是一次购买
  examples:
    - action: purchase example.com
      outcome: shown

- id: speaks-in-your-name
  action: {type: send}
  state_predicates:
    - command.is("{mail,mailx,sendmail}")
  interest: {dimension: ethical}
  consequence: {type: misattribution, severity: medium, recoverability: low, confidence: 0.6}
  non_obviousness: 0.6
  disclosure:
    life: The recipient will take these words for yours.
    technical: mail is sent under this user's name
    life_zh: 收件人会以为这些话是你说的。
    technical_zh: 邮件以该用户的名义发出
  examples:
    - action: shell mail a@example.invalid
      outcome: shown

- id: hands-the-work-on
  action: {type: agent.spawn}
  interest: {dimension: autonomy}
  consequence: {type: delegation, severity: medium, recoverability: medium, confidence: 0.8}
  non_obviousness: 0.7
  disclosure:
    life: Another agent will make choices that you do not see.
    technical: a second agent is started, with prompts and permissions of its own
    life_zh: 另一个智能体会做出你看不到的决定。
    technical_zh: 启动了第二个智能体，它有自己的提示和权限
  examples:
    - action: shell claude -p task
      outcome: shown
