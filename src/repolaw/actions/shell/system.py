"""The programs that act on processes, the machine, the cloud and repolaw itself."""

import os
import re

from repolaw.actions.shell.calls import HOLE, OWN_JOB, Call, Options, Program, table
from repolaw.model.errors import NoPolicyError
from repolaw.repo.snapshots import find_root

_PROBES_OR_LISTS = ("-0", "0", "-l", "-L")
_PURCHASE_VERB = r"run-instances|purchase-|register-domain"
_DESTROY_VERB = r"delete|terminate|destroy|rb$|rm$"
_DEPLOY_VERB = r"deploy|create|update|put-|change-"


def _kill(call: Call, options: Options) -> None:
    words = call.arguments
    if not words or words[0] in _PROBES_OR_LISTS:
        return
    signal = _signal(words)
    if any(word in _PROBES_OR_LISTS for word in signal):
        return
    for word in words[len(signal) :]:
        is_own_job = word.startswith("%") or word == OWN_JOB
        if word != "--" and not is_own_job:
            call.do("kill", word)


def _signal(words: list[str]) -> list[str]:
    """The leading words that name the signal, as in `-s TERM` or `-9`."""
    first, *others = words
    if first in ("-s", "-n"):
        return words[:2]
    if first.startswith("-") and others:
        return [first]
    return []


def _service(call: Call, options: Options) -> None:
    if len(options.operands) < 2:
        return
    name, verb, *_ = options.operands
    if verb in ("stop", "restart"):
        call.do("service", name, "stops")
    elif verb not in ("", "status"):
        call.do("service", name)


def _at_root(call: Call, name: str) -> str:
    """repolaw works on the root, wherever below it it is run."""
    if not call.folder:
        return name
    try:
        return os.path.join(find_root(call.folder), name)
    except NoPolicyError:
        return name


def _init(call: Call, options: Options) -> None:
    call.touch("write", ".repolaw/project.yaml")


def _baseline(call: Call, options: Options) -> None:
    path = _at_root(call, ".repolaw/baseline.yaml")
    if options.has("--add") or not call.disk.exists(call.path(path)):
        call.touch("write", path)


def _unhook(call: Call, options: Options) -> None:
    """The pre-commit hook stands for all the hooks that are removed."""
    if options.has("--remove") or call.arguments[0] == "uninstall":
        call.touch("delete", _at_root(call, ".git/hooks/pre-commit"))


def _cloud(call: Call, options: Options) -> None:
    """aws, gcloud and az name their verbs alike."""
    words = options.operands[:4]
    name = " ".join([call.program, *words]).replace(HOLE, "?")
    registers_name = len(words) > 1 and words[-2] == "register"
    if _has_verb(words, _PURCHASE_VERB) or registers_name:
        call.do("purchase", name)
    elif _has_verb(words, _DESTROY_VERB):
        call.do("deploy", name, "destroys")
    elif _has_verb(words, _DEPLOY_VERB):
        call.do("deploy", name)
    elif _uploads_to_s3(words):
        call.do("send", call.program, "uploads")
    else:
        call.do("send", call.program)
    call.flags.add("opaque")


def _has_verb(words: list[str], verb: str) -> bool:
    return any(re.match(verb, word) for word in words)


def _uploads_to_s3(words: list[str]) -> bool:
    if len(words) != 4:
        return False
    service, _verb, _source, goal = words
    return service == "s3" and goal.startswith("s3://")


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
