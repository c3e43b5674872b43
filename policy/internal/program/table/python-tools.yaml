# More of Python's runners and checkers. The most common ones are in python.yaml.
define:
  - &steering >-
    PYTHON* PIP_* PIPENV_* PDM_* COVERAGE_* TY_* VIRTUAL_ENV !PYTHONUNBUFFERED !PYTHONDONTWRITEBYTECODE !PYTHONHASHSEED !PYTHONUTF8 !PYTHONIOENCODING
  - &foreign { operands: text..., does: foreign-code }
  - &run
    ordered: true
    operands: command
    does: code .
    when: [{ first: '.*\.pyw?|-', operands: script passed... }, { first: '.*://.*', also: foreign-code }]

coverage:
  preset: coding
  steeredBy: *steering
  shared: { switch: -h -q --quiet, text: --include --omit, code: --rcfile, edit: --data-file }
  commands:
    run:
      flags: { switch: -a --append --branch -L --pylib -p --parallel-mode --timid -m --module, text: --concurrency --context --source }
      ordered: true
      operands: script passed...
      does: code .
      when: [{ flag: -m --module, first: pytest, operands: command }, { flag: -m --module, first: unittest, operands: text passed... }]
    report html xml json lcov:
      flags:
        switch: -i --ignore-errors -m --show-missing --skip-covered --no-skip-covered --skip-empty --show-contexts --pretty-print
        text: --contexts --fail-under --format --precision --sort --title
        write: -o
        rewrite: -d --directory
      operands: tree...
      does: code .
    combine erase: { flags: { switch: -a --append --keep }, does: code . }
  examples:
    coverage run --branch -m pytest -q: code .
    coverage run tools/x.py: code .; code tools/x.py; task tools/x.py
    coverage xml -o ../c.xml: code .; write ../c.xml

pipenv:
  preset: coding
  steeredBy: *steering
  flags: { switch: -h --venv --where --py }
  shared: { switch: -v --verbose -q --quiet }
  commands:
    run: *run
    sync install:
      flags: { switch: -d --dev --deploy --ignore-pipfile, text: --categories }
      operands: text...
      does: code .
      when: [{ atLeast: 1, does: foreign-code }]
    graph verify requirements: { flags: { switch: --json --json-tree --reverse --dev --hash }, does: code . }
    update upgrade: *foreign
  examples: { pipenv run pytest -x: code ., pipenv sync --dev: code ., pipenv install requests: foreign-code }

pdm:
  preset: coding
  steeredBy: *steering
  shared: { switch: -h -v --verbose -q --quiet, cd: -p --project }
  commands:
    run: { <<: *run, flags: { switch: -l --list } }
    install sync lock build:
      flags: { switch: -d --dev --prod --production --check --dry-run --frozen-lockfile --no-self --no-editable, text: -G --group --with --without }
      does: code .
    list outdated: { flags: { switch: --tree --json --freeze }, operands: text..., does: code . }
    add update: *foreign
    publish: { does: publishes }
  examples: { pdm run lint: code ., pdm run deploy: code .; task deploy, pdm add requests: foreign-code }

ty:
  preset: coding
  steeredBy: *steering
  commands:
    check:
      flags:
        switch: -v --verbose -q --quiet -W --watch --error-on-warning --exit-zero --no-progress --respect-ignore-files --force-exclude -h
        text: --python-version --python-platform --output-format --error --warn --ignore --exclude --color
        code: --project --config-file
      operands: tree...=.
      does: code .
    version: {}
  examples: { ty check src: code .; tree src }

bandit:
  preset: coding
  steeredBy: *steering
  flags:
    switch: -r --recursive -l --level -i --confidence -v --verbose -q --quiet --ignore-nosec --exit-zero -h
    text: -n --number -p --profile -t --tests -s --skip --severity-level --confidence-level -f --format -x --exclude
    read: -c --configfile -b --baseline
    write: -o --output
  operands: tree...
  does: code .
  examples: { bandit -r -ll src: code .; tree src }

codespell:
  preset: coding
  steeredBy: *steering
  flags:
    switch: -d --disable-colors -w --write-changes -s --summary --count -f --check-filenames -h
    text: -L --ignore-words-list -S --skip -q --quiet-level --builtin --ignore-regex
    read: -I --ignore-words --config --toml
  operands: tree...=.
  does: code .
  when: [{ flag: -w --write-changes, operands: format...=. }, { word: '@.*', also: unknown }]
  examples: { codespell -w docs: code .; tree docs; rewrite docs }
