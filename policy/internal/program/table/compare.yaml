diff colordiff:
  preset: coding
  flags:
    switch: >-
      -a -b -B -c -d -e -E -i -n -N -p -P -q -r -s -t -T -u -v -w -y -Z -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --normal --brief --report-identical-files
      --context? --unified? --ed --rcs --side-by-side --left-column --suppress-common-lines --show-c-function --expand-tabs --initial-tab
      --suppress-blank-empty --recursive --no-dereference --new-file --unidirectional-new-file --ignore-file-name-case --no-ignore-file-name-case
      --ignore-case --ignore-tab-expansion --ignore-trailing-space --ignore-space-change --ignore-all-space --ignore-blank-lines --text
      --strip-trailing-cr --minimal --speed-large-files --color? --binary
    text: >-
      -C -D -F -I -L -S -U -W -x --width --show-function-line --label --tabsize --exclude --starting-file --ignore-matching-lines --ifdef
      --line-format --old-line-format --new-line-format --unchanged-line-format --*-group-format --horizon-lines --palette
    read: -X --exclude-from
    all: --from-file --to-file
  operands: read...
  when:
    - { flag: -r --recursive, operands: all... }
    - { flag: -r --recursive, noFlag: --no-dereference, also: unknown } # it follows links out of the trees
    # What has no extension may be a folder, whose files are compared even without -r.
    - { notOperand: '.*[^/]\.\w+|-|/dev/.*', operands: all... }
  examples:
    diff -u a.txt b.txt: read a.txt; read b.txt
    diff -rq --no-dereference src copy: all src; all copy
    diff -r src copy: undescribed
    diff -N . copy: all .; all copy

diff3:
  preset: coding
  flags:
    switch: -3 -a -A -e -E -i -m -T -x -X --show-all --ed --show-overlap --easy-only --overlap-only --merge --text --strip-trailing-cr --initial-tab
    text: -L --label
  operands: read read read
  examples: { diff3 -m a.txt b.txt c.txt: read a.txt; read b.txt; read c.txt, diff3 --diff-program=./run a b c: undescribed }

sdiff:
  preset: coding
  flags: { switch: -a -b -B -d -E -i -l -s -t -W -Z --ignore-case --left-column --suppress-common-lines --strip-trailing-cr --text, text: -I -w --width }
  operands: all all
  examples: { sdiff -s a.txt b.txt: all a.txt; all b.txt, sdiff -o c.txt a.txt b.txt: undescribed }

cmp:
  preset: coding
  flags: { switch: -b -h -l -s -v -x -z --print-bytes --verbose --quiet --silent, text: -i -n --ignore-initial --bytes }
  operands: read read text text
  examples: { cmp -s a.txt b.txt: read a.txt; read b.txt }

comm:
  preset: coding
  flags: { switch: -1 -2 -3 -i -z --check-order --nocheck-order --total --zero-terminated, text: --output-delimiter }
  operands: read read
  examples: { comm -12 a.txt b.txt: read a.txt; read b.txt }

patch:
  preset: coding
  steeredBy: PATCH_* SIMPLE_BACKUP_SUFFIX
  flags:
    switch: -f -l -N -R -s -t -u --batch --dry-run --force --forward --ignore-whitespace --quiet --reverse --silent --unified --verbose
    text: -F -p --fuzz --strip
    read: -i --input
    cd: -d --directory
  operands: edit read
  does: unpack .
  when: [{ flag: --dry-run, operands: read read, does: read . }]
  examples:
    patch -p1 -i fix.diff: read fix.diff; unpack .
    patch --dry-run -p1 -i fix.diff: read fix.diff; read .
