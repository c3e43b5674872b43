# Presets, by name. Order counts: a rule that asks must come before the allow that it narrows.
coding:
  - description: This option deletes, overwrites or runs another program
    result: ASK_USER
    commands:
      - find -delete
      - find -fprint
      - find -fprint0
      - find -fprintf
      - find -fls
      - rg --pre
      - rg --hostname-bin
      - sort -o
      - sort --compress-program
      - sed -i
      - sed -I
      - tree -o
      - tree -R
      - date -s
      - date --set
      - git diff --output
      - git log --output
      - git show --output
      - git shortlog --output
      - git rev-list --output
      - git blame --output
      - git stash --output
      - git grep -O
      - git grep --open-files-in-pager
      - go -exec
      - go -toolexec
      - go -vettool
      - go env -w
      - go env -u
      - cargo --config
      - make -f
      - make --eval
      - npm --script-shell
      - npm --node-options
      - pytest --basetemp
      - python pytest --basetemp
      - python3 pytest --basetemp
  - description: This changes or deletes branches, tags, remotes or what is deployed
    result: ASK_USER
    commands:
      - git branch -d
      - git branch -D
      - git branch -m
      - git branch -M
      - git branch -C
      - git branch -f
      - git branch -u
      - git branch --set-upstream-to
      - git branch --unset-upstream
      - git fetch -f
      - git fetch --prune-tags
      - git tag -d
      - git remote add
      - git remote remove
      - git remote rm
      - git remote rename
      - git remote prune
      - git remote set-url
      - git remote set-head
      - git remote set-branches
      - make clean
      - make install
      - make deploy
      - make publish
      - make push
      - make release
  - description: Version control that leaves your files and history alone
    result: ALLOWED
    commands:
      - git status
      - git diff
      - git log
      - git show
      - git blame
      - git grep
      - git shortlog
      - git describe
      - git rev-parse
      - git rev-list
      - git merge-base
      - git ls-files
      - git ls-tree
      - git check-ignore
      - git cat-file
      - git config --get
      - git remote get-url
      - git branch
      - git fetch
      - git tag --list
      - git tag -l
      - git remote -v
      - git stash list
      - git stash show
      - git worktree list
      - git --no-pager status
      - git --no-pager blame
      - git --no-pager grep
      - git --no-pager branch
      - git --no-pager diff
      - git --no-pager log
      - git --no-pager show
      - gh pr view
      - gh pr list
      - gh pr diff
      - gh pr checks
      - gh pr status
      - gh issue view
      - gh issue list
      - gh run view
      - gh run list
  - description: Builds, tests and linters, which run the repository's own code
    result: ALLOWED
    commands:
      - go build
      - go test
      - go vet
      - go fmt
      - go list
      - go doc
      - go env
      - go version
      - go mod tidy
      - go mod download
      - go mod why
      - go tool cover
      - gofmt
      - golangci-lint run
      - make build
      - make test
      - make check
      - make lint
      - make generate
      - npm ci
      - npm ls
      - npm test
      - npm run build
      - npm run test
      - npm run lint
      - npm run typecheck
      - npx tsc
      - npx eslint
      - npx prettier --check
      - npx jest
      - npx vitest
      - pnpm build
      - pnpm test
      - pnpm lint
      - yarn build
      - yarn test
      - yarn lint
      - cargo build
      - cargo check
      - cargo test
      - cargo clippy
      - cargo fmt
      - pytest
      - python -m pytest
      - python3 -m pytest
      - ruff check
      - mypy
      - mkdir
  - description: Searching, reading and filtering text
    result: ALLOWED
    commands: [
      rg, grep, find, ls, tree, cat, head, tail, wc, sort, uniq, cut, tr, nl, sed, diff, cmp, comm, jq, stat, du, df,
      cd, pwd, echo, printf, test, "[", "true", "false", date, which, command -v, basename, dirname, realpath,
    ]
  - description: Shell builtins that only steer the line
    result: ALLOWED
    commands: [read, exit, break, continue, ":", set -e, set -eu, set -ex, set -eo, set -euo, set -euxo, set -x, set -o pipefail]
  - description: Language documentation
    result: ALLOWED
    hosts: [pkg.go.dev, docs.rs, doc.rust-lang.org, docs.python.org, developer.mozilla.org]
