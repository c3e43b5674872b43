define:
  - &compressors GZIP BZIP* XZ_* ZSTD_*
  - &switches >-
    -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -c -d -e -f -h -k -l -L -n -q -t -v -V -z --best --fast? --stdout --to-stdout --compress --decompress --uncompress
    --force --keep --list --no-name --quiet --test --verbose --rsyncable --extreme --robot --ultra --long? --no-progress -T? --threads?

tar gtar bsdtar:
  preset: coding
  style: tar
  steeredBy: TAR_* TAPE GZIP BZIP* XZ_* ZSTD_*
  flags:
    switch: >-
      -a -B -c -d -i -j -J -k -m -O -p -r -R -S -t -u -v -x -z -Z --create --append --update --list --extract --get --diff --compare --to-stdout --verbose
      --auto-compress --bzip2 --xz --lzip --lzma --lzop --zstd --gzip --gunzip --ungzip --compress --uncompress --keep-old-files --keep-newer-files
      --skip-old-files --overwrite --touch --preserve-permissions --same-permissions --no-same-permissions --no-same-owner --numeric-owner --sparse
      --ignore-zeros --ignore-failed-read --read-full-records --block-number --full-time --utc --totals? --checkpoint? --occurrence? --wildcards
      --no-wildcards --wildcards-match-slash --anchored --no-anchored --ignore-case --exclude-vcs --exclude-vcs-ignores --exclude-backups
      --exclude-caches --no-recursion --one-file-system --acls --no-acls --xattrs --no-xattrs --no-mac-metadata --posix --clamp-mtime
    text: -b --blocking-factor --exclude --strip-components --format --owner --group --mtime --newer-mtime --sort --warning --quoting-style
    read: -f --file -X --exclude-from
    maybe-cd: &folder -C --directory
  operands: text...
  does: unknown
  when:
    - { flag: -t --list, does: nothing }
    - { flag: -d --diff --compare, does: all . }
    - { flag: &extracts -x --extract --get, does: unpack . }
    - { flag: *extracts, and: *folder, atMost: 0, flags: { unpack: *folder }, does: nothing }
    - { flag: *extracts, and: -O --to-stdout, flags: { name: *folder }, does: nothing }
    - { flag: -c -r -u --create --append --update, flags: { write: -f --file }, operands: all..., does: nothing }
    - { flag: -f --file, value: '.*:.*', also: unknown } # on another machine
    - { operand: '@.*', also: unknown } # another archive, on BSD
  examples:
    tar -tzf a.tgz: read a.tgz
    tar czf a.tgz src: all src; write a.tgz
    tar -xf a.tar: read a.tar; unpack .
    tar -xf a.tar -C copy: read a.tar; unpack copy
    tar -xOf a.tar a.txt: read a.tar
    tar -tf example.com:a.tar: undescribed
    tar -I ./run -tf a.tar: undescribed
    tar -cf a.tar --remove-files src: undescribed
    tar -chf a.tar src: undescribed
    tar -cf a.tar -T names: undescribed

# In place, these make files whose names are not on the line.
gzip gunzip pigz bzip2 bunzip2 xz unxz lzma unlzma:
  preset: coding
  steeredBy: *compressors
  flags: { switch: *switches }
  operands: unpack...
  when:
    - { flag: -c -l -t --stdout --to-stdout --list --test, operands: read... }
    - { flag: -l -t --list --test, and: -d -z --compress --decompress --uncompress, noFlag: -c --stdout, operands: unpack... } # the last mode counts
    - &threads { flag: -T, notValue: '\d*', also: unknown }
  examples:
    gzip -dc a.gz: read a.gz
    xz -l a.xz: read a.xz
    gunzip a.gz: unpack a.gz
    xz -td a.xz: unpack a.xz
    gzip -r src: undescribed

zstd unzstd:
  preset: coding
  steeredBy: *compressors
  flags: { switch: *switches, write: -o }
  operands: unpack...
  when:
    - { flag: -c -l -o -t --stdout --list --test, operands: read... }
    - { flag: -l -t --list --test, and: -d -z --compress --decompress --uncompress, noFlag: -c -o --stdout, operands: unpack... }
    - *threads
  examples: { zstd -19 a.txt -o a.zst: read a.txt; write a.zst, zstd -dc a.zst: read a.zst, zstd --rm a.txt: undescribed }

zcat gzcat bzcat xzcat lzcat zstdcat:
  preset: coding
  steeredBy: *compressors
  flags: { switch: -c -d -f -l -q -t -v --force --list --quiet --test --verbose }
  operands: read...
  examples: { zcat a.gz: read a.gz }

zip:
  preset: coding
  steeredBy: ZIP*
  flags:
    switch: -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -D -j -q -r -u -v -X -y -sf --junk-paths --quiet --recurse-paths --update --verbose --symlinks --show-files
    text...: &patterns -i -x --include --exclude
  operands: edit read...
  when:
    - { flag: -r --recurse-paths, operands: edit all... }
    - { flag: -r --recurse-paths, noFlag: -y --symlinks, also: unknown } # it follows links out of the tree
    - { flag: -sf --show-files, atMost: 1, operands: read }
    - { notFirst: '.*\.(zip|jar|war|whl|epub)|-', also: unknown } # .zip is added to other names
    - { flag: -u --update, atMost: 1, also: unknown } # it reads whatever the archive lists
    - { flag: *patterns, value: '@.*', also: unknown }
    - { operand: '.*[*?[].*', also: unknown } # zip matches patterns by itself
  examples:
    zip -qry a.zip src -x '*.log': read a.zip; write a.zip; all src
    zip -sf a.zip: read a.zip
    zip -r a.zip src: undescribed
    zip -m a.zip a.txt: undescribed
    zip -T -TT ./run a.zip: undescribed

unzip:
  preset: coding
  ordered: true # after the archive, -l is the name of a member
  steeredBy: UNZIP* ZIPINFO*
  flags:
    switch: -1 -a -c -C -f -j -l -L -n -o -p -q -t -u -v -z -Z
    unpack: -d
  operands: read text...
  does: unpack .
  when:
    - { flag: -d, does: nothing }
    - { operand: -d, atLeast: 3, atMost: 3, operands: read text unpack, does: nothing }
    - { operand: -d, atLeast: 4, also: unknown }
    - { operand: -d.+, also: unknown }
    - { flag: -c -l -p -t -v -z -Z, does: nothing }
  examples:
    unzip -l a.zip: read a.zip
    unzip -p a.zip a.txt: read a.zip
    unzip a.zip a.txt -l: read a.zip; unpack .
    unzip -q -d copy a.zip: read a.zip; unpack copy
    unzip -q a.zip -d copy: read a.zip; unpack copy
    unzip a.zip -dcopy: undescribed

zipinfo:
  preset: coding
  steeredBy: ZIPINFO*
  flags: { switch: -1 -2 -h -l -m -s -t -T -v -z, text...: -x }
  operands: read text...
  examples: { zipinfo -1 a.zip: read a.zip }
