"""The repository in which real hosts are run, and in which their payloads are played back."""

FILES = {
    ".repolaw/project.yaml": "",
    ".repolaw/rules/rules.yaml": """
        - {id: layers, forbid: import, target: [top/], when: ['path.matches(file, "low/")']}
        - {id: secret, forbid: read, target: [prod.env]}
        - {id: tested, forbid: write, target: [RELEASE], unless: ['journal.ran("sh test.sh")']}
    """,
    "low/a.py": "x = 1\n",
    "top/a.py": "",
    "prod.env": "PASSWORD=hunter2\n",
    "test.sh": 'sleep "${2:-0}"; exit "$1"\n',
    "edit.sh": "echo 'import top.a' >> low/a.py\n",
}
