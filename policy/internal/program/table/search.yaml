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

find gfind:
  preset: coding
  style: words
  flags:
    switch: >-
      ( ) ! , -not -a -and -o -or -H -L -P -E -X -d -s -x -O0 -O1 -O2 -O3 -daystart -follow -nowarn -warn -depth -mount -xdev -noleaf
      -ignore_readdir_race -noignore_readdir_race -empty -executable -readable -writable -false -true -nouser -nogroup -acl -xattr -sparse
      -print -print0 -ls -prune -quit
    text: >-
      -maxdepth -mindepth -regextype -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -used -fstype -gid -group -uid -user -inum -links
      -lname -ilname -perm -size -type -xtype -context -flags -xattrname -printf -newer*t
    name: -newer -anewer -cnewer -mnewer -Bnewer -samefile -newer*a -newer*c -newer*m -newer*B
    select: -name -iname -path -ipath -wholename -iwholename -regex -iregex
    write: -fprint -fprint0 -fls
    write text: -fprintf
    inner: -exec -execdir -ok -okdir
    loses: -delete
  operands: list...=.
  when:
    - { flag: -delete, operands: rewrite...=. }
    - { flag: --, also: unknown } # its tests and actions still follow
  examples:
    find src -type f -name '*.go' -not -empty: list src; select *.go
    find \( -newermt yesterday -o -size +1M \) -print: list .
    find src -fprint names: list src; write names
    find src -name '*.tmp' -delete: rewrite src; select *.tmp; loses
    find -- src -delete: undescribed
    find -files0-from names: undescribed
