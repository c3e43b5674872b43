# The shell's own commands. Package shell follows the folders and variables that they change.
define:
  - &steers { preset: coding, style: plain, operands: anything... }

cd pushd popd dirs:
  <<: *steers
  examples: { cd src: nothing, 'pushd "$dir"': nothing }

echo printf:
  preset: coding
  style: plain
  operands: printed...
  examples: { echo -n .env: nothing, 'printf "%s\n" $name': nothing }

test [:
  <<: *steers
  examples: { test -f .env: nothing, '[ -n "$name" ]': nothing }

"true : false exit return shift break continue wait":
  <<: *steers
  examples: { "true": nothing, exit 1: nothing, wait $pid: nothing }

pwd:
  preset: coding
  flags: { switch: -L -P -W --logical --physical }
  examples: { pwd -P: nothing }

set:
  preset: coding
  style: plain
  operands: text...
  when:
    - { notFirst: --, notOperand: '[-+][abefhmuvxCET]*o?|errexit|nounset|pipefail|xtrace|verbose|noclobber|noglob|errtrace|functrace|allexport', does: unknown }
    - { atMost: 0, does: secrets }
  examples:
    set -euo pipefail: nothing
    set +e: nothing
    set -- a b: nothing
    set: secrets
    set $options: undescribed
    set -o globdots: undescribed

export:
  preset: coding
  flags: { switch: -n, secrets: -p }
  operands: text...
  when: [{ atMost: 0, does: secrets }]
  examples: { export CI=1: nothing, export: secrets, export -p: secrets }

declare typeset local readonly:
  preset: coding
  flags: { switch: -a -A -g -i -l -r -u -x -F, secrets: -p -f }
  operands: text...
  when:
    - { atMost: 0, noFlag: -F, does: secrets }
    - { word: '[A-Z_][A-Z0-9_]*', does: secrets } # zsh prints a variable that is only named
  examples:
    local count=0: nothing
    declare -A seen: nothing
    declare -x: secrets
    declare -p name: secrets
    typeset API_TOKEN: secrets

unset:
  preset: coding
  flags: { switch: -v -f }
  operands: text...
  examples: { unset name: nothing }

read:
  preset: coding
  flags: { switch: -r -s -e, text: -a -d -i -n -N -p -t -u }
  operands: text...
  examples: { read -r first rest: nothing }

mapfile readarray:
  preset: coding
  flags: { switch: -t, text: -d -n -O -s -u }
  operands: text
  examples: { mapfile -t lines: nothing, mapfile -C run lines: undescribed }

getopts:
  preset: coding
  style: plain
  operands: text...
  examples: { getopts ab option: nothing }

type:
  preset: coding
  flags: { switch: -a -f -p -P -t -w }
  operands: name...
  examples: { type -a go: nothing }

command:
  preset: coding
  ordered: true
  flags: { switch: -p -v -V }
  operands: name...
  when: [{ noFlag: -v -V, does: unknown }]
  examples: { command -v go: nothing, command go: undescribed }

hash:
  preset: coding
  flags: { switch: -r -l -t }
  operands: text...
  examples: { hash -r: nothing, hash -p ./a go: undescribed }

jobs:
  preset: coding
  flags: { switch: -l -n -p -r -s }
  operands: text...
  examples: { jobs -l: nothing, jobs -x rm a: undescribed }

umask:
  preset: coding
  flags: { switch: -p -S }
  examples: { umask: nothing, umask 000: undescribed }

ulimit:
  preset: coding
  flags: { switch: -a -H -S -c -d -e -f -i -l -m -n -p -q -r -s -t -u -v -x }
  examples: { ulimit -n: nothing, ulimit -c unlimited: undescribed }

source .:
  preset: coding
  ordered: true
  operands: script passed...
  when: [{ first: '(.*/)?\.?(venv|env)/bin/activate', operands: code }]
  examples:
    source .venv/bin/activate: code .venv/bin/activate
    source setup.sh: task setup.sh; code setup.sh
    . /dev/stdin: undescribed

bash sh dash zsh ksh:
  preset: coding
  ordered: true
  flags:
    switch: -c -e -n -u -v -x --norc --noprofile --posix
    text: -o
  operands: script passed...
  when:
    - { flag: -n, operands: read text... }
    - { flag: -c, operands: text anything..., also: unknown }
    - { flag: -o, notValue: errexit|nounset|pipefail|xtrace|verbose, also: unknown }
    - { first: '\+.*|-', also: unknown } # +n undoes -n
    - { atMost: 0, also: unknown }
  examples:
    bash -x run.sh fast: task run.sh; code run.sh
    sh -n run.sh: read run.sh
    bash -n +n run.sh: undescribed
    bash --version: nothing
    bash: undescribed

shopt:
  preset: coding
  flags: { switch: -o -p -q }
  operands: text...
  examples: { shopt -p: nothing, shopt -s dotglob: undescribed }
