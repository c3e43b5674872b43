# Queries of JSON and YAML.
jq gojq:
  preset: coding
  flags:
    switch: >-
      -a -b -c -C -e -h -j -M -n -r -R -s -S -V --ascii-output --binary --compact-output --color-output --exit-status --join-output --monochrome-output
      --null-input --raw-output --raw-output0 --raw-input --slurp --sort-keys --seq --stream --stream-errors --tab --unbuffered --args --jsonargs
      --build-configuration
    text: --indent
    text text: --arg --argjson
    text read: --slurpfile --rawfile --argfile
  operands: jq read...
  examples:
    jq -r .key a.json: read a.json
    jq --arg name "$name" '.[$name]' a.json: read a.json
    jq -n --rawfile text a.txt '$text': read a.txt
    jq -n env: secrets
    jq -f query.jq a.json: undescribed

# Two programs have this name, one in Go and one that wraps jq. Flags on which they differ, such as -s and -f, are left out.
yq:
  preset: coding
  shared:
    switch: >-
      -0 -c -C -e -h -i -j -M -n -N -P -r -S -v -V -y -Y --colors --no-colors --exit-status --inplace --in-place --null-input --no-doc --nul-output
      --prettyPrint --unwrapScalar? --tojson --verbose --yaml-output --yaml-roundtrip --raw-output --compact-output --sort-keys --slurp
      --header-preprocess? --csv-auto-parse? --properties-array-brackets --string-interpolation? --tsv-auto-parse?
      --lua-globals --lua-unquoted --xml-keep-namespace? --xml-raw-token? --xml-skip-directives --xml-skip-proc-inst --xml-strict-mode
      --yaml-fix-merge-anchor-to-spec --security-disable-env-ops --security-disable-file-ops
    text: >-
      -I -o -p -w --indent --output-format --input-format --width --front-matter --csv-separator --properties-separator --xml-attribute-prefix
      --xml-content-name --xml-directive-name --xml-proc-inst-prefix --lua-prefix --lua-suffix --shell-key-separator
    text text: --arg --argjson
  operands: &query yq read...
  does: &here read . # a first operand that names a file there is read, and is no query
  commands:
    eval e eval-all ea: { operands: *query, does: *here }
  when:
    - { flag: &inPlace -i --inplace --in-place, operands: yq edit... }
    - { first: &path '(~|\.\.?)?/.*|.*/\.\./.*|\w[\w./-]*|\.[\w.-]+/[\w./-]*', operands: read... }
    - { flag: *inPlace, first: *path, operands: edit..., also: unknown }
    - { first: '(~|\.\.?)?/.*[|(,$].*|.*[|(,$].*/\.\./.*|.*/\.\./.*[|(,$].*|([\w./~-]*[/-])?env(subst)?\b[\w./-]*', also: unknown }
    - { first: '\.(env|envrc|netrc|npmrc|pypirc|pgpass|git-credentials|dev\.vars)(\.[\w.]+)?', also: unknown }
  examples:
    yq -o=json .name a.yaml: read .; read a.yaml
    yq eval '.items[0]' a.yaml: read .; read a.yaml
    yq ../a.yaml: read .; read ../a.yaml
    yq -i '.name = "b"' a.yaml: read .; read a.yaml; write a.yaml
    yq -n 'env(TOKEN)': read .; secrets
    yq -n env: undescribed
    yq .env: undescribed
    yq 'load("b.yaml")' a.yaml: undescribed
    yq -s .name a.yaml: undescribed
