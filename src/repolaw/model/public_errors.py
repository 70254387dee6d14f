"""The errors that `import repolaw` offers. Every hook call loads this, so it imports nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from repolaw.model.errors import Problem


class RepolawError(Exception):
    """The call or the policy is wrong, or something that repolaw needs is missing."""

    def __init__(self, message: str, help: str = "") -> None:
        text = message
        if help:
            text += f"\n  help: {help}"
        super().__init__(text)
        self.message = message
        self.help = help


class PolicyError(RepolawError):
    """Everything that is wrong with a policy, at once."""

    def __init__(self, problems: "Iterable[Problem]") -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n\n".join(map(str, self.problems)))
