# Programs that show, encode or sum up the bytes of a file.
file:
  preset: coding
  steeredBy: MAGIC
  flags:
    switch: >-
      -0 -b -d -E -h -i -I -k -l -L -n -N -p -r -s -v -z -Z --brief --mime --mime-type --mime-encoding --apple --extension --keep-going --list --dereference
      --no-dereference --no-buffer --no-pad --preserve-date --print0 --raw --special-files --uncompress --uncompress-noreport
    text: -e -F -P --exclude --exclude-quiet --separator --parameter
  operands: read...
  examples: { file -b --mime-type a.txt: read a.txt, file -C -m magic: undescribed, file -f names: undescribed }

od:
  preset: coding
  style: posix
  flags:
    switch: -a -b -B -c -d -D -e -f -F -h -H -i -I -l -L -o -O -s -v -x -X -w? --width? --strings? --output-duplicates --traditional
    text: -A -j -N -S -t --address-radix --endian --skip-bytes --read-bytes --format
  operands: read...
  examples: { od -An -tx1 a.txt: read a.txt }

hexdump hd:
  preset: coding
  style: posix
  flags:
    switch: -b -c -C -d -o -v -x -X -L? --color? --canonical --no-squeezing --one-byte-* --two-bytes-*
    text: -e -n -s --format --length --skip
    read: -f --format-file
  operands: read...
  examples: { hexdump -C -n 64 a.txt: read a.txt }

xxd:
  preset: coding
  style: words
  ordered: true
  flags:
    switch: >-
      -a -b -C -d -e -E -h -i -p -r -u -v -ps -autoskip -bits -capitalize -include -plain -postscript -revert -c[0-9]* -g[0-9]* -l[0-9]* -s[0-9]*
    text: -c -g -l -n -o -R -s -cols -groupsize -len -name -offset -seek
  operands: read write
  examples: { xxd -l 32 -c16 a.txt: read a.txt, xxd -r a.txt b.txt: read a.txt; write b.txt }

strings:
  preset: coding
  style: posix
  flags:
    switch: "-a -d -f -o -v -V -w -# --all --data --print-file-name --include-all-whitespace"
    text: -e -n -s -t -T -U --bytes --radix --target --encoding --unicode --output-separator
  operands: read...
  when: [{ word: '@.*', also: unknown }] # a file of arguments
  examples: { strings -n 8 a.txt: read a.txt, strings @names: undescribed }

base64 base32 basenc:
  preset: coding
  flags:
    # -i names the input on macOS. As a switch, it leaves that file to be the operand.
    switch: -d -D -i --decode --ignore-garbage --base64 --base64url --base32 --base32hex --base16 --base2msbf --base2lsbf --z85
    text: -b -w --break --wrap
    read: --input
    write: -o --output
  operands: read
  examples: { base64 -w0 a.txt: read a.txt, base64 -i a.txt -o b.txt: read a.txt; write b.txt }

md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum:
  preset: coding
  flags:
    # --check only says whether the listed files have the listed sums.
    switch: -0 -b -c -t -U -w -z --binary --check --tag --untagged --text --zero --ignore-missing --quiet --status --strict --warn --base64 --raw --no-names
    text: -a -l --algorithm --length
  operands: read...
  examples: { sha256sum a.txt: read a.txt, shasum -a 256 a.txt: read a.txt }

md5 sum:
  preset: coding
  flags: { switch: -n -p -q -r -s --sysv }
  operands: read...
  examples: { md5 -q a.txt: read a.txt }
