grep egrep fgrep:
  preset: coding
  steeredBy: GREP_OPTIONS
  flags:
    switch: >-
      -E -F -G -P -i -y -v -w -x -c -L -l -o -q -s -b -H -h -n -T -Z -z -a -I -U -r -R -V -#
      --extended-regexp --fixed-strings --basic-regexp --perl-regexp --ignore-case --no-ignore-case --invert-match --word-regexp --line-regexp
      --count --color? --colour? --files-without-match --files-with-matches --only-matching --quiet --silent --no-messages --byte-offset
      --with-filename --no-filename --line-number --initial-tab --null --null-data --text --binary --line-buffered --no-group-separator
      --recursive --dereference-recursive
    text: >-
      -e -m -A -B -C -D --regexp --max-count --label --after-context --before-context --context --group-separator --binary-files --devices
      --exclude --exclude-dir
    read: -f --file --exclude-from
    select: --include
  operands: text read...
  when:
    - { flag: &given -e --regexp -f --file, operands: read... }
    - { flag: &recursive -r -R --recursive --dereference-recursive, noFlag: *given, operands: text all...=. }
    - { flag: *recursive, and: *given, operands: all...=. }
  examples:
    grep -n total a.go b.go: read a.go; read b.go
    grep -A3 -e x -e y a.go: read a.go
    grep -r "" ~: all ~
    grep -rn --include='*.go' total: all .; select *.go
    grep -r -f patterns src: read patterns; all src
    grep x src/*.go: read src/*.go
    grep "^func $name" a.go: read a.go
    grep "$pattern" a.go: undescribed
    grep x $file: undescribed
    grep -d recurse x .: undescribed
