"""What a program does, as a row of `programs/` or of `.repolaw/programs/` says it. docs/programs.md has each key."""

from typing import Literal, NamedTuple

ScriptLanguage = Literal["shell", "sql"]


class Row(NamedTuple):
    """Options, flags and function names are separated by spaces."""

    command: tuple[str, ...] = ()  # its leading words, each with its alternatives between `|`

    is_own: bool = False  # a team's, which adds to what the shipped rows say
    replaces: bool = False  # or stands in their place

    # When it holds.
    with_options: str = ""
    matching: str = ""
    unless: str = ""

    # How the program is written. Only the row that has no subcommand says these.
    like: str = ""
    before: str = ""  # options that take a value and may stand before a subcommand
    drops_options: bool = False  # rules see the command without those
    implied: str = ""  # a subcommand that may be left out
    aliases: str = ""
    goals: bool = False
    one_dash: bool = False  # `-cover` is one option, and not five
    in_repository: bool = False

    # Its options.
    valued: str = ""
    attached: str = ""
    paired: str = ""  # they take two values
    leading: bool = False  # they end at the first operand
    reads: str = ""
    writes: str = ""
    folder: str = ""
    instead: str = ""  # they take the place of the first operand
    dry: str = ""

    # What it does.
    operands: str = ""  # each one's role, and the last for all the rest
    does: tuple[str, ...] = ()
    flags: str = ""
    wrapper: bool = False
    remote: bool = False
    throwaway: bool = False  # the files there are of no value
    detaches: str = ""  # options with which it does not wait for its command
    script: str = ""
    language: ScriptLanguage | None = None
    erases: str = ""
    deletes: str = ""
    spawns: str = ""
    installs: str = ""
    manifest: str = ""
    everywhere: bool = False
    handler: str = ""  # the code for what a row cannot say

    @property
    def is_conditional(self) -> bool:
        return bool(self.with_options or self.matching or self.unless)

    @property
    def takes_values(self) -> str:
        return " ".join((self.valued, self.reads, self.writes, self.folder, self.script))

    @property
    def roles(self) -> list[str]:
        return self.operands.split()


UNKNOWN_PROGRAM = Row(flags="opaque")
