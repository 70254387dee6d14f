"""What only the caller or the team can know. `--fact` supplies the first three."""

from repolaw.facts.scene import Scene


def request_unclear(scene: Scene) -> bool:
    return False


request_foreign = price = request_unclear


def stakes(scene: Scene) -> str:
    return str(scene.policy.settings["stakes"])
