version: 1
rules:
  - permissionType: COMMAND_LINE
    resourcePrefix: find -delete
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: find -fprint
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: find -fprint0
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: find -fprintf
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: find -fls
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: rg --pre
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: rg --hostname-bin
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: sort -o
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: sort --compress-program
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: sed -i
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: sed -I
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: tree -o
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: tree -R
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: date -s
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: date --set
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git diff --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git log --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git show --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git shortlog --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git rev-list --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git blame --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git stash --output
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git grep -O
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git grep --open-files-in-pager
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: go -exec
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: go -toolexec
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: go -vettool
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: go env -w
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: go env -u
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo --config
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: make -f
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: make --eval
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: npm --script-shell
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: npm --node-options
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: pytest --basetemp
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: python pytest --basetemp
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: python3 pytest --basetemp
    result: ASK_USER
    includeCurators: true
    description: This option deletes, overwrites or runs another program
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -d
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -D
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -m
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -M
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -C
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -f
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch -u
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch --set-upstream-to
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch --unset-upstream
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git fetch -f
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git fetch --prune-tags
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git tag -d
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote add
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote remove
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote rm
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote rename
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote prune
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote set-url
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote set-head
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote set-branches
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make clean
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make install
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make deploy
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make publish
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make push
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: make release
    result: ASK_USER
    includeCurators: true
    description: This changes or deletes branches, tags, remotes or what is deployed
  - permissionType: COMMAND_LINE
    resourcePrefix: git status
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git diff
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git log
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git show
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git blame
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git grep
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git shortlog
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git describe
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git rev-parse
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git rev-list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git merge-base
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git ls-files
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git ls-tree
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git check-ignore
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git cat-file
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git config --get
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote get-url
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git branch
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git fetch
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git tag --list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git tag -l
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git remote -v
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git stash list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git stash show
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git worktree list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager status
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager blame
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager grep
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager branch
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager diff
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager log
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: git --no-pager show
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh pr view
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh pr list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh pr diff
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh pr checks
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh pr status
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh issue view
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh issue list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh run view
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: gh run list
    result: ALLOWED
    includeCurators: true
    description: Version control that leaves your files and history alone
  - permissionType: COMMAND_LINE
    resourcePrefix: go build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go vet
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go fmt
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go list
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go doc
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go env
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go version
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go mod tidy
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go mod download
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go mod why
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: go tool cover
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: gofmt
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: golangci-lint run
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: make build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: make test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: make check
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: make lint
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: make generate
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm ci
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm ls
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm run build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm run test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm run lint
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npm run typecheck
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npx tsc
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npx eslint
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npx prettier --check
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npx jest
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: npx vitest
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: pnpm build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: pnpm test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: pnpm lint
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: yarn build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: yarn test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: yarn lint
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo build
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo check
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo test
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo clippy
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: cargo fmt
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: pytest
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: python -m pytest
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: python3 -m pytest
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: ruff check
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: mypy
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: mkdir
    result: ALLOWED
    includeCurators: true
    description: Builds, tests and linters, which run the repository's own code
  - permissionType: COMMAND_LINE
    resourcePrefix: rg
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: grep
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: find
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: ls
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: tree
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: cat
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: head
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: tail
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: wc
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: sort
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: uniq
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: cut
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: tr
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: nl
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: sed
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: diff
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: cmp
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: comm
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: jq
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: stat
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: du
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: df
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: cd
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: pwd
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: echo
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: printf
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: test
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: '['
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: "true"
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: "false"
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: date
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: which
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: command -v
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: basename
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: dirname
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: realpath
    result: ALLOWED
    includeCurators: true
    description: Searching, reading and filtering text
  - permissionType: COMMAND_LINE
    resourcePrefix: read
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: exit
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: break
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: continue
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: ':'
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -e
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -eu
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -ex
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -eo
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -euo
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -euxo
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -x
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: COMMAND_LINE
    resourcePrefix: set -o pipefail
    result: ALLOWED
    includeCurators: true
    description: Shell builtins that only steer the line
  - permissionType: NETWORK_ACCESS
    resourcePrefix: pkg.go.dev
    result: ALLOWED
    includeCurators: true
    description: Language documentation
  - permissionType: NETWORK_ACCESS
    resourcePrefix: docs.rs
    result: ALLOWED
    includeCurators: true
    description: Language documentation
  - permissionType: NETWORK_ACCESS
    resourcePrefix: doc.rust-lang.org
    result: ALLOWED
    includeCurators: true
    description: Language documentation
  - permissionType: NETWORK_ACCESS
    resourcePrefix: docs.python.org
    result: ALLOWED
    includeCurators: true
    description: Language documentation
  - permissionType: NETWORK_ACCESS
    resourcePrefix: developer.mozilla.org
    result: ALLOWED
    includeCurators: true
    description: Language documentation
callbacks: []
defaultCallback: shipped
