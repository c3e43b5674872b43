define:
  - &steering npm_config_* NPM_CONFIG_* PNPM_* pnpm_config_* YARN_* BUN_* COREPACK_* NODE_* PREFIX !NODE_ENV !NODE_NO_WARNINGS
  - &tools tsc|vue-tsc|eslint|prettier|oxlint|stylelint|jest|vitest|mocha|playwright|vite|next|turbo|nx|markdownlint-cli2|svelte-check|knip|prisma
  # These runners fetch a package that the project lacks, unless they are told not to. With -y that is meant.
  - &agreesToFetch { flag: -y --yes, operands: text..., does: foreign-code }
  - &fetchesOthers { notFirst: *tools, noFlag: --no --no-install, operands: text..., does: foreign-code }
  - &downloads { ordered: true, operands: text..., does: foreign-code }
  - &address { first: '.*://.*', also: foreign-code }
  - &exec { ordered: true, operands: command, does: code ., when: [*address] }
  - &run { ordered: true, operands: task passed..., does: code ., when: [*address] }
  - &addsPackages { atLeast: 1, does: foreign-code }
  - &addSwitches -D -E -O -P -S --save --save-dev --save-exact --save-optional --save-prod --save-peer --no-save --dev --exact --peer --latest
  - &foreign { flags: { switch: [*addSwitches, -g --global] }, operands: text..., does: foreign-code }
  - &publishes { flags: { switch: --dry-run --no-git-checks, text: --tag --access }, operands: text..., does: publishes }
  - &reconfigures { operands: text..., does: reconfigures }
  - &unknown { operands: text..., does: unknown }
  - &removes { flags: { switch: *addSwitches }, operands: text..., does: code .; task remove }
  - &view
    operands: text...
    does: fetch https://registry.npmjs.org
    # Any other name can be a folder, a repository or an address.
    when: [{ notFirst: '(@[\w.-]+/)?\w[\w.-]*(@[\w^~<>=* -][\w.^~<>=* -]*)?', also: unknown }]
  - &setting
    operands: text...
    when:
      - { atMost: 0, does: secrets }
      - { notOperand: 'registry|prefix|cache|store-dir|userconfig|globalconfig|save-exact|save-prefix|loglevel|engine-strict|nodeLinker', does: secrets }
  - &config
    does: secrets
    commands:
      get: *setting
      list ls: { flags: { switch: -l }, does: secrets }
      set delete rm unset edit fix: *reconfigures
  - &help { operands: text... }

npm:
  preset: coding
  steeredBy: *steering
  shared:
    switch: >-
      -s --silent -q --quiet -d --verbose --json? -p --parseable -l --long --color? --no-color --no-progress --workspaces? -ws --ws
      --include-workspace-root --if-present --ignore-scripts --foreground-scripts --offline --prefer-offline --prefer-online --no-audit --no-fund
      --production --unicode --no-update-notifier -h
    text: --loglevel --omit --include
    code: -w --workspace
    cd: --prefix -C
  flags: { switch: -v --versions }
  commands:
    run run-script rum urn: { operands: task passed..., does: code . }
    test t tst: { operands: passed..., does: code . }
    start stop restart: { operands: passed..., does: 'code .; task {1}' }
    exec x: { flags: { switch: --no -y --yes }, operands: command, does: code ., when: [*fetchesOthers, *agreesToFetch, *address] }
    install i add in ci clean-install install-test it install-ci-test cit:
      flags:
        switch: [*addSwitches, --legacy-peer-deps --strict-peer-deps --package-lock-only --no-package-lock --no-optional --dry-run -f --force]
        foreign-code: -g --global
      operands: text...
      does: code .
      when: [*addsPackages]
    dedupe ddp find-dupes prune rebuild pack: { flags: { switch: --dry-run }, does: code . }
    ls list la ll explain why fund query:
      flags: { switch: -a --all -g --global --link --package-lock-only --prod --dev, text: --depth }
      operands: text...
      does: read package.json
      when: [{ command: fund, atLeast: 1, also: unknown }]
    outdated: { flags: { switch: -a --all -g --global, text: --depth }, operands: text..., does: read package.json; fetch https://registry.npmjs.org }
    audit:
      flags: { switch: --package-lock-only, text: --audit-level }
      does: code .
      commands: { signatures: { does: code . }, fix: { flags: { switch: --force --dry-run }, does: foreign-code } }
    sbom: { flags: { switch: --package-lock-only, text: --sbom-format --sbom-type }, does: read package.json }
    view info show v: *view
    search find s se: { flags: { switch: --no-description, text: --searchlimit }, operands: text..., does: fetch https://registry.npmjs.org }
    ping whoami doctor: { does: fetch https://registry.npmjs.org }
    root prefix bin: { flags: { switch: -g --global } }
    help help-search: *help
    version: { operands: text, when: [{ atLeast: 1, does: code .; task version }] }
    pkg: { commands: { get: { operands: text..., does: read package.json }, set delete fix: { operands: text..., does: edit package.json } } }
    dist-tag dist-tags: { does: unknown, commands: { ls: *view, add rm: *publishes } }
    owner author: { does: unknown, commands: { ls: *view, add rm remove: *publishes } }
    access: { does: unknown, commands: { list get: { operands: text..., does: fetch https://registry.npmjs.org }, set grant revoke: *publishes } }
    stars: { operands: text, does: fetch https://registry.npmjs.org }
    completion: {}
    cache: { commands: { ls list: *help, clean: { flags: { switch: -f --force }, does: loses } } }
    config c: *config
    get: *setting
    uninstall remove rm un r: *removes
    update up upgrade link ln init create: *foreign
    publish unpublish deprecate: *publishes
    set login logout adduser: *reconfigures
    token: { operands: text..., does: secrets }
  examples:
    npm ci: code .
    npm -w api run lint: code .; code api
    npm test -- --coverage src/a.test.ts: code .
    npm test -- --outputFile=/etc/x: code .; read /etc/x; write /etc/x
    npm run test --script-shell=./x: undescribed
    npm run deploy: code .; task deploy
    npm start: code .; task start
    npm --prefix ../other test: code ../other
    npm install -D left-pad: foreign-code
    npm install -g: code .; foreign-code
    npm exec cowsay: foreign-code
    npm ls --depth=0: read package.json
    npm view react@18 version: fetch https://registry.npmjs.org
    npm view someone/repo: undescribed
    npm owner ls react: fetch https://registry.npmjs.org
    npm owner add someone shop: publishes
    npm config get registry: nothing
    npm config list: secrets
    npm publish: publishes

npx bunx:
  preset: coding
  steeredBy: *steering
  flags: { switch: -y --yes --no-install -q --quiet --silent --offline --prefer-offline --bun }
  ordered: true
  operands: command
  does: code .
  when: [*fetchesOthers, *agreesToFetch, *address, { atMost: 0, does: unknown }]
  examples:
    npx tsc --noEmit: code .
    npx -y some-new-package test: foreign-code
    npx -y prettier --check .: foreign-code
    npx --no-install biome check: code .; tree .
    npx eslint@9 .: foreign-code
    npx -p other tsc: undescribed

pnpx:
  <<: *downloads
  preset: coding
  examples: { pnpx prettier --check .: foreign-code }

pnpm:
  preset: coding
  steeredBy: *steering
  shared:
    switch: >-
      -r --recursive -w --workspace-root -s --silent --stream --parallel --sequential --if-present --no-bail --aggregate-output --color --no-color
      --include-workspace-root --fail-if-no-match --json --long --parseable -h
    text: -F --filter --filter-prod --reporter --loglevel --workspace-concurrency
    cd: -C --dir
  flags: { switch: -v }
  ordered: true
  operands: task passed...
  does: code .
  when:
    - { command: '', first: *tools, operands: command }
    - { command: '', first: biome, operands: command }
    - { command: '', atMost: 0, does: nothing }
  commands:
    run run-script: *run
    exec: *exec
    dlx: *downloads
    install i ci install-test it fetch dedupe prune rebuild rb:
      flags:
        switch: >-
          --frozen-lockfile? --no-frozen-lockfile --prefer-frozen-lockfile --lockfile-only --fix-lockfile --offline --prefer-offline --ignore-scripts
          -P --prod -D --dev --no-optional --force --check --shamefully-hoist
        foreign-code: -g --global
      operands: text...
      does: code .
      when: [*addsPackages]
    list ls la ll why outdated audit:
      flags: { switch: -g --global -P --prod -D --dev --no-optional --only-projects --compatible --no-table, text: --depth --format --audit-level }
      operands: text...
      does: code .
      when: [{ command: audit, atLeast: 1, also: unknown }]
    licenses: { commands: { list ls: { flags: { switch: -P --prod -D --dev }, does: code . } } }
    store: { commands: { path status: {}, prune: { does: loses } } }
    root bin: { flags: { switch: -g --global } }
    view info show v: *view
    help: *help
    config c: *config
    get: *setting
    remove rm uninstall un: *removes
    add update up upgrade link ln create self-update approve-builds env: *foreign
    publish unpublish deprecate: *publishes
    set setup login logout adduser: *reconfigures
    access bugs cache cat-file cat-index completion deploy dist-tag docs doctor edit find-hash home import init m multi owner pack patch: *unknown
    patch-commit patch-remove ping pkg prefix profile recursive repo search server star stars team token unlink unstar version whoami: *unknown
  examples:
    pnpm --filter web test: code .
    pnpm --filter web run storybook --ci: code .; task storybook
    pnpm -r lint --fix: code .
    pnpm -C ../other build: code ../other
    pnpm exec tsc --noEmit: code .
    pnpm install --frozen-lockfile: code .
    pnpm add left-pad: foreign-code
    pnpm dlx prettier --check .: foreign-code
    pnpm dlx build-it: foreign-code
    pnpm -r publish: publishes
    pnpm docs react: undescribed

yarn yarnpkg:
  preset: coding
  steeredBy: *steering
  shared: { switch: -s --silent --verbose --json --non-interactive --no-progress --offline --prefer-offline -h, cd: --cwd }
  flags: { switch: -v --frozen-lockfile --immutable }
  ordered: true
  operands: task passed...
  does: code .
  when:
    - { command: '', first: *tools, operands: command }
    - { command: '', first: biome, operands: command }
  commands:
    run: *run
    # Its words are joined into a shell line.
    exec: { ordered: true, operands: command, does: code ., when: [{ notOperand: '[\w@%+=:,./-]+', also: unknown }, *address] }
    dlx: *downloads
    workspace: { ordered: true, operands: text self, does: code . }
    workspaces:
      commands:
        list info: { flags: { switch: '-v -R --recursive --no-private --since?' }, does: code . }
        run: *run
        foreach:
          flags:
            switch: -A --all -R --recursive -W --worktree -p --parallel -i --interlaced -t --topological --topological-dev -v --no-private --since?
            text: -j --jobs --from --include --exclude
          ordered: true
          operands: self
          does: code .
    install dedupe check constraints:
      flags:
        switch: >-
          --frozen-lockfile --pure-lockfile --immutable --immutable-cache --check-cache --check-files --inline-builds --ignore-scripts --ignore-engines
          --ignore-optional --production? --force --check --integrity --verify-tree
        text: --mode --network-timeout
      does: code .
    list why outdated audit explain bin versions:
      flags: { switch: -R --recursive --peers, text: --depth --pattern --level --groups }
      operands: text...
      does: code .
    info: *view
    licenses: { commands: { list ls: { does: code . } } }
    cache: { commands: { dir list: {}, clean: { does: loses } } }
    npm:
      commands:
        info: *view
        audit: { flags: { switch: -A --all -R --recursive, text: --severity --environment }, does: code . }
        publish: *publishes
        login logout: *reconfigures
    help: *help
    config: *config
    remove: *removes
    add up upgrade upgrade-interactive create global link plugin: *foreign
    publish: *publishes
    set login logout policies: *reconfigures
    access autoclean generate-lock-entry import init node owner pack patch patch-commit rebuild search stage tag team unlink unplug version: *unknown
  examples:
    yarn: code .
    yarn test --watch=false: code .
    yarn workspace web outdated: code .
    yarn workspace web publish: code .; publishes
    yarn workspaces foreach -A run build: code .
    yarn workspaces foreach -A npm publish: code .; publishes
    yarn global add x: foreign-code
    yarn exec 'test > x': undescribed
    yarn node -e x: undescribed

bun:
  preset: coding
  steeredBy: *steering
  shared: { switch: --silent -b --bun --if-present --watch --hot --smol --no-install --workspaces -h, text: -F --filter --elide-lines, cd: --cwd }
  flags: { switch: -v --revision }
  ordered: true
  operands: task passed...
  does: code .
  when:
    - { command: '|run', first: '.*[./].*', operands: script passed... }
    - { command: '', atMost: 0, does: nothing }
  commands:
    run: *run
    x: { ordered: true, operands: command, does: code ., when: [{ notFirst: *tools, operands: text..., does: foreign-code }] }
    test:
      flags:
        switch: --coverage --bail? -u --update-snapshots --only --todo --concurrent --randomize --dots --only-failures --pass-with-no-tests
        text: -t --test-name-pattern --timeout --rerun-each --reporter --coverage-reporter --seed --max-concurrency
        write: --reporter-outfile
        rewrite: --coverage-dir
      operands: code...
      does: code .
    build:
      flags:
        switch: --minify --splitting --compile --production --sourcemap?
        text: --target --format -e --external
        write: --outfile
        rewrite: --outdir
      operands: code...
      does: code .
    install i ci:
      flags: { switch: --frozen-lockfile --production --ignore-scripts --dry-run --no-save --lockfile-only --verbose --force, foreign-code: -g --global }
      operands: text...
      does: code .
      when: [*addsPackages]
    outdated audit why: { flags: { switch: --json -r --recursive }, operands: text..., does: code . }
    pm: { commands: { ls bin hash cache: { flags: { switch: --all -g }, does: read package.json }, trust: *foreign } }
    info: *view
    help: *help
    remove rm: *removes
    add a update upgrade create c link: *foreign
    publish: *publishes
    completions exec feedback init patch patch-commit repl unlink: *unknown
  examples:
    bun test --bail: code .
    bun run lint --fix: code .
    bun test.ts: code .; code test.ts; task test.ts
    bun add left-pad: foreign-code
    bun pm cache rm: undescribed
    bun -e x: undescribed
