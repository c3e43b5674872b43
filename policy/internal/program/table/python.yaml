define:
  - &steering >-
    PYTHON* PIP_* UV_* POETRY_* VIRTUAL_ENV !PYTHONUNBUFFERED !PYTHONDONTWRITEBYTECODE !PYTHONHASHSEED !PYTHONUTF8 !PYTHONIOENCODING !PYTHONFAULTHANDLER
    !UV_FROZEN !UV_LOCKED !UV_NO_SYNC !UV_OFFLINE !UV_NO_PROGRESS
  - &noAddress { word: '.*://.*|(.*=|-\w)?file:.*', also: foreign-code }
  # Such a word names a file of more arguments.
  - &noArgumentFile { word: '@.*', also: unknown }
  - &help { operands: text... }
  - &foreign { operands: text..., does: foreign-code }
  - &pipList
    flags:
      switch: -o --outdated -u --uptodate -e --editable -l --local --user --all --pre --not-required --exclude-editable --include-editable -f --files --strict
      text: --format --exclude
    operands: text...
    when: [{ command: '.*(list|freeze)', flag: -f, also: unknown }]
  - &pipInstall
    flags:
      switch: -e --editable --no-deps --no-build-isolation --require-hashes --dry-run --prefer-binary --no-compile
      code: -r --requirement --requirements -c --constraint
      foreign-code: -U --upgrade --user --system --break-system-packages
    operands: text...
    does: code .
    when: [{ notOperand: '\.(\[[\w,-]+\])?', does: foreign-code }, *noAddress]
  - &pipUninstall { flags: { switch: -y --yes }, operands: text..., does: loses }
  - &runs
    - { first: '.*\.pyw?|-', operands: script passed... }
    - { first: '.*://.*', also: foreign-code }
  # It downloads the tool, whatever the project has.
  - &tool { flags: { switch: -q --quiet --offline --isolated --no-cache }, ordered: true, operands: text..., does: foreign-code }
  - &uvSwitches >-
    --frozen --locked --no-sync --all-extras --all-groups --all-packages --dev --no-dev --only-dev --no-default-groups --no-editable --exact --inexact
  - &uvValues --extra --no-extra --group --no-group --only-group --package -p --python

python python3 python3.8 python3.9 python3.10 python3.11 python3.12 python3.13 python3.14 python3.15:
  preset: coding
  steeredBy: *steering
  flags: { naming: -m, switch: -u -B -b -E -I -O -P -q -s -S -v -V -h, text: -W -X -c }
  ordered: true
  operands: script passed...
  when:
    - { command: '', flag: -m, operands: command, does: code . }
    # Django's runner of tasks.
    - { command: '', noFlag: -m, first: '(\./)?manage\.py', operand: test|check, operands: code task passed... }
    - { command: '', flag: -m, first: timeit|pdb|code|runpy|trace|cProfile|profile|asyncio|sqlite3, also: unknown }
    - { command: '', atMost: 0, noFlag: -V -h, also: unknown }
    - { command: '.+', noFlag: -m, also: unknown }
    - { flag: -c, operands: passed..., also: unknown }
    - { flag: -X, notValue: 'dev|utf8|importtime|faulthandler|tracemalloc', also: unknown }
  commands:
    json.tool:
      flags: { switch: --sort-keys --no-ensure-ascii --json-lines --tab --no-indent --compact, text: --indent }
      operands: read write
      does: code .
    unittest:
      groups: discover
      flags:
        switch: -v --verbose -q --quiet -f --failfast -b --buffer -c --catch --locals
        text: -k -p --pattern --durations
        code: -s --start-directory -t --top-level-directory
      operands: code...
      does: code .
    py_compile compileall doctest: { flags: { switch: -q -f -v }, operands: code..., does: code . }
    venv: { flags: { switch: --system-site-packages --without-pip --copies, text: --prompt }, operands: rewrite..., does: code . }
    site platform: { flags: { switch: --user-site --user-base }, does: code . }
  examples:
    python3 --version: nothing
    python3 -m pytest -x tests: code .; code tests
    python3 -m pip install requests: code .; foreign-code; task pip
    python3 -m json.tool a.json: code .; read a.json
    python3 -m http.server: code .; task http.server
    python3.12 -u tools/x.py --all: code tools/x.py; task tools/x.py
    python manage.py test orders --keepdb: code manage.py
    python manage.py flush: code manage.py; task manage.py
    python3 unittest: undescribed
    python3 -c 'print(1)': undescribed
    python3 -: undescribed
    python3: undescribed

pip pip3:
  preset: coding
  steeredBy: *steering
  shared: { switch: -q --quiet -v --verbose -V -h --no-color --no-cache-dir --no-input --isolated --disable-pip-version-check --require-virtualenv }
  commands:
    list freeze show check inspect debug: *pipList
    install: *pipInstall
    uninstall: *pipUninstall
    download wheel: *foreign
    index: { commands: { versions: { flags: { switch: --pre --json }, operands: text, does: fetch https://pypi.org } } }
    hash: { flags: { text: -a --algorithm }, operands: read... }
    cache: { commands: { dir info list: *help, purge remove: { operands: text, does: loses } } }
    config: { commands: { list get debug: { operands: text, does: secrets }, set unset edit: { operands: text..., does: reconfigures } } }
    help: *help
  examples:
    pip list --outdated: nothing
    pip show -f requests: nothing
    pip install -r requirements.txt: code .; code requirements.txt
    pip install -e '.[dev]': code .
    pip install -e ../other: foreign-code
    pip install requests: foreign-code
    pip install -r r.txt -i https://example.org: undescribed
    pip config list: secrets

uv:
  preset: coding
  steeredBy: *steering
  shared:
    switch: -q --quiet -v --verbose -V -h -n --no-cache --offline --no-progress --no-config --native-tls
    text: --color
    cd: --directory
    code: --project
  when: [{ flag: -p --python, notValue: '(python|pypy)?[\d.]+t?', also: unknown }]
  commands:
    run:
      flags: { switch: [*uvSwitches, --isolated --no-project --active --no-env-file], text: *uvValues, read: --env-file, foreign-code: '--with?' }
      ordered: true
      operands: command
      does: code .
      when: *runs
    sync lock:
      flags:
        switch: [*uvSwitches, --check --check-exists --dry-run --reinstall --refresh --no-install-project --no-install-workspace --compile-bytecode]
        text: *uvValues
        foreign-code: -U --upgrade
      does: code .
    tree: { flags: { switch: [*uvSwitches, --outdated --invert --universal --no-dedupe], text: [*uvValues, -d --depth --prune] }, does: code . }
    export:
      flags: { switch: [*uvSwitches, --no-hashes --no-header --no-annotate --no-emit-project], text: [*uvValues, --format], write: -o --output-file }
      does: code .
    build: { flags: { switch: --sdist --wheel --all-packages --no-sources, text: --package, rewrite: -o --out-dir }, operands: code, does: code . }
    format: { flags: { switch: --check --diff }, does: code . }
    venv: { flags: { switch: --seed --allow-existing, text: -p --python --prompt }, operands: rewrite, does: code . }
    version: { flags: { switch: --short, text: --output-format }, does: read pyproject.toml }
    pip:
      commands:
        list freeze show check tree: *pipList
        install: *pipInstall
        uninstall: *pipUninstall
        compile:
          flags: { switch: --generate-hashes --universal --all-extras --no-header, text: --extra, write: -o --output-file }
          operands: code...
          does: code .
          when: [*noAddress]
    python:
      commands:
        list find dir: { flags: { switch: --only-installed --only-downloads --all-versions --all-platforms --system } }
        install upgrade: *foreign
    tool:
      commands:
        run: *tool
        list dir: { flags: { switch: --show-paths --show-version-specifiers --show-with --bin } }
        install upgrade: *foreign
    cache: { commands: { dir size: {}, clean prune: { operands: text..., does: loses } } }
    self: { commands: { version: {}, update: *foreign } }
    add: { flags: { switch: --dev, text: --group --optional }, operands: text..., does: foreign-code }
    remove: { flags: { switch: --dev, text: --group --optional }, operands: text..., does: code .; task remove }
    publish: { operands: text..., does: publishes }
    auth: { operands: text..., does: secrets }
    help: *help
  examples:
    uv run pytest -q: code .
    uv run --frozen ruff check src: code .; tree src
    uv run python -m mypy: code .
    uv run test_x.py: code .; code test_x.py; task test_x.py
    uv run https://example.org/test: code .; foreign-code
    uv run --with=x pytest: code .; foreign-code
    uv run -p /tmp/python pytest: undescribed
    uv sync --all-extras: code .
    uv pip list: nothing
    uv add requests: foreign-code
    uv tool run cowsay: foreign-code

uvx:
  <<: *tool
  preset: coding
  examples:
    uvx ruff check: foreign-code
    uvx --from other ruff: undescribed

poetry:
  preset: coding
  steeredBy: *steering
  shared: { switch: -q --quiet -v --verbose -V -h -n --no-interaction --ansi --no-ansi --no-cache --no-plugins, cd: -C --directory, code: -P --project }
  commands:
    run: { ordered: true, operands: command, does: code ., when: *runs }
    install sync lock check build:
      flags:
        switch: --no-root --sync --dry-run --all-extras --all-groups --only-root --no-update --check --lock --strict
        text: --with --without --only -E --extras -f --format
      does: code .
    show:
      flags: { switch: -t --tree -l --latest -o --outdated -a --all -T --top-level --why, text: --with --without --only }
      operands: text
      does: code .
    version: { flags: { switch: -s --short }, does: code . }
    env: { commands: { info list: { flags: { switch: -p --path -e --executable --full-path }, does: code . }, remove: { operands: text..., does: loses } } }
    about list help: *help
    add update self: *foreign
    publish: { flags: { switch: --build }, does: publishes }
    config: { flags: { secrets: --list }, operands: text..., does: secrets; reconfigures }
  examples:
    poetry run pytest: code .
    poetry install --with dev: code .
    poetry publish: publishes

pytest py.test:
  preset: coding
  steeredBy: [*steering, PYTEST_* COVERAGE_* !PYTEST_DISABLE_PLUGIN_AUTOLOAD]
  flags:
    switch: >-
      -v --verbose -q --quiet -x --exitfirst -s -l --showlocals --no-showlocals -V -h --lf --last-failed --ff --failed-first --nf --new-first --sw
      --stepwise --co --collect-only --fixtures --fixtures-per-test --markers --setup-show --setup-only --setup-plan --no-header --no-summary
      --disable-warnings --disable-pytest-warnings --strict --strict-markers --strict-config --full-trace --runxfail --cache-clear --cache-show?
      --doctest-modules --continue-on-collection-errors --noconftest --cov? --no-cov --cov-branch --cov-append --benchmark-only --benchmark-skip
      --benchmark-disable --snapshot-update --reuse-db --create-db --nomigrations --no-migrations --sw-skip --stepwise-skip --xfail-tb --no-fold-skipped
      --force-short-summary --disable-plugin-autoload --doctest-continue-on-failure --trace-config
    text: >-
      -k -m -r -n -p -W --maxfail --tb --capture --show-capture --color --code-highlight --durations --durations-min --verbosity --ignore --ignore-glob
      --deselect --import-mode --assert --log-level --log-cli-level --log-format --numprocesses --dist --timeout --reruns --count --asyncio-mode
      --doctest-glob --cov-report --cov-fail-under --hypothesis-seed --randomly-seed --lfnf --ds --report-chars --pythonwarnings --log-cli-format --log-disable
      --maxprocesses --reruns-delay -o --override-ini
    code: -c --config-file --rootdir --confcutdir --cov-config
    write: --junitxml --junit-xml --log-file --html --report-log
    wipe: --basetemp
    publishes: --pastebin?
  operands: code...
  does: code .
  when:
    - { flag: -p, notValue: 'no:.*', also: unknown }
    - { flag: -o --override-ini, notValue: 'addopts=|(log_cli|log_cli_level|asyncio_mode|xfail_strict|timeout)=\w*', also: unknown }
    - { flag: --cov-report, notValue: '[a-z-]*(:skip-covered)?', also: unknown }
    # It expands variables in these paths.
    - { flag: --junitxml --junit-xml --html --rootdir, value: '.*\$.*', also: unknown }
    - *noArgumentFile
  examples:
    pytest -xvs -k total tests/test_a.py::test_b: code .; code tests/test_a.py::test_b
    pytest --cov=src --cov-report=term-missing -p no:cacheprovider: code .
    pytest --junitxml=/home/dev/.zshrc: code .; write /home/dev/.zshrc
    pytest --basetemp ~: code .; wipe ~
    pytest --cov-report xml:/etc/x: undescribed
    pytest -o addopts= -o log_cli=true: code .
    pytest -o cache_dir=/etc: undescribed

ruff:
  preset: coding
  steeredBy: RUFF_*
  shared: { switch: -q --quiet -s --silent -v --verbose -V -h --isolated -n --no-cache --preview --no-preview, text: --output-format, read: --config }
  when: [{ flag: --config, value: '.*=.*', also: unknown }, *noArgumentFile]
  commands:
    check:
      flags:
        switch: >-
          --fix --no-fix --fix-only --unsafe-fixes --no-unsafe-fixes --show-fixes --diff -w --watch --statistics --add-noqa --ignore-noqa --show-files
          --show-settings -e --exit-zero --exit-non-zero-on-fix --force-exclude --respect-gitignore
        text: --select --ignore --extend-select --extend-ignore --fixable --unfixable --per-file-ignores --exclude --extend-exclude --target-version --line-length
        name: --stdin-filename
        write: -o --output-file
      operands: tree...=.
      does: code .
      when: [{ flag: --fix --fix-only --add-noqa, operands: format...=. }]
    format:
      flags: { switch: --check --diff --force-exclude, text: --exclude --target-version --line-length --range, name: --stdin-filename }
      operands: format...=.
      does: code .
      when: [{ flag: --check --diff, operands: tree...=. }]
    rule linter config version help: { flags: { switch: --all }, operands: text }
    clean: { does: code . }
  examples:
    ruff check --select I --fix src: code .; tree src; rewrite src
    ruff format --check: code .; tree .
    ruff rule E501: nothing

black:
  preset: coding
  steeredBy: [*steering, BLACK_*]
  flags:
    switch: --check --diff --color --no-color -q --quiet -v --verbose -S --skip-string-normalization -C --skip-magic-trailing-comma --fast --safe --preview -h
    text: -l --line-length -t --target-version --exclude --extend-exclude --force-exclude -W --workers --line-ranges
    read: --config
  operands: format...
  does: code .
  when: [{ flag: --check --diff, operands: tree... }]
  examples:
    black -l 100 a.py: code .; tree a.py; rewrite a.py

isort:
  preset: coding
  steeredBy: *steering
  flags:
    switch: -c --check --check-only --diff --color -q --quiet -v --verbose --atomic --show-config --show-files -V -h
    text: --profile -l --line-length -s --skip --skip-glob
    read: --settings-path --settings-file
  operands: format...
  does: code .
  when: [{ flag: -c --check --check-only --diff, operands: tree... }]
  examples:
    isort --profile black --check-only .: code .; tree .

flake8:
  preset: coding
  steeredBy: *steering
  flags:
    switch: -v --verbose -q --quiet --count --statistics --show-source --exit-zero --isolated --benchmark -h
    text: --select --ignore --extend-select --extend-ignore --exclude --extend-exclude --per-file-ignores --max-line-length --max-complexity --format -j --jobs
    code: --config --append-config
    write: --output-file
  operands: tree...=.
  does: code .
  examples:
    flake8 --max-line-length=100 src: code .; tree src

pylint:
  preset: coding
  steeredBy: [*steering, PYLINT*]
  flags:
    switch: -E --errors-only -v --verbose --exit-zero --list-msgs --list-msgs-enabled --generate-rcfile --generate-toml-config -h
    text: -d --disable -e --enable -j --jobs -r --reports -s --score --recursive --fail-under --fail-on --ignore --max-line-length --help-msg -f --output-format
    code: --rcfile
    write: --output
  operands: code...
  does: code .
  when: [{ flag: -f --output-format, notValue: '[a-z2-]+', also: unknown }, *noArgumentFile]
  examples:
    pylint --disable=C src: code .; code src
    pylint --init-hook x src: undescribed

mypy:
  preset: coding
  steeredBy: [*steering, MYPY*]
  flags:
    switch: >-
      --strict --ignore-missing-imports --check-untyped-defs --disallow-untyped-defs --disallow-incomplete-defs --disallow-any-generics --pretty
      --warn-unused-ignores --warn-return-any --warn-unreachable --warn-redundant-casts --show-error-codes --hide-error-codes --show-error-context
      --show-column-numbers --show-traceback --no-error-summary --no-color-output --no-incremental --no-implicit-optional --no-strict-optional
      --explicit-package-bases --namespace-packages --no-site-packages --non-interactive -v --verbose -V -h
    text: -p --package -m --module --python-version --platform --exclude --follow-imports --enable-error-code --disable-error-code -O --output
    code: --config-file
    write: --junit-xml
    rewrite: --cache-dir --html-report --txt-report
    foreign-code: --install-types
  operands: tree...
  does: code .
  when: [*noArgumentFile]
  examples:
    mypy --strict src: code .; tree src
    mypy --install-types: code .; foreign-code

pyright basedpyright:
  preset: coding
  steeredBy: [*steering, PYRIGHT_* NODE_OPTIONS]
  flags:
    switch: --outputjson --stats --verbose --warnings -w --watch --skipunannotated --dependencies --ignoreexternal -h
    text: --level --pythonversion --pythonplatform --verifytypes
    code: -p --project
  operands: tree...
  does: code .
  examples:
    pyright --outputjson src: code .; tree src

tox:
  preset: coding
  steeredBy: [*steering, TOX*]
  groups: run r run-parallel p list l
  flags: { switch: '-q -v -l -a --listenvs --listenvs-all -r --recreate --notest --skip-missing-interpreters? -p --parallel auto -h', text: -e, code: -c --conf }
  operands: passed...
  does: code .
  when:
    - { flag: -e, notValue: '((py[\d.]*|pypy3?|[\d.]+|lint|tests?|unit|type|typing|mypy|ruff|flake8|format|fmt|style|docs|cov|coverage)(,|$))+', also: task tox }
    - { atLeast: 1, noFlag: --, also: unknown }
    - { first: 'exec|e|devenv|d|config|c|quickstart|q|legacy|le', also: unknown }
  examples:
    tox -e py312,lint -- -k total: code .
    tox -e release: code .; task tox
    tox exec -- sh: undescribed
