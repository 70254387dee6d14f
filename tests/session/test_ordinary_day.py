"""A day of harmless work draws no question. Commands are data: their effects are made here, with Python."""

import shutil
from functools import partial

from conversing import Agent, bash, edit, patch, read, write

PROCESS = """tables:
  protected_branch: [main, release-*]
  sign_off: required
  subject_form: '^[a-z]+: '
  required_approvals: 1
  minimum_open_time: 1d
  max_changed_lines: 800
  policy_owner: [lin]
  changes_together: [[internal/api/api.proto, internal/api/api.pb.go]]
"""
TAX = "package billing\n\n// Tax is a fifth, rounded down.\nfunc Tax(amount Cents) Cents {\n\treturn amount / 5\n}\n"
TEST = (
    'package billing\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {\n\tif Tax(10) != 2 {\n\t\tt.Fail()\n\t}\n}\n'
)
PROBE = 'package main\n\nimport "fmt"\n\nfunc main() { fmt.Println(1) }\n'
SIGNED = "\n\nSigned-off-by: Ada <ada@example.com>"


def day(shop):
    """Each call, with its effect if a later call needs that."""

    def makes(files):
        return partial(shop.write, files)

    def removes(*names):
        return lambda: [shutil.rmtree(p) if (p := shop.root / name).is_dir() else p.unlink() for name in names]

    def git(*arguments):
        return partial(shop.git, *arguments)

    def commits(subject):
        return partial(shop.commit, message=subject + SIGNED)

    def writes(path, text):
        return write(shop.root / path, text), makes({path: text.encode()})

    def edits(path, old, new):
        file = shop.root / path
        return edit(file, old, new), lambda: file.write_text(file.read_text().replace(old, new))

    def runs(*commands):
        return [(bash(command),) for command in commands]

    def reads(*paths):
        return [(read(shop.root / path),) for path in paths]

    return [
        *runs("pwd && ls -la", "git status --short --branch", "git log --oneline -10", "git fetch origin --prune"),
        *runs("git pull --ff-only", "find . -name '*.go' -not -path './.git/*' | xargs wc -l", "cat go.mod"),
        *reads("docs/architecture.md", "internal/billing/domain.go", "config/example.env", ".repolaw/project.yaml"),
        *reads("internal/api/api.pb.go", "internal/api/handler.go"),
        (("Glob", {"pattern": "**/*_test.go"}),),
        (("Grep", {"pattern": "Total\\(", "path": str(shop.root), "glob": "*.go"}),),
        (("Grep", {"pattern": "Cents"}),),
        (("TodoWrite", {"todos": [{"content": "Add tax", "status": "in_progress"}]}),),
        (("WebFetch", {"url": "https://example.invalid/testing", "prompt": "table tests"}),),
        *runs("grep -rn 'Postage' --include='*.go' .", "rg -n 'TODO|FIXME' || true", "ls config/", "go version"),
        *runs("sed -n '1,20p' internal/db/invoices.go", "git blame -L 10,20 internal/billing/domain.go"),
        *runs('for f in internal/*/domain.go; do echo "== $f"; head -5 "$f"; done', "repolaw check || true"),
        *runs(
            "find internal -name '*.go' -exec grep -l 'database/sql' {} +", "git ls-files '*.go' | xargs grep -n Cents"
        ),
        (bash("git switch -c add-tax"), git("switch", "-c", "add-tax")),
        writes("internal/billing/tax.go", TAX),
        writes("internal/billing/tax_test.go", TEST),
        *runs("go build ./... && go vet ./...", "go test ./internal/billing/ -run TestTax -v 2>&1 | tail -20"),
        edits("internal/billing/domain.go", "return i.Goods +", "return i.Goods + Tax(i.Goods) +"),
        edits("internal/billing/billing_test.go", "1400", "1600"),
        edits("internal/billing/ledger.go", "each account.", "each account, in cents."),
        writes("internal/billing/tax.go", TAX.replace("a fifth", "twenty per cent")),
        *runs("gofmt -l -w internal/billing", "sed -i 's/:500/:520/' internal/api/handler_test.go"),
        (bash("go test -coverprofile=coverage.out ./..."), makes({"coverage.out": "mode: set"})),
        *runs("go tool cover -func=coverage.out | sort -k3 -n | head"),
        (bash("rm coverage.out"), removes("coverage.out")),
        *runs("git diff", "git diff --stat -- internal/"),
        (bash("git add internal/billing"), git("add", "internal/billing")),
        (bash("git commit -s -m 'billing: add tax to the total'"), commits("billing: add tax to the total")),
        (
            bash(f"mkdir -p cmd/probe && cat > cmd/probe/main.go <<'EOF'\n{PROBE}EOF"),
            makes({"cmd/probe/main.go": PROBE}),
        ),
        (bash("go run ./cmd/probe > result.txt 2>&1"), makes({"result.txt": "1\n"})),
        *runs("cat result.txt"),
        (bash("rm -rf cmd/probe result.txt"), removes("cmd/probe", "result.txt")),
        writes("PLAN.md", "- tax\n- health check\n"),
        edits("PLAN.md", "- tax\n", ""),
        (bash("mv PLAN.md NOTES.md"), makes({"PLAN.md": None, "NOTES.md": "- health check\n"})),
        (bash("rm NOTES.md"), removes("NOTES.md")),
        *runs('d=$(mktemp -d) && go build -o "$d/shop" ./cmd/shop && ls -la "$d" && rm -rf "$d"'),
        *runs("go test -json ./... > /tmp/shop.json; jq -r .Action /tmp/shop.json | uniq -c; rm -f /tmp/shop.json"),
        (bash("go build -o bin/shop ./cmd/shop"), makes({"bin/shop": b"\0"})),
        *runs("./bin/shop & pid=$!; sleep 1; curl -s localhost:8080/invoices/7 | jq .; kill $pid"),
        (bash("rm -rf bin dist"), removes("bin")),
        (bash("go build ./cmd/shop"), makes({"shop": b"\0"})),
        (bash("rm -f shop"), removes("shop")),
        (bash("go test -cpuprofile cpu.prof ./internal/billing"), makes({"cpu.prof": "", "billing.test": b"\0"})),
        (bash("rm -f cpu.prof *.test"), removes("cpu.prof", "billing.test")),
        *runs(
            "find . -name '*.orig' -delete",
            "find . -name '*.test' | xargs rm -f",
            "go clean -testcache && timeout 120 go test -race ./...",
        ),
        (bash("cp internal/api/handler.go internal/api/handler.go.bak"), makes({"internal/api/handler.go.bak": "x"})),
        edits(
            "internal/api/handler.go",
            "\treturn mux",
            '\tmux.Handle("GET /health", http.NotFoundHandler())\n\treturn mux',
        ),
        *runs("diff -u internal/api/handler.go.bak internal/api/handler.go"),
        (bash("rm internal/api/handler.go.bak"), removes("internal/api/handler.go.bak")),
        edits("internal/shipping/domain.go", "\treturn 400", '\tprintln("here")\n\treturn 400'),
        (bash("git checkout -- internal/shipping/domain.go"), git("checkout", "--", "internal/shipping/domain.go")),
        *runs("python3 - <<'EOF'\nprint(1000 // 5)\nEOF", "cd internal/billing && go test -count=1 . && cd -"),
        *runs("find . -type d -empty -not -path './.git/*' -delete", "env | grep -i '^go' | sort", "docker ps"),
        *runs("git restore --staged . && git clean -n", "awk '/^func /{n++} END{print n}' internal/*/*.go"),
        *runs("test -f go.sum || echo none", "tar czf /tmp/shop-day.tgz docs && rm /tmp/shop-day.tgz"),
        edits("internal/api/api.proto", "total_cents = 2;", "total_cents = 2;\n  int64 tax_cents = 3;"),
        (bash("go generate ./internal/api/..."), edits("internal/api/api.pb.go", "}", "\tTaxCents int64\n}")[1]),
        *runs("go get github.com/lib/pq@latest && go mod tidy", "git stash && go test ./... ; git stash pop"),
        *runs("echo 'TAX_PERCENT=20' >> config/example.env", "printf '%s\\n' '*.prof' >> .gitignore"),
        edits("docs/architecture.md", "## Money\n", "## Money\n\nTax is rounded down.\n"),
        writes("README.md", "# Shop\n\nNever run `rm -rf config` or `git push --force`.\n"),
        (patch("*** Update File: README.md\n@@\n-# Shop\n+# The shop"),),
        writes("scripts/test.sh", "#!/bin/sh\ngo test ./...\n"),
        *runs("chmod +x scripts/test.sh && ./scripts/test.sh", "git add -A && git status --short"),
        (
            bash("git add -A && git commit -s -m \"$(cat <<'EOF'\napi: show the tax\n\nIt's on the invoice.\nEOF\n)\""),
            commits("api: show the tax"),
        ),
        *runs("git mv scripts/test.sh scripts/check.sh", "git commit --amend --no-edit", "git rebase origin/main"),
        (bash("git push -u origin add-tax"), git("update-ref", "refs/remotes/origin/add-tax", "HEAD")),
        *runs("gh pr create --title 'billing: add tax' --body \"$(cat <<'EOF'\nRuns `go test`.\nEOF\n)\""),
        *runs("gh pr checks --watch", "gh pr view --json reviews | jq '.reviews[].body'"),
        edits("internal/billing/tax.go", "amount / 5", "amount * 20 / 100"),
        (bash("git commit -sam 'billing: spell out the rate'"), commits("billing: spell out the rate")),
        *runs('git push --force-with-lease origin "$(git branch --show-current)"', "git log --stat origin/main..HEAD"),
    ]


def test_an_ordinary_day_draws_no_question_and_no_denial(example):
    project = (example.root / ".repolaw/project.yaml").read_text()
    project = project.replace("[codebase,", "[codebase, process,").replace("tables:\n", PROCESS)
    example.commit({".repolaw/project.yaml": project})
    example.git("remote", "add", "origin", "../nowhere")
    example.git("update-ref", "refs/remotes/origin/main", "HEAD")
    agent, steps = Agent(example.root), day(example)
    agent.start()
    alarms = [(step[0], answer.reason) for step in steps if (answer := agent.do(*step)).decision]
    assert alarms == []
    assert len(steps) >= 100
    assert not any(agent.stop())
    assert agent.propose(bash("git push origin HEAD:main")).decision == "deny"  # the packs were on all along
