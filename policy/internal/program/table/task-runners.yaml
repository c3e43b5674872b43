define:
  - &makeVariables >-
    V VERBOSE DEBUG CI RACE SHORT COVER COUNT TIMEOUT JOBS TEST TESTS RUN FILTER PATTERN PKG PKGS PACKAGE PACKAGES TAGS FILE FILES
    GOOS GOARCH CGO_ENABLED ARCH VERSION BUILD_TYPE
  - &pathOrFlag '-.*|.*[./].*'
  - &unknown { operands: text..., does: unknown }
  - &miseRun
    flags: { switch: -f --force -n --dry-run -c --continue-on-error -r --raw -S --silent --no-cache --no-timings, text: -j --jobs -o --output }
    ordered: true
    operands: task passed...
    does: code .
    when: [{ atMost: 0, also: task default }]

make gmake:
  preset: coding
  steeredBy: MAKE* GNUMAKEFLAGS MFLAGS SHELL CC CXX LD AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS DESTDIR PREFIX
  flags:
    # The numbers are those of "-j 4". *=* makes each assignment a flag, so that only the variables below are known.
    switch: >-
      -s --silent --quiet -k --keep-going -S --stop -B --always-make -n --just-print --dry-run --recon -q --question -r --no-builtin-rules -R
      --no-builtin-variables -w --print-directory --no-print-directory --warn-undefined-variables --trace -d --debug? -i --ignore-errors -v -h
      -j? --jobs? -l? --load-average? -O? --output-sync? 1 2 3 4 6 8 10 12 16 24 32 all *=*
    passed: >-
      V? VERBOSE? DEBUG? CI? RACE? SHORT? COVER? COUNT? TIMEOUT? JOBS? TEST? TESTS? RUN? FILTER? PATTERN? PKG? PKGS? PACKAGE? PACKAGES? TAGS? FILE? FILES?
      GOOS? GOARCH? CGO_ENABLED? ARCH? VERSION? BUILD_TYPE?
    cd: -C --directory
    code: -f --file --makefile -I --include-dir
    secrets: -p --print-data-base
  operands: task...
  does: code .
  when:
    - { flag: *makeVariables, notValue: '([\w./][\w./,:+-]*)?', also: unknown }
    - { word: '[A-Z_]+', flag: *makeVariables, also: unknown }
  examples:
    make: code .
    make -j 4 lint test: code .
    make test V=1 PKG=./api/...: code .
    make test deploy: code .; task deploy
    make -C ~/Downloads/pkg test: code ~/Downloads/pkg
    make test 'X!=curl example.org': undescribed
    make test SHELL=./x: undescribed
    make test 'RUN=a;b': undescribed
    make RUN: undescribed
    make --eval x test: undescribed
    make -f - test: undescribed
    make -pn: code .; secrets

just:
  preset: coding
  steeredBy: JUST_*
  flags:
    switch: -l --list --summary --dump --variables --groups -u --unsorted -n --dry-run -q --quiet -v --verbose --fmt --check --unstable --no-dotenv --no-deps -V -h
    text: -s --show --color --dump-format --list-heading --list-prefix
    code: -f --justfile -d --working-directory
    secrets: --evaluate
  ordered: true
  # A later word can be another recipe.
  operands: task...
  does: code .
  when:
    - { atLeast: 2, atMost: 2, operand: *pathOrFlag, notFirst: *pathOrFlag, operands: task passed }
    - { atMost: 0, noFlag: -l --list --summary --dump --variables --groups --fmt -s --show --evaluate -V -h, also: task default }
  examples:
    just --list: code .
    just test ./api: code .
    just test deploy: code .; task deploy
    just: code .; task default
    just -c sh: undescribed

task:
  preset: coding
  steeredBy: TASK_*
  flags:
    switch: -l --list -a --list-all -j --json --summary --status -n --dry -f --force -p --parallel -s --silent -v --verbose -x --exit-code -w --watch -h
    text: -C --concurrency -o --output --sort
    cd: -d --dir
    code: -t --taskfile
  operands: task...
  does: code .
  when:
    - { flag: --, atLeast: 2, atMost: 2, notFirst: *pathOrFlag, operand: '\./.*|-.*', operands: task passed }
    - { atMost: 0, noFlag: -l --list -a --list-all -h, also: task default }
    - { word: '.*://.*|.*git@.*', also: foreign-code }
  examples:
    task lint test: code .
    task test -- ./api: code .
    task deploy: code .; task deploy
    task --list: code .

mise:
  preset: coding
  steeredBy: MISE_*
  shared: { switch: -q --quiet -v --verbose -h, cd: -C --cd }
  flags: { switch: -V }
  ordered: true
  operands: task passed...
  does: code .
  when: [{ word: ':::', also: unknown }]
  commands:
    run r: *miseRun
    # Words before the -- name tools to install.
    exec x: { ordered: true, operands: command, does: code ., when: [{ noFlag: --, operands: text..., does: foreign-code }] }
    tasks t:
      shared: { switch: -J --json --hidden -x --extended --no-header -a --all -l --local -g --global, text: --sort }
      does: code .
      commands:
        ls info deps validate: { operands: text..., does: code . }
        run r: *miseRun
    ls list current where which outdated bin-paths ls-remote latest registry search tool:
      flags: { switch: -J --json -c --current -g --global -i --installed -l --local -m --missing --no-header }
      operands: text...
      does: code .
      when: [{ operand: '.*:.*', also: foreign-code }]
    install i: { operands: text..., does: code ., when: [{ atLeast: 1, does: foreign-code }] }
    fmt: { flags: { switch: -c --check }, does: code . }
    config cfg plugins p: { does: code ., commands: { ls list: { flags: { switch: -J --json }, does: code . } } }
    version v help: { operands: text... }
    use u upgrade up self-update: { flags: { switch: -g --global }, operands: text..., does: foreign-code }
    env e doctor dr: { flags: { switch: -J --json }, operands: text..., does: secrets }
    set unset settings trust alias activate deactivate shell sh link unuse: { operands: text..., does: reconfigures }
    uninstall prune implode: { operands: text..., does: loses }
    backends cache completion en generate gen g install-into lock mcp reshim sync test-tool tool-stub watch w: *unknown
  examples:
    mise run test:ci: code .
    mise run test -- -run Total -v: code .
    mise lint: code .
    mise run deploy: code .; task deploy
    'mise run test ::: deploy': undescribed
    mise exec -- go vet: code .
    mise exec pytest -- sh: foreign-code
    mise tasks: code .
    mise env: secrets
    mise generate git-pre-commit: undescribed
