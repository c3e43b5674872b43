# A search that follows the links in its tree can read anything, so it is never described.
grep egrep fgrep ggrep:
  preset: coding
  steeredBy: GREP_OPTIONS
  flags:
    switch: >-
      -E -F -G -P -i -y -v -w -x -c -L -l -o -q -s -b -H -h -n -T -Z -z -a -I -U -r -R -V -u -J -O -p -S -# -0 -1 -2 -3 -4 -5 -6 -7 -8 -9
      --extended-regexp --fixed-strings --basic-regexp --perl-regexp --ignore-case --no-ignore-case --invert-match --word-regexp --line-regexp
      --count --color? --colour? --files-without-match --files-with-matches --only-matching --quiet --silent --no-messages --byte-offset
      --with-filename --no-filename --line-number --initial-tab --null --null-data --text --binary --line-buffered --no-group-separator
      --recursive --dereference-recursive --mmap --unix-byte-offsets
    text: >-
      -e -m -A -B -C -d -D --regexp --max-count --label --after-context --before-context --context --group-separator --binary-files --devices
      --directories --exclude --exclude-dir --include-dir
    read: -f --file --exclude-from
    select: --include
  operands: text read...
  when:
    - { flag: &given -e --regexp -f --file, operands: read... }
    - { flag: &recursive -r -R --recursive --dereference-recursive, noFlag: *given, operands: text all...=. }
    - { flag: *recursive, and: *given, operands: all...=. }
    - { flag: --include, and: --exclude --exclude-from, also: select * } # after an exclusion, a file that nothing matches is read
    - { flag: -R -S --dereference-recursive, also: unknown }
    - { flag: -d --directories, notValue: skip|read, also: unknown }
    - { flag: -C --context, notValue: '\d+', also: unknown } # on BSD the number may be left out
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
    grep -r --exclude=a.go --include=*.go x: all .; select *; select *.go
    grep --context total a.go: undescribed
    grep -Rn total src: undescribed
    grep -rS total src: undescribed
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
    - { flag: -L -follow, also: unknown }
    - { flag: -delete, operands: rewrite...=. }
    - { flag: --, also: unknown } # its tests and actions still follow
  examples:
    find src -type f -name '*.go' -not -empty: list src; select *.go
    find \( -newermt yesterday -o -size +1M \) -print: list .
    find src -fprint names: list src; write names
    find src -name '*.tmp' -delete: rewrite src; select *.tmp; loses
    find -L src: undescribed
    find src -follow: undescribed
    find -- src -delete: undescribed
    find -files0-from names: undescribed

rg:
  preset: coding
  steeredBy: RIPGREP_*
  flags:
    switch: >-
      -0 -a -b -c -F -h -H -i -I -l -L -n -N -o -p -P -q -s -S -u -U -v -V -w -x -z -. --auto-hybrid-regex --binary --block-buffered --byte-offset
      --case-sensitive --column --count --count-matches --crlf --debug --files --files-with-matches --files-without-match --fixed-strings --follow
      --glob-case-insensitive --heading --hidden --ignore --ignore-case --ignore-file-case-insensitive --include-zero --invert-match --json
      --line-buffered --line-number --line-regexp --max-columns-preview --mmap --multiline --multiline-dotall --null --null-data --one-file-system
      --only-matching --passthru --passthrough --pcre2 --pcre2-version --pretty --quiet --search-zip --smart-case --sort-files --stats
      --stop-on-nonmatch --text --trace --trim --type-list --unicode --unrestricted --vimgrep --with-filename --word-regexp --no-*
    text: >-
      -A -B -C -d -e -E -j -m -M -r -t -T --after-context --before-context --color --colors --context --context-separator --dfa-size-limit --encoding
      --engine --field-context-separator --field-match-separator --generate --hyperlink-format --max-columns --max-count --max-depth --maxdepth
      --max-filesize --path-separator --regex-size-limit --regexp --replace --sort --sortr --threads --type --type-add --type-clear --type-not
    select: &globs -g --glob --iglob
    read: -f --file --ignore-file
    unknown: --pre --pre-glob --hostname-bin
  operands: text tree...=.
  when:
    - { flag: *given, operands: tree...=. }
    # A glob or a type that picks a hidden file overrides the rule that skips it, and a glob also overrides .gitignore.
    - flag: &skipsLess >-
        -u -. --unrestricted --hidden --ignore-file --type-add --no-ignore --no-ignore-dot --no-ignore-exclude --no-ignore-files
        --no-ignore-global --no-ignore-parent --no-ignore-vcs
      operands: text all...=.
    - { flag: *globs, notValue: '!.*', operands: text all...=. }
    - { flag: -t --type, value: sh|zsh|tf|all, operands: text all...=. }
    - { flag: *skipsLess, and: *given, operands: all...=. }
    - { flag: *globs, notValue: '!.*', and: *given, operands: all...=. }
    - { flag: -t --type, value: sh|zsh|tf|all, and: *given, operands: all...=. }
    - { flag: --files, operands: list...=. }
    - { flag: -L --follow, also: unknown }
  examples:
    rg -n total: tree .
    rg -tgo -C2 -e total src: tree src
    rg -uu total src: all src
    rg -g '*.go' total: all .; select *.go
    rg --files src: list src
    rg -L total: undescribed
    rg --files --follow: undescribed
    rg --pre ./run total: undescribed

fd fdfind:
  preset: coding
  flags:
    switch: >-
      -0 -1 -a -F -g -h -H -i -I -l -L -p -q -s -u -V --hidden --ignore --ignore-vcs --require-git --unrestricted --case-sensitive --ignore-case --glob
      --regex --fixed-strings --literal --absolute-path --relative-path --list-details --follow --dereference --full-path --print0 --prune --quiet
      --has-results --show-errors --strip-cwd-prefix? --one-file-system --mount --xdev --hyperlink? --no-*
    text: >-
      -c -d -e -E -j -o -S -t --and --color --max-depth --maxdepth --min-depth --mindepth --exact-depth --extension --exclude --threads --owner --size
      --type --changed-within --changed-after --change-newer-than --newer --changed-before --change-older-than --older --format --max-results
      --path-separator --ignore-contain
    read: --ignore-file
    list: --search-path
    cd: -C --base-directory
    unknown: -x -X --exec --exec-batch
  operands: text list...=.
  when: [{ flag: -L --follow --dereference, also: unknown }]
  examples:
    fd -e go -t f: list .
    fd -H config src: list src
    fd -L config: undescribed
    fd -e tmp -x rm: undescribed

tree:
  preset: coding
  flags:
    switch: >-
      -a -A -c -C -d -D -f -F -g -h -i -J -l -n -N -p -q -Q -r -s -S -t -u -U -v -x -X --gitignore --ignore-case --matchdirs --metafirst --prune
      --info --noreport --si --du --inodes --device --dirsfirst --filesfirst --nolinks --hyperlink --condense --acl --selinux
    text: -H -I -L -P -T --charset --filelimit --timefmt --sort
    read: --gitfile --infofile
    write: -o
    unknown: -R
  operands: list...=.
  when:
    - { flag: -l, also: unknown }
    - { word: '-[a-zA-Z]*[HILPTo]\d*[a-zA-Z].*', also: unknown } # each letter of a cluster may take the next word
  examples:
    tree -a -L 2 -I node_modules: list .
    tree -o names src: list src; write names
    tree -Po x names: undescribed
    tree -l: undescribed
    tree -R -L 1: undescribed

zgrep zegrep zfgrep bzgrep xzgrep zstdgrep:
  preset: coding
  steeredBy: GREP* GZIP
  flags:
    switch: -a -c -E -F -h -H -i -l -L -n -o -P -q -s -v -w -x --color? --count --ignore-case --line-number
    text: -A -B -C -e -m
  operands: text read...
  when: [{ flag: -e, operands: read... }]
  examples: { zgrep -c total a.gz: read a.gz }
