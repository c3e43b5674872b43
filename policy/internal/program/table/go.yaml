define:
  - &steering >-
    GO* CGO_* CC CXX FC AR PKG_CONFIG* !GO_* !GOOS !GOARCH !GOARM !GOAMD64 !GOMAXPROCS !GOGC !GOMEMLIMIT !GODEBUG !GOTRACEBACK !GOEXPERIMENT
    !GO111MODULE !CGO_ENABLED
  - &buildSwitches -a -n -v? -x -race? -msan -asan -cover? -work -trimpath? -buildvcs? -modcacherw -linkshared -json?
  - &buildValues -p -tags -mod -covermode -coverpkg -buildmode -installsuffix -ldflags -gcflags
  - &build { switch: *buildSwitches, text: *buildValues, read: -pgo, code: -modfile }
  - &versioned { operand: '.*@.*', also: foreign-code }
  - &outside '[/~].*|(.*/)?\.\.(/.*)?'

go:
  preset: coding
  style: words
  steeredBy: *steering
  shared: { cd: -C, switch: -h }
  when:
    # The linker's and the compiler's other flags can name a program or an output.
    - { flag: -ldflags, notValue: '(\s*(-s|-w|-X[ =]([\w./-]+=[\w.:+/-]*|''[\w./-]+=[\w.:+/ -]*''))(\s|$))*', also: unknown }
    - { flag: -gcflags, notValue: '(all=)?(\s*(-N|-l|-S|-e|-m(=\d)?)(\s|$))*', also: unknown }
  commands:
    version: { flags: { switch: -m -v -json }, operands: tree... }
    help: { operands: text... }
    env:
      flags: { switch: -json -changed, reconfigures: -w -u }
      operands: text...
      when: # A proxy's address can hold a password.
        - { atMost: 0, also: secrets }
        - { operand: GOPROXY|GOAUTH, also: secrets }
    doc:
      flags: { switch: -all -c -cmd -short -src -u }
      operands: text...
      when: [{ operand: *outside, operands: tree... }, *versioned]
    build: { shared: *build, flags: { write: -o }, operands: code..., does: code ., when: [*versioned] }
    test:
      shared: *build
      flags:
        switch: -c -short? -failfast? -fullpath -benchmem -update? -args -test.v -test.short -ginkgo.v
        text: >-
          -run -skip -bench -benchtime -count -cpu -fuzz -fuzztime -fuzzminimizetime -list -parallel -shuffle -timeout -vet -blockprofilerate
          -memprofilerate -mutexprofilefraction -test.run -test.timeout -test.count -testify.m -ginkgo.focus -ginkgo.skip -ginkgo.label-filter
        write: -o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace
      operands: code...
      does: code .
      when: [*versioned]
    vet:
      shared: *build
      flags:
        switch: >-
          -all -asmdecl? -assign? -atomic? -bools? -buildtag? -composites? -copylocks? -errorsas? -httpresponse? -loopclosure? -lostcancel? -nilfunc?
          -printf? -shift? -stdmethods? -structtag? -tests? -unmarshal? -unreachable? -unsafeptr? -unusedresult?
        text: -c
      operands: code...
      does: code .
    list:
      shared: *build
      flags: { switch: -m -u -e -deps -test -find -export -compiled -versions -retracted, text: -f }
      operands: code...
      does: code .
      when: [*versioned]
    generate: { shared: *build, flags: { text: -run -skip }, operands: code..., does: code . }
    fmt: { flags: { switch: -n -x, text: -mod }, operands: code..., does: code . }
    fix: { shared: *build, flags: { switch: -diff }, operands: code..., does: code . }
    run: { shared: *build, ordered: true, operands: script passed..., does: code ., when: [{ first: '.*@.*', does: foreign-code, operands: text... }] }
    get install: { shared: *build, flags: { switch: '-u? -t -d -tool' }, operands: text..., does: foreign-code }
    clean:
      flags: { switch: -n -x -testcache, loses: -cache -modcache -fuzzcache -i }
      operands: code...
      does: code .
    mod:
      commands:
        tidy: { flags: { switch: -e -v -x -diff, text: -go -compat }, does: code . }
        download: { flags: { switch: -x -json }, operands: text..., does: code ., when: [*versioned] }
        verify graph: { flags: { switch: -x, text: -go }, does: code . }
        vendor: { flags: { switch: -e -v }, does: code . }
        why: { flags: { switch: -m -vendor }, operands: text..., does: code . }
        init: { operands: text, does: write go.mod }
        edit:
          flags: { switch: -fmt -json -print, text: -go -module -droprequire -dropreplace, foreign-code: '-require? -replace? -tool? -toolchain?' }
          does: edit go.mod
          when: [{ flag: -json -print, does: read go.mod }]
    work:
      commands:
        sync vendor: { does: code . }
        init use: { flags: { switch: -r }, operands: code..., does: write go.work }
    telemetry: { operands: text, when: [{ atLeast: 1, does: reconfigures }] }
    tool:
      ordered: true
      operands: command
      when: [{ command: tool, atLeast: 1, does: code . }, { command: tool, first: compile|link|asm|cgo|pack|pprof|trace|fix|vet|test2json, also: unknown }]
      commands:
        cover: { flags: { read: -func -html, write: -o }, does: code . }
        nm: { flags: { switch: -n -size -type, text: -sort }, operands: read... }
        objdump: { flags: { switch: -S -gnu, text: -s }, operands: read }
        buildid: { operands: read }
        dist: { commands: { list: { flags: { switch: -json -broken } } } }
  examples:
    go version: nothing
    go env GOPATH: nothing
    go env: secrets
    go env -w GOFLAGS=-x: reconfigures
    go doc -all net/http Client: nothing
    go doc ../other: tree ../other
    go test -race -count=1 -run 'A|B' ./...: code .; code ...
    go test -coverprofile=/home/dev/.profile: code .; write /home/dev/.profile
    go test ./api -args -update: code .; code api
    go test -exec sudo: undescribed
    go -C ../other vet: code ../other
    go build -o ~/.local/bin/ls .: code .; write ~/.local/bin/ls
    go build -ldflags '-s -w -X main.version=1.2': code .
    go build -ldflags '-s -extld=./x': undescribed
    go run ./cmd/x --list: code .; code cmd/x; task ./cmd/x
    go run example.org/tool@latest: foreign-code
    go get example.org/lib: foreign-code
    go mod tidy: code .
    go tool cover -func=c.out: code .; read c.out
    go tool staticcheck ./...: code .; code ...

gofmt goimports gofumpt:
  preset: coding
  style: words
  flags: { switch: -d -e -l -s -w -v -extra -format-only -version -h, text: -r -local -lang -modpath }
  operands: tree...
  when: [{ flag: -w, operands: format... }]
  examples:
    gofmt -l .: tree .
    gofmt -s -w ../other: tree ../other; rewrite ../other
    gofmt -cpuprofile x .: undescribed

golangci-lint:
  preset: coding
  steeredBy: *steering
  shared: { switch: -v --verbose -h --no-config, text: --color, code: -c --config }
  commands:
    run:
      flags:
        switch: >-
          --fix? -n --new? --fast --fast-only --tests? --enable-all --disable-all --whole-files --show-stats? --uniq-by-line? --sort-results
          --print-issued-lines? --print-linter-name? --allow-parallel-runners --allow-serial-runners --exclude-use-default?
          --output.text.colors? --output.text.print-issued-lines? --output.text.print-linter-name?
        text: >-
          -E --enable -D --disable --enable-only --default -p --presets -j --concurrency --timeout --build-tags --modules-download-mode --go
          --issues-exit-code --max-issues-per-linter --max-same-issues --new-from-rev --new-from-merge-base --path-prefix --path-mode -e --exclude
          --exclude-dirs --exclude-files --skip-dirs --skip-files --out-format
        read: --new-from-patch
        write: --output.*.path --cpu-profile-path --mem-profile-path --trace-path
      operands: code...
      does: code .
      when: [{ flag: --out-format, value: '.*:.*', also: unknown }]
    fmt: { flags: { switch: -d --diff --diff-colored --stdin, text: -E --enable }, operands: code..., does: code . }
    linters formatters: { flags: { switch: --json --fast-only, text: -E --enable -D --disable --default }, does: code . }
    config: { commands: { path verify: { does: code . } } }
    cache: { commands: { status: {}, clean: { does: code . } } }
    version: { flags: { switch: --short --json --debug } }
    help: { operands: text... }
    custom: { does: foreign-code }
  examples:
    golangci-lint run --timeout=5m ./...: code .; code ...
    golangci-lint run --output.json.path ~/x: code .; write ~/x
    golangci-lint run --out-format json:/etc/x: undescribed

staticcheck govulncheck deadcode:
  preset: coding
  style: words
  steeredBy: *steering
  flags: { switch: '-tests? -test -json -version -list-checks -show-ignored -h', text: -checks -explain -f -fail -go -tags -format -mode -scan -show, cd: -C }
  operands: code...
  does: code .
  examples:
    staticcheck -checks all ./...: code .; code ...
    govulncheck -db https://example.org: undescribed

gotestsum:
  preset: coding
  steeredBy: [*steering, GOTESTSUM_*]
  flags:
    switch: --debug --no-color --format-hide-empty-pkg --format-hivis --rerun-fails? --watch --hide-summary?
    text: -f --format --format-icons --max-fails --rerun-fails-max-failures
    write: --junitfile --jsonfile --rerun-fails-report
    code: --packages
  operands: passed...
  does: code .
  when: [{ operand: '--?(overlay|modfile|asmflags|gccgoflags|compiler)(=.*)?', also: unknown }]
  examples:
    gotestsum --format testname -- -race ./...: code .
    gotestsum --raw-command -- sh x: undescribed
