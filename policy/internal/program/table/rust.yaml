define:
  - &steering CARGO* RUST* CC CXX AR !RUST_LOG !RUST_BACKTRACE !RUST_TEST_THREADS !RUST_MIN_STACK !CARGO_TERM_* !CARGO_INCREMENTAL !CARGO_BUILD_JOBS
  - &toolchains +stable +beta +nightly +nightly-20* +1.*
  - &noToolchainPath { word: '\+.*/.*', also: unknown }
  - &build
    switch: >-
      --workspace --all --lib --bins --examples --tests --benches --all-targets --all-features --no-default-features -r --release --keep-going
      --timings? --ignore-rust-version --future-incompat-report
    text: -p --package --exclude --bin --example --test --bench -F --features --profile -j --jobs --message-format
    code: --manifest-path --target
    rewrite: --target-dir
  - &foreign { flags: { switch: --dev --build --force, text: -F --features -p --package --version }, operands: text..., does: foreign-code }

cargo:
  preset: coding
  steeredBy: *steering
  shared: { switch: -q --quiet -v --verbose --locked --frozen --offline -h, text: --color }
  flags: { switch: [*toolchains, -V --list], text: --explain }
  when: [*noToolchainPath]
  commands:
    build b check c: { shared: *build, does: code . }
    doc d: { shared: *build, flags: { switch: --no-deps --document-private-items }, does: code . }
    test t bench: { shared: *build, flags: { switch: --doc --no-run --no-fail-fast }, operands: passed..., does: code . }
    clippy fix:
      shared: *build
      flags: { switch: --fix --no-deps --allow-dirty --allow-staged --edition }
      operands: text...
      does: code .
      # The compiler gets these words, and its other flags can name a program.
      when: [{ notOperand: '-[ADWF]|(-[ADWF]|--(allow|deny|warn|forbid)=)?\w[\w:-]*|--(allow|deny|warn|forbid|no-deps)', also: unknown }]
    fmt:
      flags: { switch: --all --check, text: -p --package --message-format, code: --manifest-path }
      operands: passed...
      does: code .
    nextest:
      commands:
        run r list:
          shared: *build
          flags:
            switch: --no-fail-fast --fail-fast --no-capture --nocapture --no-run
            text: -E --filterset -P --retries --test-threads --run-ignored --partition --status-level --failure-output --success-output --no-tests
          operands: passed...
          does: code .
    run r: { shared: *build, ordered: true, operands: passed..., does: code .; task run }
    tree:
      shared: *build
      flags: { switch: -d --duplicates --no-dedupe, text: -i --invert -e --edges --depth --prune --prefix -f --format --charset }
      does: code .
    metadata: { shared: *build, flags: { switch: --no-deps, text: --format-version --filter-platform }, does: code . }
    fetch generate-lockfile verify-project read-manifest locate-project udeps: { shared: *build, does: code . }
    pkgid expand: { shared: *build, operands: text, does: code . }
    vendor: { flags: { switch: --versioned-dirs --no-delete }, does: code .; rewrite vendor }
    llvm-cov:
      shared: *build
      flags: { switch: --summary-only --lcov --json --text --html --no-report --no-fail-fast, text: --fail-under-lines, write: --output-path }
      groups: test nextest report
      does: code .
    insta: { commands: { test: { shared: *build, flags: { switch: --check --accept }, does: code . }, pending-snapshots: { does: code . } } }
    package: { shared: *build, flags: { switch: -l --list --allow-dirty --no-verify }, does: code . }
    audit outdated machete: { flags: { switch: --json --workspace }, does: code . }
    deny: { commands: { check list: { operands: text..., does: code . } } }
    clean: { flags: { switch: -r --release --workspace --doc -n --dry-run, text: -p --package }, does: code .; wipe target }
    search info: { flags: { text: --limit }, operands: text..., does: fetch https://crates.io }
    version: {}
    help: { operands: text }
    add update: *foreign
    install: { flags: { switch: --list --force, text: --path --version --git }, operands: text..., does: foreign-code, when: [{ flag: --list, does: nothing }] }
    remove rm: { operands: text..., does: code .; task remove }
    uninstall: { operands: text..., does: loses }
    publish:
      flags: { switch: -n --dry-run --allow-dirty --no-verify --workspace, text: -p --package }
      does: publishes
      when: [{ flag: -n --dry-run, does: code . }]
    yank: { flags: { switch: --undo, text: --version }, operands: text, does: publishes }
    login logout: { operands: text, does: reconfigures }
  examples:
    cargo test -p api total -- --nocapture: code .
    cargo +nightly fmt --all -- --check: code .
    cargo clippy --all-targets -- -D warnings: code .
    cargo clippy -- -C linker=./x: undescribed
    cargo build --target-dir ~/bin: code .; rewrite ~/bin
    cargo build --config x: undescribed
    cargo nextest run: code .
    cargo run --release -- serve: code .; task run
    cargo install ripgrep: foreign-code
    cargo install --list: nothing
    cargo publish --dry-run: code .
    cargo llvm-cov --workspace --summary-only: code .
    cargo publish: publishes

rustc:
  preset: coding
  steeredBy: *steering
  flags: { switch: [*toolchains, -V --version -v --verbose -h], text: --explain --print }
  when: [{ flag: --print, value: '.*=.*', also: unknown }, *noToolchainPath]
  examples:
    rustc -vV: nothing
    rustc --print sysroot: nothing
    rustc --print cfg=/etc/x: undescribed
    rustc main.rs: undescribed

rustfmt:
  preset: coding
  steeredBy: *steering
  flags: { switch: --check -l --files-with-diff -q --quiet -v --verbose -V -h, text: --edition --style-edition --color, read: --config-path }
  operands: format...
  when: [{ flag: --check, operands: tree... }]
  examples:
    rustfmt --edition 2021 --check a.rs: tree a.rs

rustup:
  preset: coding
  steeredBy: *steering
  shared: { switch: -v --verbose -q --quiet -V -h }
  commands:
    show: { commands: { active-toolchain home profile: {} } }
    check: {}
    which help: { operands: text }
    toolchain target component override:
      commands:
        list: { flags: { switch: --installed } }
        add install: { operands: text..., does: foreign-code }
        set unset remove uninstall: { operands: text..., does: reconfigures }
    default: { operands: text, when: [{ atLeast: 1, does: reconfigures }] }
    update install: { operands: text..., does: foreign-code }
  examples:
    rustup target list --installed: nothing
    rustup default nightly: reconfigures
