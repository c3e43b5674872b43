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
      rules:
        policy-is-pure:
          files: ["**/policy/*.go", "!$test"]
          deny:
            - { pkg: gorm.io, desc: policy does no I/O }
            - { pkg: database/sql, desc: policy does no I/O }
            - { pkg: net/http, desc: policy does no I/O }
        resolvers-have-no-sql:
          files: ["**/resolvers/*.go", "!$test"]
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
