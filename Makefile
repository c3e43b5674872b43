# Flags for `make run` and `make demo`, as in: make run ARGS='--listen 127.0.0.1:9000'
ARGS ?=

# conda-forge's build when there is micromamba, since compiling the linter takes minutes.
GOLANGCI_VERSION := 2.12.2
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint

.PHONY: build run demo test lint generate check-generated

build:
	go build -o bin/gatehouse ./cmd/gatehouse

run: build
	@$(if $(GATEHOUSE_DATABASE_URL)$(findstring --database-url,$(ARGS)),,scripts/need postgres)
	@scripts/need bubblewrap || echo "Starting without bubblewrap, which only hosted agents need."
	bin/gatehouse serve $(ARGS)

demo: build
	@scripts/need postgres
	@scripts/need bubblewrap || echo "Starting without bubblewrap, which only hosted agents need."
	bin/gatehouse demo $(ARGS)

test: e2e/clients/node_modules/.package-lock.json e2e/agents/node_modules/.package-lock.json
	@scripts/need postgres bubblewrap cc curl jq
	go test -race -timeout 20m ./...

lint: $(GOLANGCI)
	$(GOLANGCI) run ./...

generate:
	go tool gqlgen generate
	go mod tidy

# Compares before with after, so that it also works with uncommitted changes.
check-generated:
	@state() { git diff HEAD; git status --porcelain --untracked-files=all; }; \
	before=$$(state) && $(MAKE) generate && if [ "$$before" != "$$(state)" ]; then \
		git status --short; echo "Generated code or go.mod was stale: run 'make generate' and commit the result."; exit 1; \
	fi

%/node_modules/.package-lock.json: %/package-lock.json
	@scripts/need node
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

$(GOLANGCI):
	{ command -v micromamba >/dev/null && \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/golangci-lint-$(GOLANGCI_VERSION)" --channel conda-forge golangci-lint=$(GOLANGCI_VERSION); } || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
