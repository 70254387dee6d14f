"""The limits of `docs/limits.md`. Past one, the answer is a refusal or an undecided fact, never a pass."""

FILE_BYTES = 16_000_000
SYNTAX_TREE_BYTES = 2_000_000
MATCHES_PER_FILE = 2_000
NESTING = 60
YAML_NODES = 1_000_000
ALTERNATIVES = 1_000
CONDITIONS_PER_RULE = 1_000
NUMBER = 1_000_000_000  # clingo's integers have 32 bits; two of these can still be added
COMMAND_CHARACTERS = 1_000_000
COMMANDS_PER_LINE = 2_000
FILES_PER_FOLDER = 20_000
REGEX_SECONDS = 2.0
LIVE_SECONDS = 3.0
GIT_SECONDS = 120.0
API_SECONDS = 30.0
API_PAGES = 100
TEAMS_FETCHED = 30
HOOK_SECONDS = 20.0
SERVER_SILENCE_SECONDS = 2.0
SERVER_IDLE_SECONDS = 1_800.0
RUN_SECONDS = 900.0
MEMORY_BYTES = 4_000_000_000
FILES_READ_WHOLE = 500  # in a larger check, a file's imports are read only if a rule needs them
