curl:
  preset: coding
  steeredBy: CURL_* SSL* QLOGDIR *_PROXY *_proxy !NO_PROXY !no_proxy
  flags:
    switch: >-
      -0 -1 -4 -6 -f -g -G -h -i -I -k -L -M -N -O -q -R -s -S -v -V -Z -# --fail --fail-early --fail-with-body --globoff --get --include --show-headers
      --head --insecure --location --manual --no-buffer --remote-name --remote-name-all --disable --remote-time --silent --show-error --verbose
      --parallel --parallel-immediate --progress-bar --no-progress-meter --compressed --ipv4 --ipv6 --http0.9 --http1.0 --http1.1 --http2
      --http2-prior-knowledge --http3 --http3-only --tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3 --create-dirs --no-clobber --no-keepalive
      --no-sessionid --no-alpn --raw --tr-encoding --retry-all-errors --retry-connrefused --styled-output --no-styled-output --tcp-nodelay
      --tcp-fastopen --trace-time --trace-ids --ca-native --cert-status --ssl-reqd --basic --digest --ignore-content-length --remove-on-error
    text: >-
      -A -b -C -e -m -r -u -w -X -y -Y --user-agent --cookie --continue-at --referer --max-time --range --user --write-out --request --speed-time
      --speed-limit --connect-timeout --expect100-timeout --keepalive-time --limit-rate --max-filesize --max-redirs --parallel-max --rate
      --retry --retry-delay --retry-max-time --tls-max --ciphers --noproxy --proto --pinnedpubkey --oauth2-bearer --data-raw --form-string
    upload: -d -F -H --data --data-ascii --data-binary --data-urlencode --json --form --header --url-query
    read: -T --upload-file --cacert --etag-compare
    write: -c -D -o --cookie-jar --dump-header --output --stderr --trace --trace-ascii --etag-save
    fetch: --url
  operands: fetch...
  when:
    - { flag: &data -d --data --data-ascii --data-binary --data-urlencode --data-raw --json, noFlag: -G --get, operands: send... }
    - { flag: &uploads -F -T --form --form-string --upload-file, operands: send... }
    - { flag: &method -X --request, notValue: GET|HEAD|OPTIONS, operands: send... }
    - { flag: [*data, -H --header --url-query], value: '[^=:]*@.*', operands: send... }
    - { flag: &header -H --header, value: '(?i)[^:]*method[^:]*:.*', operands: send... }
    - { flag: -O --remote-name --remote-name-all, also: into . }
    # The address of --url is always taken for a fetch.
    - { flag: [*data, *uploads], and: --url, also: unknown }
    - { flag: *method, notValue: GET|HEAD|OPTIONS, and: --url, also: unknown }
    - { flag: [*header, --url-query], value: '(?i)[^=:]*@.*|[^:]*method.*', and: --url, also: unknown }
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
    curl -w '%output{b.txt}' https://example.com: undescribed
    curl 'https://{a,b}.example.com': undescribed
    curl -K options https://example.com: undescribed
    curl -x proxy.example.com https://example.com: undescribed
    curl file:///a.txt: undescribed
