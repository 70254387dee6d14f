- id: every-module-has-a-layer
  forbid: keep
  target: ["src/repolaw/*/**/*.py"]
  unless: ["layer(target, _)"]
  message: ${target} is in a package that has no place in the order
  remedy: Add the package to `layer` and `layer_above` in .repolaw/project.yaml.
  examples:
    - {action: write src/repolaw/new/a.py, content: "", verdict: forbidden}
    - {action: write src/repolaw/api/a.py, content: "", verdict: permitted}

- id: only-the-cli-has-typer-and-rich
  forbid: import
  target: ["pkg:typer", "pkg:rich"]
  when: ["layer(file, Layer)", Layer != cli]
  message: ${file} imports ${target}, which the agent hook cannot afford
  examples:
    - {action: write src/repolaw/hosts/a.py, content: import rich, verdict: forbidden}
    - {action: write src/repolaw/cli/a.py, content: import rich, verdict: permitted}

- id: only-solve-has-clingo
  forbid: import
  target: ["pkg:clingo"]
  when: ["layer(file, Layer)", Layer != solve]
  message: ${file} imports clingo, which belongs to `solve`
  examples:
    - {action: write src/repolaw/api/a.py, content: import clingo, verdict: forbidden}

- id: only-the-ways-in-read-the-process
  forbid: keep
  target: ["src/repolaw/**/*.py", "!src/repolaw/{cli,lsp,server,hosts,api,system}/"]
  when: ['text.matches(target, "os\.(environ|getenv|getcwd)\b|sys\.(stdin|argv)\b|Environment\.of_this_process")']
  message: ${target} reads the process's own folder, variables or input
  remedy: Take an `Environment` from the caller.
  examples:
    - {action: write src/repolaw/facts/a.py, content: os.getcwd(), verdict: forbidden}
    - {action: write src/repolaw/cli/a.py, content: os.getcwd(), verdict: permitted}

- id: only-system-has-posix-modules
  forbid: import
  target: ["pkg:fcntl", "pkg:pwd", "pkg:resource"]
  when: ["layer(file, Layer)", Layer != system]
  message: ${file} imports ${target}, which depends on the operating system
  examples:
    - {action: write src/repolaw/store/a.py, content: import fcntl, verdict: forbidden}

- id: only-ci-uses-the-network
  forbid: import
  target: ["pkg:urllib.request", "pkg:http"]
  when: ["layer(file, Layer)", Layer != ci]
  message: ${file} imports ${target}, and judging uses no network
  examples:
    - {action: write src/repolaw/facts/a.py, content: import urllib.request, verdict: forbidden}
    - {action: write src/repolaw/ci/a.py, content: import urllib.request, verdict: permitted}
