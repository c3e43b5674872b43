# Programs that report on the machine.
printenv:
  preset: coding
  flags: { switch: -0 --null }
  operands: text...
  when:
    - { atMost: 0, does: secrets }
    - { notOperand: 'PATH|HOME|USER|LOGNAME|SHELL|PWD|TMPDIR|TERM|TZ|LANG|LC_[A-Z]+|EDITOR|CI|GOPATH|GOROOT|JAVA_HOME|NODE_ENV|VIRTUAL_ENV', does: secrets }
  examples: { printenv: secrets, printenv HOME PATH: nothing, printenv HOME API_TOKEN: secrets }

# Package shell opens env and xargs when they start a command. These entries are for when they start none.
env:
  preset: coding
  ordered: true
  flags: { switch: -0 -i -v --null --ignore-environment --debug, text: -u --unset }
  operands: text...
  does: secrets
  when: [{ notOperand: .+=.*, does: unknown }]
  examples: { env: secrets, env -u HOME CI=1: secrets, env -S run: undescribed }

xargs:
  preset: coding
  flags:
    switch: -0 -r -t -x --null --no-run-if-empty --verbose --exit --show-limits
    text: -d -E -I -L -n -P -s --delimiter --max-args --max-chars --max-procs
    read: -a --arg-file
  examples: { xargs -n 1: nothing, xargs -a a.txt: read a.txt }

date gdate:
  preset: coding
  flags:
    switch: -j -n -R -u -I? --iso-8601? --rfc-email --rfc-2822 --utc --universal --debug --resolution
    text: -d -v -z --date --rfc-3339
    name: -r --reference
    read: -f --file # on BSD, a format
    unknown: -s --set
  operands: text...
  when: [{ noFlag: -j, notOperand: '\+.*', does: unknown }] # any other operand sets the clock
  examples:
    date -u +%FT%TZ: nothing
    date -d yesterday -Iseconds: nothing
    date -s tomorrow: undescribed
    date 01010000: undescribed

cal ncal:
  preset: coding
  flags: { switch: -1 -3 -b -h -j -m -M -s -S -w -y -Y --one --three --julian --monday --sunday --week --year, text: -A -B -n --months }
  operands: text...
  examples: { cal -3: nothing }

uname:
  preset: coding
  flags:
    switch: >-
      -a -i -m -n -o -p -r -s -v --all --kernel-name --nodename --kernel-release --kernel-version --machine --processor --hardware-platform
      --operating-system
  examples: { uname -sm: nothing }

arch whoami logname hostid users nice vm_stat clear:
  preset: coding
  examples: { whoami: nothing, arch -arm64 ./run: undescribed }

hostname:
  preset: coding
  flags: { switch: -a -A -d -f -i -I -s -V --alias --all-fqdns --domain --fqdn --long --ip-address --all-ip-addresses --short }
  examples: { hostname -s: nothing, hostname other: undescribed }

id groups:
  preset: coding
  flags: { switch: -a -F -g -G -n -p -r -u -z -Z --context --group --groups --name --real --user --zero }
  operands: text...
  examples: { id -un: nothing }

who w:
  preset: coding
  flags: { switch: -a -b -d -f -h -H -i -l -m -p -q -r -s -t -T -u -w --all --boot --heading --count --short --users --no-header }
  operands: text text
  when: [{ notOperand: 'am|[iI]', does: unknown }] # a file of logins
  examples: { who -b: nothing, who am i: nothing, who a.txt: undescribed }

tty:
  preset: coding
  flags: { switch: -s --silent --quiet }
  examples: { tty -s: nothing }

nproc:
  preset: coding
  flags: { switch: --all, text: --ignore }
  examples: { nproc: nothing }

uptime:
  preset: coding
  flags: { switch: -p -s -V --pretty --since }
  examples: { uptime -p: nothing }

free:
  preset: coding
  flags:
    switch: -b -g -h -k -l -m -t -v -V -w --bytes --kilo --mega --giga --tera --kibi --mebi --gibi --tebi --human --si --lohi --total --committed --wide
    text: -c -s --count --seconds
  examples: { free -h: nothing }

locale:
  preset: coding
  flags: { switch: -a -c -k -m -v --all-locales --charmaps --category-name --keyword-name --verbose }
  operands: text...
  examples: { locale -a: nothing }

getconf:
  preset: coding
  flags: { switch: -a }
  operands: text name
  examples: { getconf PAGESIZE: nothing }

sw_vers:
  preset: coding
  style: words
  flags: { switch: -productName -productVersion -productVersionExtra -buildVersion }
  examples: { sw_vers -productVersion: nothing }

lsb_release:
  preset: coding
  flags: { switch: -a -c -d -i -r -s -v --all --codename --description --id --release --short }
  examples: { lsb_release -a: nothing }

lscpu:
  preset: coding
  flags: { switch: "-a -b -B -c -J -x -C? -e? -p? --all --online --bytes --offline --json --hex --caches? --extended? --parse?" }
  examples: { lscpu -J: nothing }

uuidgen:
  preset: coding
  flags: { switch: -r -t --random --time }
  examples: { uuidgen: nothing }

which whereis:
  preset: coding
  flags: { switch: -a -b -l -m -p -s -u --all }
  operands: name...
  examples: { which -a go node: nothing }

man whatis apropos:
  preset: coding
  steeredBy: MAN* !MANWIDTH
  flags: { switch: -a -f -i -I -k -K -w -W --regex --wildcard --names-only --location --all --whatis --apropos --where --path }
  operands: text...
  when: [{ notOperand: '\w[\w:+-]*', does: unknown }] # a file to format
  examples: { man 1 ls: nothing, man ./a.txt: undescribed, man -P ./run ls: undescribed }

# BSD's e prints each environment. On Linux, a line that makes no sense with its dashes is read again without them.
ps:
  preset: coding
  steeredBy: PS_* CMD_ENV COMMAND_MODE I_WANT_A_BROKEN_PS
  flags:
    switch: >-
      -a -A -c -d -e -f -F -h -H -j -l -L -m -M -N -P -r -S -T -v -V -w -x -y -Z
      --forest --headers --no-headers --no-header --no-heading --cumulative --context --deselect
    text: >-
      -C -g -G -o -O -p -q -s -t -u -U --pid --ppid --quick-pid --sid --tty --user --User --group --Group --format --sort
      --cols --columns --width --lines --rows
    secrets: -E
  operands: text...
  when:
    - notOperand: '[acfhjlmnruvwxHSTZ]*[koOpU]?|[\d,]+|(%cpu|%mem|pid|ppid|pgid|user|uid|comm|command|cmd|args|stat|rss|vsz|pcpu|pmem)([,=:].*)?'
      also: unknown
    - { word: '(?i).*environ.*', also: secrets }
    - { flag: -C -g -G -s -t -u -U, value: '[acfghjlmnrsuvwxHSTXZ]*e([acefghjlmnrsuvwxHSTXZ]*|.*[koOp].*[,=].*|.*[oO](args|cmd|command))', also: unknown }
    - { flag: -e, and: -c -g -G -h -m -O -r -s -S -t -T -u -U -v -x -Z, also: unknown }
    - { flag: -e, atLeast: 1, also: unknown }
    - { flag: -o --format, and: -f -F -j -l, word: '-[a-zA-Z]*e[a-zA-Z]*(o.*)?', also: unknown }
  examples:
    ps aux --sort=-%mem: nothing
    ps -ef: nothing
    ps -eo pid,etime,args: nothing
    ps -p 1 -o comm=: nothing
    ps -E: secrets
    ps auxe: undescribed
    ps -auxe: undescribed
    ps -ex: undescribed
    ps -efo args: undescribed

pgrep pidof:
  preset: coding
  flags:
    switch: >-
      -a -A -c -f -i -l -n -o -q -s -v -w -x --list-name --list-full --inverse --lightweight --count --full --ignore-case --newest --oldest --exact
      --ignore-ancestors
    text: -d -g -G -O -P -r -t -u -U --delimiter --pgroup --group --older --parent --session --terminal --euid --uid --runstates --cgroup
    read: -F --pidfile
  operands: text...
  examples: { pgrep -fl node: nothing, pgrep --signal 9 node: undescribed }

lsof:
  preset: coding
  flags:
    switch: -a -b -h -l -n -N -P -R -t -U -v -V -w -X +w +L +L1 -F? -g? -i? -o? -s? -T?
    text: -c -d -p -u +c
    list: +d +D
  operands: name...
  when:
    - { word: '.*@.*', also: unknown } # a host to look up
    - { operand: '\+.*', also: unknown }
  examples: { "lsof -nP -iTCP -sTCP:LISTEN": nothing, "lsof -ti :3000": nothing, lsof +D src: list src, lsof -Db: undescribed }

netstat:
  preset: coding
  flags: { switch: -4 -6 -a -e -i -l -n -o -p -r -s -t -u -v -w -W -x --all --listening --numeric --program --route --statistics --tcp --udp }
  operands: text
  examples: { netstat -tlnp: nothing }

ss:
  preset: coding
  flags: { switch: -4 -6 -a -e -H -i -l -m -n -o -p -s -t -u -w -x --all --listening --numeric --processes --summary --tcp --udp --no-header }
  examples: { ss -ltnp: nothing, ss -K: undescribed }

pstree:
  preset: coding
  flags: { switch: -a -A -c -g -h -l -n -p -s -t -T -u -U --arguments --ascii --long --show-pids --show-parents }
  operands: text
  examples: { pstree -p: nothing }

lsblk:
  preset: coding
  flags: { switch: -a -b -d -f -J -l -m -n -p -P -r -S -t --all --bytes --fs --json --list --noheadings --paths, text: -e -I -o -x --output }
  operands: name...
  examples: { lsblk -o NAME: nothing }

pinky:
  preset: coding
  flags: { switch: -f -i -q -s -w }
  operands: text...
  examples: { pinky -q: nothing }

dircolors:
  preset: coding
  flags: { switch: -b -c -p --sh --bourne-shell --csh --c-shell --print-database --print-ls-colors }
  operands: read
  examples: { dircolors -p: nothing }

stty:
  preset: coding
  flags: { switch: -a -g --all --save }
  commands: { size speed: {} }
  examples: { stty -a: nothing, stty raw: undescribed }

tput:
  preset: coding
  commands:
    cols lines colors bold sgr0 longname: {}
    setaf setab: { operands: text }
  examples: { tput cols: nothing }
