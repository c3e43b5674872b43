define:
  - &steering NODE_* !NODE_ENV !NODE_NO_WARNINGS
  # Node loads a module from such an address as it does from a file.
  - &noAddress { word: '(.*=|-\w)?(?i:data|file|https?):.*', also: unknown }
  # These tools expand braces themselves, which could hide a way out of the folder.
  - &noClimbing { operand: '.*[{(].*\.\..*|[{(]([^})]*[,|])?[/~].*', also: unknown }
  - &reporters default|verbose|basic|dot|dots|spec|tap|tap-flat|json|junit|lcov|list|line|html|min|nyan|progress|summary|tree|github|github-actions|blob

node nodejs:
  preset: coding
  steeredBy: *steering
  flags:
    switch: >-
      -v -h --v8-options -c --check --test --test-only --test-force-exit --test-update-snapshots --experimental-test-coverage --watch --no-warnings
      --experimental-test-module-mocks --experimental-strip-types --experimental-transform-types --experimental-vm-modules --enable-source-maps
      --trace-warnings --trace-deprecation --trace-uncaught --no-deprecation --expose-gc --max-old-space-size? --stack-trace-limit?
    text: >-
      --test-name-pattern --test-skip-pattern --test-concurrency --test-timeout --test-shard --test-reporter --test-isolation --test-coverage-include
      --test-coverage-exclude --test-coverage-lines --test-coverage-branches --test-coverage-functions --unhandled-rejections -C --conditions
      -e --eval -p --print
    code: -r --require --import --loader
    read: --env-file --env-file-if-exists
    write: --test-reporter-destination
    task: --run
  ordered: true
  operands: script passed...
  when:
    - { atMost: 0, noFlag: -v -h --v8-options --test --run -c --check, also: unknown }
    - { flag: -e --eval -p --print, operands: passed..., also: unknown }
    - { flag: -c --check, operands: read... }
    - { flag: --test, operands: code..., does: code . }
    - { flag: --test, operand: '-.*', also: unknown }
    - { flag: --run, operands: passed..., does: code . }
    - { flag: --test-reporter, notValue: *reporters, also: unknown }
    - { flag: -r --require --import --loader, value: '.*:.*', also: unknown }
    - *noClimbing
  examples:
    node -v: nothing
    node --check a.js: read a.js
    node --import tsx --test test/a.ts: code .; code tsx; code test/a.ts
    node --run lint: code .
    node scripts/seed.js --all: code scripts/seed.js; task scripts/seed.js
    node --test --import data:text/javascript,x: undescribed
    node -e x: undescribed
    node: undescribed

tsc vue-tsc:
  preset: coding
  style: words
  steeredBy: *steering
  flags:
    switch: >-
      -b -build -noEmit -w -watch -v -h -all -init -pretty -strict -skipLibCheck -incremental -composite -d -declaration -declarationMap -sourceMap
      -emitDeclarationOnly -esModuleInterop -allowJs -checkJs -isolatedModules -resolveJsonModule -noImplicitAny -strictNullChecks -noUnusedLocals
      -noUnusedParameters -noEmitOnError -noErrorTruncation -showConfig -listFiles -listFilesOnly -listEmittedFiles -explainFiles -traceResolution
      -diagnostics -extendedDiagnostics -verbose -dry -f -force -clean -allowSyntheticDefaultImports -experimentalDecorators true false
    text: -t -target -m -module -moduleResolution -lib -jsx -types -locale
    code: -p -project
    write: -outFile -tsBuildInfoFile
    rewrite: -outDir -declarationDir -generateTrace
  operands: code...
  does: code .
  when: [{ word: '@.*', also: unknown }]
  examples:
    tsc --noEmit --pretty false -p web: code .; code web
    tsc --outDir ~/bin: code .; rewrite ~/bin

eslint oxlint stylelint:
  preset: coding
  steeredBy: *steering
  flags:
    switch: >-
      --fix --fix-dry-run --quiet --cache --no-cache --color --no-color --no-eslintrc --no-config-lookup --no-ignore --no-inline-config --debug
      --no-warn-ignored --no-error-on-unmatched-pattern --report-unused-disable-directives --exit-on-fatal-error --stats --stdin --env-info -v -h
      --deny-warnings --type-aware --rules --allow-empty-input --report-needless-disables
    text: --ext --max-warnings --rule --fix-type --ignore-pattern --cache-strategy --env --global --concurrency -f --format --formatter -A -D -W
    name: --stdin-filename --print-config
    code: -c --config --tsconfig
    read: --ignore-path
    write: -o --output-file --cache-location
  operands: code...
  does: code .
  when:
    - { flag: --fix, operands: format...=. }
    - { flag: --fix, atLeast: 1, operand: '[/~].*|.*\.\..*', also: unknown }
    - { flag: -f --format --formatter, notValue: '[a-z-]+', also: unknown }
    - *noAddress
    - *noClimbing
  examples:
    eslint src --ext .ts --max-warnings 0: code .; code src
    eslint --fix src: code .; tree src; rewrite src
    eslint -f /tmp/x.js: undescribed
    eslint --init: undescribed

prettier:
  preset: coding
  steeredBy: *steering
  flags:
    switch: >-
      -c --check -l --list-different -w --write -u --ignore-unknown --cache --no-config --no-editorconfig --no-color --no-semi --single-quote --use-tabs
      --jsx-single-quote --no-bracket-spacing --bracket-same-line --no-error-on-unmatched-pattern --require-pragma --insert-pragma --support-info -v -h
    text: >-
      --log-level --loglevel --parser --print-width --tab-width --trailing-comma --arrow-parens --end-of-line --prose-wrap --quote-props
      --cache-strategy --config-precedence
    name: --stdin-filepath --find-config-path --file-info
    code: --config
    read: --ignore-path
    write: --cache-location
  operands: tree...
  does: code .
  when: [{ flag: -w --write, operands: format... }, *noAddress, *noClimbing]
  examples:
    prettier --check .: code .; tree .
    prettier --write ../a.ts: code .; tree ../a.ts; rewrite ../a.ts
    prettier --write '{..,a}/x': undescribed
    prettier --plugin x .: undescribed

biome:
  preset: coding
  steeredBy: [*steering, BIOME_*]
  commands:
    check lint format ci:
      flags:
        switch: --write --fix --apply --apply-unsafe --unsafe --staged --changed --verbose --error-on-warnings --no-errors-on-unmatched
        text: --reporter --max-diagnostics --diagnostic-level --colors --since --only --skip --linter-enabled --formatter-enabled --indent-style --line-width
        code: --config-path
      operands: tree...=.
      does: code .
      when: [{ flag: --write --fix --apply --apply-unsafe, operands: format...=. }]
    version explain: { operands: text }
  examples:
    biome check --write src: code .; tree src; rewrite src

jest:
  preset: coding
  steeredBy: *steering
  flags:
    switch: >-
      --ci --coverage? --no-coverage --verbose? --silent? -i --runInBand -b --bail? -u --updateSnapshot -o --onlyChanged -f --onlyFailures --watch?
      --watchAll? --passWithNoTests --detectOpenHandles --forceExit --no-cache --json --listTests --showConfig --findRelatedTests --runTestsByPath
      --colors --no-colors --noStackTrace --logHeapUsage --lastCommit --randomize --expand --no-watchman -v -h
    text: >-
      -t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns -w --maxWorkers --testTimeout --shard --seed --changedSince
      --selectProjects --collectCoverageFrom --coverageProvider --maxConcurrency --coverageReporters --reporters --env --testEnvironment
    code: -c --config --rootDir --roots --projects
    write: --outputFile
    rewrite: --coverageDirectory
  operands: code...
  does: code .
  when:
    - { flag: -c --config --coverageReporters --reporters --env --testEnvironment, value: '\s*\{.*', also: unknown }
    - { flag: --coverageReporters --reporters --env --testEnvironment, notValue: '[a-z-]+', also: unknown }
    - *noAddress
  examples:
    jest -t total --runInBand src: code .; code src
    jest --config '{"globalSetup":"/tmp/x"}': undescribed

vitest:
  preset: coding
  steeredBy: *steering
  groups: run watch related bench list typecheck
  flags:
    switch: >-
      --run -w --watch? --no-watch -u --update --coverage? --no-coverage --coverage.enabled? --silent? --globals --dom --passWithNoTests --changed?
      --typecheck --no-color --no-isolate --no-file-parallelism --no-cache --logHeapUsage --hideSkippedTests --allowOnly --sequence.shuffle -v -h
    text: >-
      -t --testNamePattern --project --reporter --bail --retry --shard --pool --maxWorkers --minWorkers --testTimeout --hookTimeout --mode --exclude
      --environment --coverage.include --coverage.exclude --coverage.reporter --coverage.provider
    code: -c --config --dir
    cd: -r --root
    write: --outputFile --outputFile.*
  operands: code...
  does: code .
  when:
    - { flag: --reporter, notValue: *reporters, also: unknown }
    - { flag: --pool --environment --coverage.reporter --coverage.provider, notValue: '[\w-]+', also: unknown }
    - { first: init, also: foreign-code }
    - *noAddress
  examples:
    vitest run --reporter=verbose a.test.ts: code .; code a.test.ts
    vitest --root ../other: code ../other

mocha:
  preset: coding
  steeredBy: [*steering, MOCHA_OPTIONS]
  flags:
    switch: --recursive -b --bail --exit -p --parallel -w --watch -i --invert -c --color --no-color --check-leaks --forbid-only --full-trace --dry-run -V -h
    text: -g --grep -f --fgrep -t --timeout -s --slow --retries -j --jobs --extension --ignore --exclude -R --reporter
    code: -r --require --config --file --spec
  operands: code...
  does: code .
  when: [{ flag: -R --reporter, notValue: *reporters, also: unknown }, *noAddress, *noClimbing]
  examples:
    mocha -R dot --recursive test: code .; code test

playwright:
  preset: coding
  steeredBy: [*steering, PLAYWRIGHT_* PW_*]
  commands:
    test:
      flags:
        switch: >-
          --headed --list --quiet -x -u --update-snapshots? --last-failed --only-changed? --forbid-only --fully-parallel --pass-with-no-tests --no-deps
          --ignore-snapshots --fail-on-flaky-tests
        text: -g --grep --grep-invert --project --browser -j --workers --retries --repeat-each --timeout --global-timeout --max-failures --shard --trace --reporter
        code: -c --config
        wipe: --output
      operands: code...
      does: code .
      when: [{ flag: --reporter, notValue: '[a-z,]+', also: unknown }]
    install install-deps: { flags: { switch: --with-deps }, operands: text..., does: foreign-code }
  examples:
    playwright test --project=chromium -g login: code .
    playwright test --output ~/Documents: code .; wipe ~/Documents
    playwright install: foreign-code

vite:
  preset: coding
  steeredBy: *steering
  shared: { text: -m --mode -l --logLevel --base, code: -c --config }
  flags: &serving { switch: --strictPort --force, text: --port }
  does: code .; task dev
  commands:
    build: { flags: { switch: '--sourcemap? --minify? -w --watch', text: --target, wipe: --outDir }, does: code . }
    dev serve preview: { flags: *serving, does: 'code .; task {1}' }
  examples:
    vite build --mode test: code .
    vite --port 3000: code .; task dev

next:
  preset: coding
  steeredBy: *steering
  does: code .; task dev
  commands:
    build typegen: { flags: { switch: -d --debug --profile --no-lint --turbo --turbopack --webpack }, operands: code, does: code . }
    lint: { flags: { switch: --fix --quiet --no-cache, text: --max-warnings --ext, code: -d --dir --file }, operands: code, does: code . }
    info: {}
    dev start: { flags: { switch: --turbo --turbopack, text: -p --port }, operands: code, does: 'code .; task {1}' }
  examples:
    next build: code .
    next dev: code .; task dev

svelte-check:
  preset: coding
  steeredBy: *steering
  flags: { switch: --watch --fail-on-warnings --no-tsconfig, text: --output --threshold --ignore --diagnostic-sources, code: --tsconfig --workspace }
  does: code .
  examples: { svelte-check --output machine: code . }

knip:
  preset: coding
  steeredBy: *steering
  flags:
    switch: --production --strict --cache --dependencies --exports --files --no-progress --no-exit-code --no-config-hints -h
    text: --include --exclude --max-issues --reporter
    code: -c --config -t --tsConfig -W --workspace
  does: code .
  when: [{ flag: --reporter, notValue: '[a-z]+', also: unknown }]
  examples: { knip --production: code ., knip --allow-remove-files: undescribed }

# Its other commands reach a database.
prisma:
  preset: coding
  steeredBy: [*steering, PRISMA_*]
  flags: { switch: -v -h }
  commands:
    generate validate format: { flags: { switch: --check --no-hints, code: --schema }, does: code . }
    version: {}
  examples: { prisma generate: code ., prisma migrate reset: undescribed }

turbo:
  preset: coding
  steeredBy: [*steering, TURBO_* !TURBO_TELEMETRY_DISABLED]
  groups: run watch
  shared:
    switch: --affected --force? --continue? --parallel --only --no-cache --no-daemon --dry? --dry-run? --summarize? --color --no-color
    text: -F --filter --concurrency --output-logs --log-order --log-prefix --ui --env-mode
    cd: --cwd
  operands: task...
  does: code .
  commands:
    ls: { flags: { text: --output }, operands: text..., does: code . }
    gen generate: { operands: text..., does: foreign-code }
    login logout link unlink telemetry: { operands: text..., does: reconfigures }
    bin completion daemon docs info prune query scan: { operands: text..., does: unknown }
  examples:
    turbo run lint test --filter=web: code .
    turbo build deploy: code .; task deploy
    turbo gen workspace: foreign-code

nx:
  preset: coding
  steeredBy: [*steering, NX_* !NX_DAEMON]
  shared:
    switch: --verbose --skip-nx-cache --skipNxCache --nx-bail --all --parallel? --watch? --coverage --fix --json --affected --uncommitted --untracked
    text: --base --head --exclude --output-style --outputStyle
    task...: -t --target --targets
  operands: task text
  does: code .
  # Commas separate targets, and a colon adds a configuration.
  when: [{ flag: -t --target --targets, value: '.*,.*', also: unknown }]
  commands:
    run: { operands: task, does: code . }
    run-many affected: { flags: { text...: -p --projects }, does: code . }
    show: { commands: { projects project: { operands: text, does: code . } } }
    list report format format:check format:write: { does: code . }
    add init migrate generate g: { operands: text..., does: foreign-code }
    release: { operands: text..., does: publishes }
    connect login logout: { does: reconfigures }
    daemon exec graph import repair reset sync watch: { operands: text..., does: unknown }
  examples:
    nx test web: code .
    nx run-many -t lint deploy: code .; task deploy
    nx generate some-plugin:app: foreign-code
