# Programs that list, make, copy and remove files.
ls dir vdir gls:
  preset: coding
  flags:
    # -D, -I, -T and -w take a value on only one of GNU and BSD. As switches, they leave it to be judged as a file.
    switch: >-
      -a -A -b -B -c -C -d -D -e -f -F -g -G -h -H -i -I -k -l -L -m -n -N -o -O -p -P -q -Q -r -R -s -S -t -T -u -U -v -w -W -x -X -y -Z -@ -% -,
      -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --all --almost-all --author --escape --ignore-backups --color? --colour? --directory --dired --classify?
      --file-type --full-time --group-directories-first --no-group --human-readable --si --dereference-command-line
      --dereference-command-line-symlink-to-dir --hyperlink? --inode --kibibytes --dereference --numeric-uid-gid --literal
      --hide-control-chars --show-control-chars --quote-name --reverse --recursive --size --context --zero
    text: &valued --block-size --format --hide --indicator-style --ignore --quoting-style --sort --time --time-style --tabsize --width
  operands: name...
  when:
    - { flag: &deep -R --recursive, operands: list...=. }
    - { flag: *deep, and: -L --dereference, also: list / } # links may lead anywhere
    - { flag: *deep, and: -D -I -T -w, also: list . }
    - { flag: *valued, and: -D -I, word: "-[^-]*R.*|--recursive", also: unknown }
  examples:
    ls -la .env src/*.go: nothing
    ls -R: list .
    ls -lR src: list src
    ls -RL src: list src; list /
    ls $flags src: undescribed

stat gstat:
  preset: coding
  flags:
    switch: -L -f -t -F -l -n -q -r -s -x --dereference --file-system --terse
    text: -c --format --printf --cached
  operands: name...
  examples: { stat -c %s a.txt: nothing, stat -f %z a.txt: nothing }

du:
  preset: coding
  flags:
    switch: >-
      -0 -a -A -b -c -D -g -h -H -k -l -L -m -n -P -r -s -S -x --null --all --apparent-size --bytes --total --dereference-args --human-readable
      --inodes --dereference --count-links --no-dereference --separate-dirs --si --summarize --time? --one-file-system
    text: -B -d -I -t --block-size --max-depth --threshold --time-style --exclude
    read: -X --exclude-from
  operands: list...=.
  when: [{ flag: -L --dereference, noFlag: -s --summarize, also: unknown }, { flag: -s --summarize, operands: name... }]
  examples: { du -sh src: nothing, du -a: list ., du -aL: undescribed, du --files0-from=names: undescribed }

df:
  preset: coding
  flags:
    switch: -a -b -c -g -h -H -i -I -k -l -m -n -P -T -v -Y --all --human-readable --si --inodes --local --sync --no-sync --output? --portability --total --print-type
    text: -B -t -x --block-size --type --exclude-type
  operands: name...
  examples: { df -h .: nothing }

basename dirname:
  preset: coding
  style: plain
  operands: anything...
  examples: { basename src/a.go .go: nothing, dirname $file: nothing }

realpath readlink grealpath greadlink pathchk:
  preset: coding
  style: plain
  operands: anything...
  examples: { readlink -f a.txt: nothing, realpath --relative-to=. src: nothing }

mkdir:
  preset: coding
  style: posix
  flags: { switch: -p -v --parents --verbose, text: -m --mode }
  operands: write...
  examples: { mkdir -p a/b c: write a/b; write c }

rmdir:
  preset: coding
  flags: { switch: -p -v --parents --verbose --ignore-fail-on-non-empty }
  operands: write...
  examples: { rmdir old: write old }

touch:
  preset: coding
  style: posix
  flags: { switch: -a -c -f -h -m --no-create --no-dereference, text: -A -d -t --date --time, name: -r --reference }
  operands: write...
  examples: { touch -r a.txt b.txt: write b.txt }

mktemp:
  preset: coding
  flags: { switch: -d -q -t -u --directory --quiet --dry-run, text: --suffix, write: "-p --tmpdir?" }
  operands: write # the template; without one the file has a new name in the temporary folder
  when:
    - { flag: -t, operands: text }
    - { flag: -t -p --tmpdir, operand: .*/.*, also: unknown }
    - { noFlag: -t, notOperand: '/tmp/[\w.-]+', also: unknown } # the new name is not on the line
  examples: { mktemp -d: nothing, mktemp a.XXXXXX: undescribed }

rm:
  preset: coding
  flags: { switch: "-d -f -i -I -r -R -v -x --force --interactive? --one-file-system --preserve-root? --recursive --dir --verbose" }
  operands: remove...
  when: [{ flag: -r -R --recursive, operands: wipe... }]
  examples:
    rm *.log: write *.log
    rm src/*.go: wipe src/*.go
    rm -f a.txt: write a.txt
    rm -rf dist: wipe dist
    rm $files: undescribed
    rm -r --no-preserve-root old: undescribed

unlink:
  preset: coding
  operands: write
  examples: { unlink a.txt: write a.txt }

shred:
  preset: coding
  flags: { switch: "-f -u -v -x -z --force --remove? --verbose --exact --zero", text: -n -s --iterations --size }
  operands: write...
  does: loses
  examples: { shred -u a.txt: write a.txt; loses }

truncate:
  preset: coding
  style: posix
  flags: { switch: -c -o --no-create --io-blocks, text: -s --size, name: -r --reference }
  operands: write...
  does: loses
  examples: { truncate -s 0 a.log: write a.log; loses }

cp:
  preset: coding
  style: posix
  flags:
    switch: >-
      -a -c -f -i -n -p -r -R -T -u -v -x -X --archive --force --interactive --no-clobber --preserve? --recursive --reflink?
      --no-target-directory --update? --verbose --one-file-system --strip-trailing-slashes
    text: --no-preserve --sparse
    into: &target -t --target-directory
  operands: read... into
  when:
    - { flag: *target, operands: read... }
    - { flag: &trees -a -r -R --archive --recursive, operands: all... unpack }
    - { flag: *trees, and: *target, operands: all..., also: unknown }
  examples:
    cp a.txt b.txt: read a.txt; write b.txt
    cp a.txt b.txt src: read a.txt; read b.txt; write src/a.txt; write src/b.txt
    cp -r src copy: all src; unpack copy
    cp -RL src copy: undescribed
    cp -s a.txt b.txt: undescribed
    cp --suffix=.json -b a.txt b: undescribed

mv:
  preset: coding
  flags:
    switch: -f -h -i -n -T -u -v --force --interactive --no-clobber --no-target-directory --update? --verbose --strip-trailing-slashes
    into: *target
  operands: move... into
  when: [{ flag: *target, operands: move... }]
  examples:
    mv a.txt b.txt: read a.txt; move a.txt; move b.txt
    mv -t src/ a.txt: read a.txt; move a.txt; move src/a.txt

ln link:
  preset: coding
  flags: { switch: -f -h -i -n -r -s -T -v --force --interactive --no-dereference --relative --symbolic --no-target-directory --verbose }
  operands: linked... into
  when: [{ atMost: 1, also: into . }]
  examples:
    ln -s a.txt b.txt: read a.txt; move a.txt; move b.txt
    ln -s src/a.txt: read src/a.txt; move src/a.txt; move a.txt

install:
  preset: coding
  style: posix
  flags: { switch: -c -C -d -D -p -T -v --no-target-directory --compare --directory --preserve-timestamps --verbose, text: -m --mode, into: *target }
  operands: read... into
  when:
    - { flag: *target, operands: read... }
    - { flag: -d --directory, operands: write... }
    - { flag: -m --mode, notValue: '0?[0-7][0145][0145]', also: unknown }
  examples:
    install -m 755 a.txt b.txt: read a.txt; write b.txt
    install -s --strip-program=./run a.txt b.txt: undescribed

chmod:
  preset: coding
  flags: { switch: -c -f -v -x -R --changes --silent --quiet --verbose --recursive }
  operands: text write...
  when:
    # A mode that lets others write, or that lends the owner's rights, is left to a person.
    - { noFlag: -x, notFirst: '0?[0-7][0-7][0145]|(([ugoa]*-[rwxXst]+|[ugoa]*[+=][rxX]*|[ug]*[+=][rwxX]+),?)+', also: unknown }
    - { flag: -x, operands: write... }
    - { flag: -R --recursive, operands: rewrite..., also: unknown }
  examples:
    chmod +x run.sh: write run.sh
    chmod -x run.sh: write run.sh
    chmod 644 a.txt: write a.txt
    chmod u+s run.sh: undescribed
    chmod -R 755 src: undescribed

tee:
  preset: coding
  flags: { switch: "-a -i -p --append --ignore-interrupts --output-error?" }
  operands: write...
  examples: { tee -a a.log: write a.log, tee /dev/stderr: nothing }

dd:
  preset: coding
  flags:
    read: if if=*
    write: of of=*
    text: bs bs=* ibs ibs=* obs obs=* cbs cbs=* count count=* skip skip=* seek seek=* conv conv=* status status=* iflag iflag=* oflag oflag=*
  when: [{ flag: of, also: loses }]
  examples:
    dd if=src/a.txt bs=1 count=4: read src/a.txt
    dd if=a.txt of=b.txt: read a.txt; write b.txt; loses

# The names of the pieces are not on the line.
split:
  preset: coding
  flags:
    switch: -d -e -u -x --numeric-suffixes? --hex-suffixes? --elide-empty-files --unbuffered --verbose
    text: -a -b -C -l -n -p -t --suffix-length --bytes --line-bytes --lines --number --separator
  operands: read unpack=.
  examples:
    split -l 10 a.txt: read a.txt; unpack .
    split --filter=./run a.txt: undescribed

csplit:
  preset: coding
  flags: { switch: -k -s -z --keep-files --quiet --silent --elide-empty-files --suppress-matched, text: -n --digits, unpack: -f --prefix }
  operands: read text...
  does: unpack .
  examples: { csplit a.txt 10: read a.txt; unpack . }

mkfifo:
  preset: coding
  style: posix
  flags: { text: -m --mode }
  operands: write...
  examples: { mkfifo pipe: write pipe }

sync:
  preset: coding
  flags: { switch: -d -f --data --file-system }
  operands: name...
  examples: { sync: nothing }
