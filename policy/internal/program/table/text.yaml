# Filters that print what they read.
cat gcat:
  preset: coding
  flags:
    switch: -A -b -e -E -l -n -s -t -T -u -v --show-all --number-nonblank --show-ends --number --squeeze-blank --show-tabs --show-nonprinting
  operands: read...
  examples: { cat -n a.txt - b.txt: read a.txt; read b.txt, cat $file: undescribed }

head ghead:
  preset: coding
  flags: { switch: "-q -v -z -# --quiet --silent --verbose --zero-terminated", text: -c -n --bytes --lines }
  operands: read...
  examples: { head -20 a.txt: read a.txt, head -c 99 a.txt: read a.txt }

tail gtail:
  preset: coding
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
      -a -b -E -n -r -s -u -z -i? --in-place? --quiet --silent --debug --posix --regexp-extended --separate --sandbox --unbuffered
      --null-data --zero-terminated --binary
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
    # Any other suffix could turn the backup into a file that matters.
    - { flag: *inPlace, notValue: '([._](bak|bk|backup|orig|old|tmp|save)\d*|~)?', also: unknown }
    - { flag: -l, notValue: '\d+', also: unknown } # a switch on BSD
  examples:
    sed -n 1,20p a.txt: read a.txt
    sed -e s/a/b/ -e /c/d a.txt: read a.txt
    sed -i.bak s/old/new/ a.txt: read a.txt; write a.txt
    sed -i '' s/a/b/ a.txt: read a.txt; write a.txt
    sed -i.json s/a/b/ settings: undescribed
    sed -i p 'w b.txt' a.txt: undescribed
    sed 's/a/b/w b.txt' a.txt: undescribed
    sed -f edits.sed a.txt: undescribed
