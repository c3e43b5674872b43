shellcheck:
  preset: coding
  steeredBy: SHELLCHECK_OPTS
  flags:
    switch: -a --check-sourced -x --external-sources -C? --color? --norc --list-optional -V
    text: -e --exclude -i --include -f --format -o --enable -s --shell -S --severity -W --wiki-link-count --extended-analysis
    tree: -P --source-path
    read: --rcfile
  operands: read...
  when: [&runtimeFlags { word: '\+RTS', also: unknown }] # Haskell's runtime takes the words after it
  examples:
    shellcheck -x -S warning scripts/*.sh: read scripts/*.sh

shfmt:
  preset: coding
  style: words
  flags:
    switch: >-
      -l -list -w -write -d -diff -s -simplify -mn -minify -p -posix -bn -binary-next-line -ci -case-indent -sr -space-redirects -kp -keep-padding
      -fn -func-next-line -f -find -to-json -apply-ignore -version -h
    text: -i -indent -ln -language-dialect
    name: -filename
  operands: tree...
  when: [{ flag: -w -write, operands: format... }]
  examples:
    shfmt -i 2 -d .: tree .
    shfmt -w a.sh: tree a.sh; rewrite a.sh

actionlint:
  preset: coding
  style: words
  flags: { switch: -color -no-color -oneline -verbose -debug -version -h, text: -format -ignore, name: -stdin-filename, read: -config-file }
  operands: read...
  when: [{ atMost: 0, does: tree .github/workflows }]
  examples:
    actionlint: tree .github/workflows
    actionlint -shellcheck ./x: undescribed

yamllint:
  preset: coding
  steeredBy: YAMLLINT_* PYTHONPATH
  flags: { switch: -s --strict --no-warnings --list-files -v -h, text: -f --format -d --config-data, read: -c --config-file }
  operands: tree...
  does: code .
  examples:
    yamllint -d relaxed .: code .; tree .

markdownlint markdownlint-cli2:
  preset: coding
  steeredBy: NODE_OPTIONS NODE_PATH
  flags:
    switch: -f --fix -d --dot -j --json -q --quiet -s --stdin --no-globs -V -h
    text: -i --ignore
    text...: --enable --disable
    code: -c --config
    read: -p --ignore-path
    write: -o --output
  operands: tree...
  does: code .
  when:
    - { flag: -f --fix, operands: format... }
    - { operand: '.*[{(].*\.\..*|[{(]([^})]*[,|])?[/~].*|:.*', also: unknown }
  examples:
    markdownlint --fix docs: code .; tree docs; rewrite docs

hadolint:
  preset: coding
  steeredBy: HADOLINT_*
  flags:
    switch: --no-fail --no-color --strict-labels --disable-ignore-pragma -V --verbose -v -h
    text: -f --format -t --failure-threshold --ignore --error --warning --info --style --trusted-registry --require-label
    read: -c --config
  operands: read...
  when: [*runtimeFlags]
  examples:
    hadolint +RTS: undescribed
    hadolint --ignore DL3008 Dockerfile: read Dockerfile

clang-format:
  preset: coding
  style: words
  flags:
    switch: -i -n -dry-run -Werror -verbose -dump-config -output-replacements-xml -sort-includes -version -h
    text: -style -fallback-style -lines -offset -length -ferror-limit
    name: -assume-filename
  operands: read...
  when:
    - { flag: -i, operands: edit... }
    - { word: '@.*|(.*=)?(?i:file):.*', also: unknown }
  examples:
    clang-format --dry-run --Werror a.c: read a.c
    clang-format -i --style=file a.c: read a.c; write a.c
    clang-format @args: undescribed

pre-commit:
  preset: coding
  steeredBy: PRE_COMMIT_* PYTHONPATH
  shared: { switch: -h -V, text: --color }
  commands:
    run:
      flags:
        switch: -a --all-files -v --verbose --show-diff-on-failure --fail-fast
        text: --hook-stage --from-ref --to-ref -s --source -o --origin
        code: -c --config
        format...: --files
      operands: text
      does: code .
    validate-config validate-manifest: { operands: read... }
    sample-config help: { operands: text }
    install init-templatedir: { flags: { switch: --install-hooks -f --overwrite, text: -t --hook-type }, operands: text, does: reconfigures }
    uninstall: { does: skips-check }
    autoupdate try-repo: { operands: text..., does: foreign-code }
    clean gc: { does: loses }
  examples:
    pre-commit run --all-files: code .
    pre-commit uninstall: skips-check
    pre-commit try-repo https://example.org/x: foreign-code
