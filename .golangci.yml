version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports run one way: transport, service, models, policy.
      rules:
        services-know-no-transport:
          files: ["${config-path}/internal/**", "!${config-path}/internal/app/**", "!${config-path}/internal/cli/**", "!${config-path}/internal/server/**", "!$test"]
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/internal/server, desc: a service knows no transport }
            - { pkg: github.com/gatehouse-agents/gatehouse/internal/cli, desc: a service knows no transport }
            - { pkg: github.com/gatehouse-agents/gatehouse/resolvers, desc: a service knows no transport }
            - { pkg: github.com/gatehouse-agents/gatehouse/graph, desc: a service knows no transport }
            - { pkg: github.com/gatehouse-agents/gatehouse/internal/app, desc: app wires the services }
        wiring-knows-no-transport:
          files: ["${config-path}/internal/app/**", "!$test"]
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/internal/server, desc: cmd/gatehouse mounts the transports }
            - { pkg: github.com/gatehouse-agents/gatehouse/internal/cli, desc: cmd/gatehouse mounts the transports }
            - { pkg: github.com/gatehouse-agents/gatehouse/resolvers, desc: cmd/gatehouse mounts the transports }
            - { pkg: github.com/gatehouse-agents/gatehouse/graph, desc: cmd/gatehouse mounts the transports }
        storage-knows-no-service:
          files: ["${config-path}/internal/postgres/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/gatehouse-agents/gatehouse/auth
            - github.com/gatehouse-agents/gatehouse/models
            - github.com/gatehouse-agents/gatehouse/internal/fault
            - github.com/gatehouse-agents/gatehouse/internal/postgres
            - github.com/gatehouse-agents/gatehouse/internal/redact
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/, desc: a service calls storage }
        models-know-no-service:
          files: ["${config-path}/models/*.go", "${config-path}/auth/*.go", "${config-path}/seeds/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gatehouse-agents/gatehouse/auth
            - github.com/gatehouse-agents/gatehouse/policy
            - github.com/gatehouse-agents/gatehouse/internal/fault$
            - github.com/gatehouse-agents/gatehouse/internal/fault/input
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/, desc: models and auth stand below the services }
        tools-know-no-product:
          files:
            - "${config-path}/internal/{fault,lazy,metrics,redact,safefs,yamledit}/**"
            - "!${config-path}/internal/fault/public/**" # It counts errors, and knows those of Postgres.
            - "!$test"
          list-mode: lax
          allow:
            - github.com/gatehouse-agents/gatehouse/internal/fault$
            - github.com/gatehouse-agents/gatehouse/internal/lazy
            - github.com/gatehouse-agents/gatehouse/internal/safefs
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/, desc: a small tool knows nothing of the product }
        policy-is-pure:
          files: ["${config-path}/policy/**", "!$test"]
          list-mode: lax
          allow: [github.com/gatehouse-agents/gatehouse/policy, github.com/gatehouse-agents/gatehouse/internal/lazy, net/netip, net/url]
          deny:
            - { pkg: github.com/gatehouse-agents/gatehouse/, desc: policy stands alone }
            - { pkg: gorm.io, desc: policy does no I/O }
            - { pkg: github.com/jackc, desc: policy does no I/O }
            - { pkg: database, desc: policy does no I/O }
            - { pkg: net, desc: policy does no I/O }
            - { pkg: os, desc: policy does no I/O }
            - { pkg: syscall, desc: policy does no I/O }
            - { pkg: log, desc: policy does no I/O }
        resolvers-have-no-sql:
          files: ["${config-path}/resolvers/*.go", "!$test"]
          deny:
            - { pkg: gorm.io, desc: call a service }
            - { pkg: github.com/jackc/pgx, desc: call a service }
    gosec:
      excludes:
        - G104 # errcheck does this.
        - G115 # It flags every integer conversion, bounded or not.
        # Starting configured programs and opening configured paths is the product's job.
        - G204
        - G304
        - G702
        - G703
      config:
        G302: "0700" # It cannot tell a folder from a file.
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # Tests hold sample secrets, seeded random numbers and loose file modes on purpose.
      - path: _test\.go
        linters: [gosec]

formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
