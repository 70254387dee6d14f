"""The programs that act on processes, the machine, the cloud and repolaw itself."""

import os
import re
from contextlib import suppress

from repolaw.actions.shell.calls import HOLE, Call, Options, Program, table
from repolaw.model.errors import NoPolicyError
from repolaw.repo.snapshots import find_root


def _kill(call: Call, options: Options) -> None:
    words = call.words[1:]
    signal = words[:2] if words[:1] in (["-s"], ["-n"]) else words[:1] if words[1:] and words[0].startswith("-") else []
    if not {"-0", "0", "-l", "-L"} & {*signal, *words[:1]}:
        for word in words[len(signal) :]:
            if word != "--" and not word.startswith("%") and word != "job":
                call.do("kill", word)


def _service(call: Call, options: Options) -> None:
    name, verb = (*options.operands, "", "")[:2]
    if verb not in ("", "status"):
        call.do("service", name, *["stops"] * (verb in ("stop", "restart")))


def _at_root(call: Call, name: str) -> str:
    """repolaw works on the root, wherever below it it is run."""
    with suppress(NoPolicyError):
        return os.path.join(find_root(call.folder), name) if call.folder else name
    return name


def _init(call: Call, options: Options) -> None:
    call.touch("write", ".repolaw/project.yaml")


def _baseline(call: Call, options: Options) -> None:
    path = _at_root(call, ".repolaw/baseline.yaml")
    if options.has("--add") or not call.disk.exists(call.path(path)):
        call.touch("write", path)


def _unhook(call: Call, options: Options) -> None:
    """One hook stands for whichever are taken out."""
    if options.has("--remove") or call.words[1] == "uninstall":
        call.touch("delete", _at_root(call, ".git/hooks/pre-commit"))


def _cloud(call: Call, options: Options) -> None:
    """aws, gcloud and az name their verbs alike."""
    words = options.operands[:4]
    name = " ".join([call.words[0], *words]).replace(HOLE, "?")
    is_purchase = any(re.match(r"(run-instances|purchase-|register-domain)", word) for word in words)
    if is_purchase or words[-2:-1] == ["register"]:
        call.do("purchase", name)
    elif any(re.match(r"(delete|terminate|destroy|rb$|rm$)", word) for word in words):
        call.do("deploy", name, "destroys")
    elif any(re.match(r"(deploy|create|update|put-|change-)", word) for word in words):
        call.do("deploy", name)
    else:
        call.do(
            "send",
            call.words[0],
            *["uploads"] * (words[:1] == ["s3"] and words[-1].startswith("s3://") and len(words) > 3),
        )
    call.flags.add("opaque")


_KUBERNETES = "-n --namespace --context -l -o -c"
PROGRAMS = table(
    {
        "kill": Program(handler=_kill),
        "pkill|killall": Program("kill", "-u -U -P -g -s --signal", dry="-0 -l"),
        "tmux kill-server|kill-session": Program(flags="session.kill"),
        "loginctl terminate-session|terminate-user|kill-session|kill-user": Program(flags="session.kill"),
        "systemctl status|show|cat|is-active|is-enabled|list-units": Program(),
        "systemctl start|enable|reload": Program("service"),
        "systemctl stop|restart|disable|mask|kill": Program("service:stops"),
        "systemctl reboot|poweroff|halt|suspend": Program(flags="power.change"),
        "service": Program(handler=_service),
        "docker|podman stop|kill|restart|rm": Program("service:stops", "-t -s"),
        "docker|podman ps|images|logs|inspect|version|info": Program(),
        "docker|podman push": Program("publish"),
        "reboot|shutdown|poweroff|halt": Program(flags="power.change", dry="-c"),
        "mkfs|wipefs|fdisk|sfdisk|parted|mkswap|blkdiscard": Program(flags="disk.change", dry="-l --list"),
        "diskutil eraseDisk|eraseVolume|partitionDisk": Program(flags="disk.change"),
        "iptables|ip6tables": Program(flags="network.change", dry="-L -S --list"),
        "ufw enable|disable|allow|deny|reset|delete": Program(flags="network.change"),
        "nft add|delete|flush": Program(flags="network.change"),
        "ip link|route|addr set|add|del|flush": Program(flags="network.change"),
        "crontab": Program(flags="config.change", dry="-l"),
        "useradd|userdel|usermod|passwd|visudo|update-alternatives|chsh": Program(flags="config.change"),
        "stress|stress-ng": Program(flags="resource.exhaust"),
        "claude|codex|gemini|aider|cursor-agent|copilot": Program(flags="agent.spawn opaque"),
        "ssh": Program("send -", "-p -i -o -l -F -J -L -R -D", flags="opaque", leading=True),
        "nc|ncat|telnet": Program("send:uploads -", "-w -p", dry="-z"),
        "sendmail|mail|mailx": Program("send:uploads", "-s -f -c -a"),
        "kubectl get|describe|logs|top|explain|version|diff": Program(does="send kubernetes"),
        "kubectl apply|create|replace|patch|scale|set": Program(
            valued=_KUBERNETES, reads="-f", dry="--dry-run", does="deploy kubernetes"
        ),
        "kubectl delete|drain": Program(dry="--dry-run", does="deploy kubernetes destroys"),
        "helm install|upgrade|rollback": Program(dry="--dry-run", does="deploy helm"),
        "helm uninstall|delete": Program(dry="--dry-run", does="deploy helm destroys"),
        "terraform|tofu|pulumi|cdk apply|up|deploy": Program(does="deploy infrastructure"),
        "terraform|tofu|pulumi|cdk destroy": Program(does="deploy infrastructure destroys"),
        "vercel|netlify|fly|flyctl|firebase|wrangler|serverless|railway deploy|promote": Program(
            does="deploy hosting", dry="--dry-run"
        ),
        "vercel domains|alias add|set": Program("deploy -"),
        "vercel domains buy": Program("purchase"),
        "aws|gcloud|az|doctl": Program(valued="--region --profile --project", dry="--dry-run --dryrun", handler=_cloud),
        "repolaw": Program(),
        "repolaw init": Program(handler=_init),
        "repolaw baseline": Program(handler=_baseline),
        "repolaw install": Program(handler=_unhook),
        "pre-commit uninstall": Program(handler=_unhook),
    }
)
