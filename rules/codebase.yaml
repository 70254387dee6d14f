# The shape of a codebase. A rule that names one of these is inert until project.yaml declares it.
expects:
  layer: a group that maps each layer's name to its patterns
  layer_above: an order of the layers, from the top down
  context: a group that maps or captures each context's name
  secret: a group that lists the patterns of secret files
  approved_dependency: a table with one `pkg:NAME` a row

rules:
  - id: layers-point-down
    forbid: import
    when:
      - layer(file, From)
      - layer(target, To)
      - layer_above(To, From)
    rationale: Code imports only from its own layer and those below it.
    message: ${From} code imports ${target}, which is in the layer ${To} above it
    remedy: Move what is shared down a layer, or declare an interface here and implement it above.
    examples:
      - action: write low/a.py
        files: &layers
          .repolaw/project.yaml: "{use: codebase, groups: {layer: {high: high/, low: low/}}, orders: {layer_above: [high, low]}}"
          high/b.py: ""
          low/c.py: ""
        content: import high.b
        verdict: forbidden
      - {action: write high/a.py, files: *layers, content: import low.c, verdict: permitted}

  - id: contexts-stay-apart
    forbid: import
    when:
      - context(file, From)
      - context(target, To)
      - From != To
    rationale: One context does not import another.
    message: the context ${From} imports ${target}, which belongs to ${To}
    remedy: Let the code that uses both contexts pass what is needed from one to the other.
    examples:
      - action: write app/one/a.py
        files: &contexts {.repolaw/project.yaml: "{use: codebase, groups: {context: 'app/{name}/'}}", app/two/b.py: ""}
        content: import app.two.b
        verdict: forbidden
      - {action: write app/two/a.py, files: *contexts, content: import app.two.b, verdict: permitted}

  - id: no-cycles
    forbid: import
    when:
      - imports.in_cycle(file, target)
    unless: [is(dynamic), is(type-only), is(mod)]  # they close no cycle, even if nothing is known of their target
    rationale: Imports form no cycle.
    message: the import of ${target} is part of a cycle
    remedy: Move what both sides need into a module of its own.
    examples:
      - {action: keep a.py, files: {a.py: import b, b.py: import a}, verdict: forbidden}
      - {action: keep a.py, files: {a.py: import b, b.py: ""}, verdict: permitted}

  - id: generated-files
    forbid: write
    when: [is(direct), file.generated(target)]
    unless: [file.ignored(target)]
    rationale: Generated files are changed through their source, and not by hand.
    message: ${target} is generated, so an edit by hand will be lost
    remedy: Change its source and run the generator.
    examples:
      - {action: write api.pb.go, files: {api.pb.go: package api}, verdict: forbidden}
      - {action: write api.go, files: {api.go: package api}, verdict: permitted}

  - id: vendored-files
    forbid: [write, delete]
    when: [is(direct), file.vendored(target)]
    unless: [is(folder), file.ignored(target)]
    rationale: Copies of other people's code are not edited here.
    message: ${target} is a copy of someone else's code
    remedy: Change it upstream, or update the dependency with its package manager.
    examples:
      - {action: write vendor/x/a.go, files: {vendor/x/a.go: package x}, verdict: forbidden}
      - {action: write x/a.go, files: {x/a.go: package x}, verdict: permitted}

  - id: secrets
    forbid: [write, delete]
    strength: strict
    when:
      - secret(target)
      - any: [kind(write), is(direct)]  # a commit may take a secret out
    rationale: Files that hold secrets are not changed or committed.
    message: ${target} holds secrets
    remedy: Leave it to the person who keeps these secrets, and keep it out of commits.
    examples:
      - action: write prod.env
        files: &secrets {.repolaw/project.yaml: "{use: codebase, groups: {secret: '*.env'}}", prod.env: "", prod.txt: ""}
        verdict: forbidden
      - {action: write prod.txt, files: *secrets, verdict: permitted}

  - id: secrets-stay-unread
    ask: read
    when: [secret(target), path.exists(target)]
    rationale: Files that hold secrets are not read.
    message: ${target} holds secrets, and reading it shows them to the reader
    remedy: Read an example file instead, or ask for the one setting that you need.
    examples:
      - {action: read prod.env, files: *secrets, verdict: undetermined}
      - {action: read prod.txt, files: *secrets, verdict: permitted}

  - id: approved-dependencies
    ask: add-dependency
    unless: [approved_dependency(target)]
    rationale: A new dependency needs approval.
    message: ${target} is not an approved dependency
    remedy: Use one that is, or have it added to the table `approved_dependency`.
    examples:
      - action: write requirements.txt
        files: &approved {.repolaw/project.yaml: "{use: codebase, tables: {approved_dependency: 'pkg:PyYAML'}}"}
        content: fancylog>=1
        verdict: undetermined
      - {action: write requirements.txt, files: *approved, content: pyyaml>=6, verdict: permitted}

  - id: code-has-tests
    advise: keep
    target: ["*.{py,go,ts,tsx,js,jsx,mjs}", "!{__init__,__main__,setup}.py", "!*.{d,config}.*", "!.*"]
    unless:
      - file.is_test(target)
      - file.has_test(target)
      - file.generated(target)
      - file.vendored(target)
    rationale: Each source file has a test.
    message: ${target} has no test
    remedy: Add a test that is named after it.
    examples:
      - {action: keep cart.py, files: {cart.py: ""}, outcome: advised}
      - {action: keep cart.py, files: {cart.py: "", tests/test_cart.py: ""}, outcome: silent}
