# Filters that print what they read.
cat gcat:
  preset: coding
  flags:
    switch: -A -b -e -E -l -n -s -t -T -u -v --show-all --number-nonblank --show-ends --number --squeeze-blank --show-tabs --show-nonprinting
  operands: read...
  examples: { cat -n a.txt - b.txt: read a.txt; read b.txt, cat $file: undescribed }

head ghead:
  preset: coding
  style: posix
  flags: { switch: "-q -v -z -# --quiet --silent --verbose --zero-terminated", text: -c -n --bytes --lines }
  operands: read...
  examples: { head -20 a.txt: read a.txt, head a.txt -c 99: read a.txt, head a.txt -n ../b.txt: undescribed }

tail gtail:
  preset: coding
  style: posix
  flags:
    switch: "-f -F -q -r -v -z -# --follow? --quiet --silent --retry --verbose --zero-terminated"
    text: -b -c -n -s --bytes --lines --max-unchanged-stats --pid --sleep-interval
  operands: read...
  examples: { tail -n +2 a.txt: read a.txt, tail -5: nothing }

sort gsort:
  preset: coding
  flags:
    switch: >-
      -b -c -C -d -f -g -h -i -m -M -n -r -R -s -u -V -z --ignore-leading-blanks --dictionary-order --ignore-case --general-numeric-sort
      --ignore-nonprinting --month-sort --human-numeric-sort --numeric-sort --random-sort --reverse --version-sort --check? --debug --merge
      --stable --unique --zero-terminated --radixsort --mergesort --qsort --heapsort --mmap
    text: -k -S -t --key --buffer-size --field-separator --sort --batch-size --parallel
    read: --random-source
    write: -o --output -T --temporary-directory
    unknown: --compress-program --files0-from
  operands: read...
  examples:
    sort -t, -k2,2nr a.txt: read a.txt
    sort -uo b.txt a.txt: read a.txt; write b.txt
    sort --compress-program=./run a.txt: undescribed

uniq:
  preset: coding
  flags:
    switch: -c -d -D -i -u -z --count --repeated --all-repeated? --group? --ignore-case --unique --zero-terminated
    text: -f -s -w --skip-fields --skip-chars --check-chars
  operands: read write
  when: [{ first: '\+\d+', also: unknown }] # an old way to write -s
  examples:
    uniq -c a.txt: read a.txt
    uniq - b.txt: write b.txt
    uniq *.txt: undescribed

wc:
  preset: coding
  flags: { switch: -c -l -L -m -w --bytes --chars --lines --max-line-length --words, text: --total }
  operands: read...
  examples: { wc -l a.txt: read a.txt, wc --files0-from=names: undescribed }

cut:
  preset: coding
  style: posix
  flags:
    switch: -n -s -w -z --complement --only-delimited --zero-terminated
    text: -b -c -d -f --bytes --characters --delimiter --fields --output-delimiter
  operands: read...
  examples: { "cut -d: -f1 a.txt": read a.txt, cut -d= -f2: nothing }

tr:
  preset: coding
  style: plain
  operands: anything...
  examples: { tr -d '\n': nothing }

sed gsed:
  preset: coding
  flags:
    switch: >-
      -a -b -E -n -r -s -u -z --quiet --silent --debug --posix --regexp-extended --separate --sandbox --unbuffered
      --null-data --zero-terminated --binary
    backup: -i? --in-place?
    sed: &script -e --expression
    text: -l --line-length
  operands: sed read...
  when:
    - { flag: *script, operands: read... }
    - { flag: &inPlace -i --in-place, operands: sed edit... }
    # BSD takes the word after -i for the backup's suffix, and then the next for the script.
    - { flag: -i, first: "", operands: text sed edit... }
    - { flag: -i, and: -n --quiet --silent, first: "", also: unknown }
    - { flag: -i, operand: '(.*[;{\n/$\dgpI!])?\s*w( +|/|\.\.?/|\.\w+/)\S+', also: unknown }
    - { flag: *inPlace, and: *script, operands: edit... }
    - { flag: *inPlace, notValue: '[\w.~-]*', also: unknown } # with * or /, it names another file
    - { flag: -l, notValue: '\d+', also: unknown } # a switch on BSD
  examples:
    sed -n 1,20p a.txt: read a.txt
    sed -e s/a/b/ -e /c/d a.txt: read a.txt
    sed -i.bak s/old/new/ a.txt: read a.txt; write a.txt; write a.txt.bak
    sed -i '' s/a/b/ a.txt: read a.txt; write a.txt
    sed -i'old/*' s/a/b/ a.txt: undescribed
    sed -i p 'w b.txt' a.txt: undescribed
    sed 's/a/b/w b.txt' a.txt: undescribed
    sed -f edits.sed a.txt: undescribed

awk gawk mawk nawk:
  preset: coding
  ordered: true
  steeredBy: AWK* GAWK*
  flags:
    # BSD skips a flag that it does not know, and would take its value for the script.
    switch: -V --characters-as-bytes --traditional --bignum --posix --sandbox --re-interval --csv
    text: -F -v
  operands: awk read...
  examples:
    "awk -F: -v n=2 '$3 > n {print $1}' a.txt": read a.txt
    awk '{print > "b.txt"}' a.txt: undescribed
    awk 'BEGIN {system("id")}': undescribed
    awk 'BEGIN {print ENVIRON["TOKEN"]}': secrets
    awk '/total/ {getline; print}' a.txt: read a.txt
    awk '{getline line < "b.txt"}': undescribed
    awk '{"id" | getline}': undescribed
    awk -f report.awk a.txt: undescribed

tac:
  preset: coding
  flags: { switch: -b -r --before --regex, text: -s --separator }
  operands: read...
  examples: { tac a.txt: read a.txt }

rev tsort:
  preset: coding
  operands: read...
  examples: { rev a.txt: read a.txt }

nl:
  preset: coding
  style: posix
  flags:
    switch: -p --no-renumber
    text: >-
      -b -d -f -h -i -l -n -s -v -w --body-numbering --section-delimiter --footer-numbering --header-numbering --line-increment --join-blank-lines
      --number-format --number-separator --starting-line-number --number-width
  operands: read...
  examples: { nl -ba a.txt: read a.txt }

paste:
  preset: coding
  style: posix
  flags: { switch: -s -z --serial --zero-terminated, text: -d --delimiters }
  operands: read...
  examples: { paste -sd+ a.txt: read a.txt }

join:
  preset: coding
  style: posix
  flags: { switch: -i -z --ignore-case --check-order --nocheck-order --header --zero-terminated, text: -1 -2 -a -e -j -o -t -v }
  operands: read...
  examples: { join -1 2 a.txt b.txt: read a.txt; read b.txt }

fold:
  preset: coding
  style: posix
  flags: { switch: "-b -c -s -# --bytes --characters --spaces", text: -w --width }
  operands: read...
  examples: { fold -sw 80 a.txt: read a.txt }

fmt:
  preset: coding
  style: posix
  flags: { switch: "-c -m -n -p -s -t -u -# --crown-margin --split-only --tagged-paragraph --uniform-spacing", text: -g -w --goal --width --prefix }
  operands: read...
  when: [{ flag: -p, and: -g -w --goal --width --prefix, also: unknown }] # -p takes a value only on GNU
  examples: { fmt -w 72 a.txt: read a.txt }

expand unexpand:
  preset: coding
  style: posix
  flags: { switch: "-a -i -# --all --initial --first-only", text: -t --tabs }
  operands: read...
  examples: { expand -t 4 a.txt: read a.txt }

pr:
  preset: coding
  style: posix
  flags:
    switch: >-
      -a -c -d -f -F -J -m -r -t -T -v -# -e? -i? -n? -s? -S? --across --show-control-chars --double-space --form-feed --join-lines --merge
      --no-file-warnings --omit-header --omit-pagination --show-nonprinting --expand-tabs? --output-tabs? --number-lines? --separator? --sep-string?
    text: -D -h -l -N -o -w -W --columns --date-format --header --length --first-line-number --indent --width --page-width --pages
  operands: read...
  examples: { pr -2 -t a.txt: read a.txt }

column:
  preset: coding
  style: posix
  flags:
    switch: -d -e -J -L -m -n -t -x --table --table-noheadings --table-header-repeat --table-maxout --keep-empty-lines --json --fillrows
    text: &valued >-
      -c -C -E -H -i -l -N -o -O -p -r -R -s -S -T -W --output-width --output-separator --separator --tree --tree-id --tree-parent --table-name
      --table-order --table-columns --table-columns-limit --table-noextreme --table-hide --table-right --table-truncate --table-wrap
  operands: read...
  when: [{ flag: -n, and: *valued, also: unknown }] # -n takes a value only in util-linux
  examples: { "column -t -s, a.txt": read a.txt }

col colrm:
  preset: coding
  flags: { switch: -b -f -h -p -x --no-backspaces --fine --tabs --pass --spaces, text: -l --lines }
  operands: text...
  examples: { col -bx: nothing }

shuf:
  preset: coding
  flags:
    switch: -e -r -z --echo --repeat --zero-terminated
    text: -i -n --input-range --head-count
    read: --random-source
    write: -o --output
  operands: read
  when: [{ flag: -e --echo, operands: text... }]
  examples: { shuf -n 1 a.txt: read a.txt, shuf -e a b -o b.txt: write b.txt }

iconv:
  preset: coding
  style: posix
  flags: { switch: -c -l -s --list --silent --verbose, text: -f -t --from-code --to-code, write: -o --output }
  operands: read...
  when: [{ flag: -f -t --from-code --to-code, notValue: '[\w:-]+(//\w*)*', also: unknown }] # a file of characters
  examples: { iconv -f latin1 -t utf-8 a.txt: read a.txt }

less more:
  preset: coding
  steeredBy: LESS* MORE
  flags:
    switch: >-
      -c -e -E -f -F -g -G -i -I -J -K -L -m -M -n -N -q -Q -r -R -s -S -u -U -V -w -W -X -# --chop-long-lines --ignore-case --LINE-NUMBERS --no-init
      --quit-if-one-screen --RAW-CONTROL-CHARS --raw-control-chars --squeeze-blank-lines
  operands: read...
  when: [{ operand: '\+(.*[^\dGF].*)', also: unknown }] # a command to start with
  examples: { less -N a.txt: read a.txt, less '+!id' a.txt: undescribed, less -o b.txt: undescribed }

bat batcat:
  preset: coding
  steeredBy: BAT_* LESS* !BAT_THEME !BAT_STYLE
  flags:
    switch: >-
      -A -d -f -h -L -n -p -P -s -S -u -V --show-all --plain --diff --number --force-colorization --list-languages --list-themes --no-paging
      --squeeze-blank --chop-long-lines --unbuffered --no-config
    text: >-
      -H -l -m -r --language --highlight-line --file-name --diff-context --tabs --wrap --terminal-width --color --italic-text --decorations --paging
      --map-syntax --theme --style --line-range --nonprintable-notation --strip-ansi --binary --ignored-suffix
      --theme-light --theme-dark --squeeze-limit
  operands: read...
  when: [{ first: cache, also: unknown }]
  examples: { bat -p -r 1:20 a.txt: read a.txt, bat --pager ./run a.txt: undescribed, bat cache: undescribed }

seq expr factor numfmt yes sleep:
  preset: coding
  style: plain
  operands: anything...
  examples: { seq -w 1 $count: nothing, expr 1 + 2: nothing, sleep 0.1: nothing }

bc:
  preset: coding
  steeredBy: BC_ENV_ARGS
  flags: { switch: -h -l -q -s -v -w --mathlib --quiet --standard --warn }
  operands: read...
  examples: { bc -l: nothing }

ptx:
  preset: coding
  flags: { switch: -A -f -O -r -R -T --auto-reference --ignore-case --references, text: -g -S -w -W --gap-size --width, read: -b -i -o }
  operands: read
  examples: { ptx -w 60 a.txt: read a.txt, ptx -G a.txt b.txt: undescribed }
