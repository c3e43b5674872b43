curl:
  preset: coding
  steeredBy: CURL_* SSL* QLOGDIR *_PROXY *_proxy !NO_PROXY !no_proxy
  flags:
    switch: >-
      -0 -1 -4 -6 -f -g -G -h -i -I -j -k -L -M -N -O -q -R -s -S -v -V -Z -# --fail --fail-early --fail-with-body --globoff --get --include --show-headers
      --head --insecure --location --manual --no-buffer --remote-name --remote-name-all --disable --remote-time --silent --show-error --verbose
      --parallel --parallel-immediate --progress-bar --no-progress-meter --compressed --ipv4 --ipv6 --http0.9 --http1.0 --http1.1 --http2
      --http2-prior-knowledge --http3 --http3-only --tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3 --create-dirs --no-clobber --no-keepalive
      --no-sessionid --no-alpn --raw --tr-encoding --retry-all-errors --retry-connrefused --styled-output --no-styled-output --tcp-nodelay
      --tcp-fastopen --trace-time --trace-ids --ca-native --cert-status --ssl-reqd --basic --digest --ignore-content-length --remove-on-error
      --junk-session-cookies --crlf --no-npn --post301 --post302 --post303 --ssl --skip-existing
    text: >-
      -A -b -C -e -m -r -u -w -X -y -Y --user-agent --cookie --continue-at --referer --max-time --range --user --write-out --request --speed-time
      --speed-limit --connect-timeout --expect100-timeout --keepalive-time --limit-rate --max-filesize --max-redirs --parallel-max --rate
      --retry --retry-delay --retry-max-time --tls-max --ciphers --tls13-ciphers --curves
      --happy-eyeballs-timeout-ms -z --time-cond --noproxy --proto --pinnedpubkey --oauth2-bearer --data-raw --form-string
    upload: -d -F -H --data --data-ascii --data-binary --data-urlencode --json --form --header --url-query
    read: -T --upload-file --cacert --etag-compare
    write: -c -D -o --cookie-jar --dump-header --output --stderr --trace --trace-ascii --etag-save
    fetch: --url
  operands: fetch...
  when:
    - flag: &data -d --data --data-ascii --data-binary --data-urlencode --data-raw --json
      noFlag: -G --get
      <<: &sends { operands: send..., flags: { send: --url } }
    - { flag: -F -T --form --form-string --upload-file, <<: *sends }
    - { flag: &method -X --request, notValue: GET|HEAD|OPTIONS, <<: *sends }
    - { flag: [*data, -H --header --url-query], value: '[^=:]*@.*', <<: *sends }
    - { flag: &header -H --header, value: '(?i)[^:]*method[^:]*:.*', <<: *sends }
    - { flag: -O --remote-name --remote-name-all, also: into . }
    # curl expands {a,b} and [a-z] by itself.
    - { operand: &expands '.*(\{|\[\w+-\w+).*|@.*', noFlag: -g --globoff, also: unknown }
    - { flag: --url -T --upload-file, value: *expands, also: unknown }
    - { flag: [*header, *method, -A -e -b -r --user-agent --referer --cookie --range --oauth2-bearer], value: '(?i)\s*host\s*:.*|.*[\r\n].*', also: unknown }
    - { flag: -F --form, value: '.*(headers=|[@<].*[,\\]).*', also: unknown }
    - { flag: -b --cookie, notValue: '[^@].*=.*', also: unknown } # a file of cookies
    - { flag: -w --write-out, value: '@.*|.*%output\{.*', also: unknown }
  examples:
    curl -fsSL https://example.com/a: fetch https://example.com/a
    curl -s -o /dev/null -w '%{http_code}' https://example.com: fetch https://example.com
    curl -O https://example.com/a.txt: fetch https://example.com/a.txt; write a.txt
    curl -G -d q=1 https://example.com: fetch https://example.com
    curl -d @a.txt https://example.com: read a.txt; send https://example.com
    curl -H @a.txt https://example.com: read a.txt; send https://example.com
    curl -XDELETE https://example.com/a: send https://example.com/a
    curl --json {} --url https://example.com: send https://example.com
    curl -w '%output{b.txt}' https://example.com: undescribed
    curl 'https://{a,b}.example.com': undescribed
    curl -K options https://example.com: undescribed
    curl -x proxy.example.com https://example.com: undescribed
    curl file:///a.txt: undescribed

wget:
  preset: coding
  steeredBy: WGET* SYSTEM_WGETRC SSL* *_PROXY *_proxy !NO_PROXY !no_proxy
  flags:
    switch: >-
      -4 -6 -c -h -N -q -S -v -V -nc -nv --inet4-only --inet6-only --continue --timestamping --quiet --server-response --verbose --no-verbose
      --no-clobber --spider --show-progress --retry-connrefused --random-wait --no-proxy --no-config --no-netrc --no-cache --no-dns-cache --no-cookies
      --no-hsts --no-http-keep-alive --no-check-certificate --https-only --save-headers --content-on-error --ignore-length
    text: >-
      -Q -t -T -U -w --quota --tries --timeout --user-agent --wait --waitretry --dns-timeout --connect-timeout --read-timeout --limit-rate --progress
      --max-redirect --retry-on-http-error --compression --secure-protocol --referer --header --user --password --http-user --http-password
      --method --post-data --body-data
    read: --post-file --body-file --ca-certificate
    write: -a -o -O --append-output --output-file --output-document
    unpack: -P --directory-prefix
  operands: fetch...
  does: into .
  when:
    - { flag: -O -P --output-document --directory-prefix --spider, does: nothing }
    - { flag: --post-data --post-file --body-data --body-file, operands: send... }
    - { flag: --method, notValue: GET|HEAD|OPTIONS, operands: send... }
    - { flag: --header, value: '(?i)[^:]*method[^:]*:.*', operands: send... }
    - { flag: -U --user-agent --referer --header, value: '(?i)\s*host\s*:.*|.*[\r\n].*', also: unknown }
    - { operand: '[^/:]+:([^/\d].*|/[^/].*)', also: unknown } # host:path is FTP
  examples:
    wget -qO- https://example.com/a: fetch https://example.com/a
    wget -nv https://example.com/a.txt: fetch https://example.com/a.txt; write a.txt
    wget --spider https://example.com: fetch https://example.com
    wget -O - --post-file=a.txt https://example.com: read a.txt; send https://example.com
    wget -i names: undescribed
    wget -r https://example.com: undescribed
    wget -e use_proxy=on https://example.com: undescribed
