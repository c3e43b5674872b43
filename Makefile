# Flags for `make run`, `make demo` and `make bench`, as in: make run ARGS='--listen 127.0.0.1:9000'
ARGS ?=

# conda-forge's build when there is micromamba, since compiling the linter takes minutes.
GOLANGCI_VERSION := 2.12.2
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint

# The last file that the console's build writes. Folders are sources too, so that a deleted file counts.
CONSOLE := web/dist/console/embed/gatehouse-sidebar.js
CONSOLE_SOURCES := $(shell find web/src web/public schema -path web/src/gql -prune -o -print) \
	$(wildcard web/*.html web/vite*.ts web/codegen.ts web/*.json)
DEMO_AGENTS := .tools/demo/node_modules
NOTES_APP := examples/host-app
NODE_FITS := node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b < 2019 ? 1 : 0)' 2>/dev/null && command -v npm >/dev/null

.PHONY: build install console hermes run demo test test-go test-console lint generate check-generated bench dist baseline fixture

# Without cgo, as a release is built: the hook then starts sooner.
build:
	@if $(NODE_FITS); then $(MAKE) --no-print-directory console; else \
		echo "Building the API alone: the console and the playground need Node.js 20.19 or later, with npm."; fi
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

install: build
	CGO_ENABLED=0 go install ./cmd/...

console: $(CONSOLE)
	@:

$(CONSOLE): $(CONSOLE_SOURCES) web/node_modules/.package-lock.json
	cd web && npm run --silent build

run: build
	@$(if $(GATEHOUSE_DATABASE_URL)$(findstring --database-url,$(ARGS)),,scripts/need postgres)
	@scripts/need bubblewrap || echo "Starting without bubblewrap, which only hosted agents need."
	bin/gatehouse serve $(ARGS)

demo: build
	@scripts/need postgres
	@scripts/need bubblewrap || echo "Starting without bubblewrap, which only hosted agents need."
	@{ command -v npm >/dev/null && $(MAKE) -s $(DEMO_AGENTS)/.package-lock.json; } || echo "Starting without the demo's Reasonix, which needs npm. Chat works without it."
	@{ $(NODE_FITS) && $(MAKE) -s $(NOTES_APP)/dist/server.js; } || { rm -rf $(NOTES_APP)/dist; \
		echo "Starting without the notes app, which needs Node.js 20.19 or later and its packages from npm."; }
	PATH="$(CURDIR)/$(DEMO_AGENTS)/.bin:$$PATH" bin/gatehouse demo $$(test -d $(NOTES_APP)/dist && echo --notes-app $(NOTES_APP)) $(ARGS)

$(NOTES_APP)/dist/server.js: $(shell find $(NOTES_APP)/src) $(NOTES_APP)/tsconfig.json $(NOTES_APP)/node_modules/.package-lock.json
	cd $(NOTES_APP) && npm run --silent build

test: test-go test-console

# -count=1, since the test cache cannot see the source of the server that e2e builds.
test-go: e2e/clients/node_modules/.package-lock.json e2e/agents/node_modules/.package-lock.json hermes
	@scripts/need postgres pgbouncer bubblewrap cc curl jq
	go test -race -count=1 -timeout 30m ./...

test-console: console $(NOTES_APP)/dist/server.js e2e/agents/node_modules/.package-lock.json .tools/keycloak/installed
	@scripts/need postgres bubblewrap chromium
	$(MAKE) --no-print-directory build
	cd web && npm test

lint: $(GOLANGCI) web/node_modules/.package-lock.json $(NOTES_APP)/node_modules/.package-lock.json
	$(GOLANGCI) run ./...
	cd bench && ../$(GOLANGCI) run ./...
	cd web && npm run --silent lint

generate:
	go tool gqlgen generate
	go test ./policy/internal/program -count=1 -run TestThePackedTableIsCurrent -refresh
	go mod tidy

# About 25 minutes, on a machine that does nothing else. For a part: make bench ARGS='-only opa'
bench: build
	@scripts/need postgres curl
	cd bench && go build -o ../.tools/opa github.com/open-policy-agent/opa && go run . $(ARGS)

# A release: make baseline fixture dist VERSION=v1.2.3
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

dist: console
	scripts/dist $(VERSION) $(PLATFORMS)

# It refuses when the schema has a breaking change, or a released migration was edited.
baseline: e2e/clients/node_modules/.package-lock.json
	go test ./e2e/baseline -count=1 -refresh

fixture:
	@$(if $(filter command line,$(origin VERSION)),,echo "Name the release: make fixture VERSION=v1.2.3"; exit 1)
	@scripts/need postgres
	go test ./e2e -count=1 -run '^TestMakeThisReleasesFixture$$' -fixture testdata/releases/$(VERSION)

# Compares before with after, so that it also works with uncommitted changes.
check-generated:
	@state() { git diff HEAD; git status --porcelain --untracked-files=all; }; \
	before=$$(state) && $(MAKE) generate && if [ "$$before" != "$$(state)" ]; then \
		git status --short; echo "Generated code or go.mod was stale: run 'make generate' and commit the result."; exit 1; \
	fi

%/node_modules/.package-lock.json: %/package-lock.json
	@scripts/need node
	@$(NODE_FITS) || { echo "This needs Node.js 20.19 or later: see https://nodejs.org/en/download."; exit 1; }
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

# Reasonix alone, since the agents that only the tests run take over a gigabyte.
$(DEMO_AGENTS)/.package-lock.json: e2e/agents/package-lock.json
	mkdir -p $(@D) && cp e2e/agents/package*.json $(dir $(@D))
	cd $(dir $(@D)) && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

hermes: .tools/hermes/installed

.tools/hermes/installed: e2e/agents/requirements.txt
	@scripts/need python
	scripts/python -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --no-deps --requirement $<
	touch $@

.tools/keycloak/installed: e2e/keycloak/pom.xml
	@scripts/need maven
	rm -rf $(@D)
	mvn --batch-mode --quiet --strict-checksums -Dmaven.repo.local="$(CURDIR)/$(@D)/maven" --file $< clean:clean
	tar -xzf $(@D)/maven/org/keycloak/keycloak-quarkus-dist/*/*.tar.gz --strip-components 1 -C $(@D)
	rm -rf $(@D)/maven
	JAVA_OPTS_APPEND=-XX:TieredStopAtLevel=1 $(@D)/bin/kc.sh build --db dev-mem
	touch $@

$(GOLANGCI):
	{ command -v micromamba >/dev/null && \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.tools/golangci-lint-$(GOLANGCI_VERSION)" --channel conda-forge golangci-lint=$(GOLANGCI_VERSION); } || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
