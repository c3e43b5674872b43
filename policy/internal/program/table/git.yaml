# Git's work on a repository is "read .", "tree ." when it prints files, or "write .", and a configured remote is the service git/NAME.
# A variant cannot tell the global -C, -c and -p from a subcommand's, so those get a role instead where it matters.
define:
  # The flags with which a log shows what files hold, or lets it be guessed.
  - &patch >-
    -p -u -c -W --patch --patch-with-raw --patch-with-stat --binary --cc --dd --remerge-diff --function-context --check
  - &diffSwitches >-
    -s -t -z -D -w -b -a -R -r -m -U? -X? -B? -M? -C? --unified? --no-patch --raw --numstat --shortstat --dirstat? --cumulative --dirstat-by-file?
    --summary --name-only --name-status --stat? --stat-*? --no-stat --compact-summary --full-index --color? --no-color --ws-error-highlight? --abbrev?
    --no-abbrev --src-prefix? --dst-prefix? --line-prefix? --no-prefix --default-prefix --inter-hunk-context? --output-indicator-*? --break-rewrites?
    --find-renames? --irreversible-delete --find-copies? --find-copies-harder --no-renames --rename-empty --no-rename-empty --follow --no-follow --minimal
    --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines --indent-heuristic --no-indent-heuristic
    --patience --histogram --word-diff? --color-words? --color-moved? --color-moved-ws? --no-color-moved --no-color-moved-ws --relative? --no-relative
    --text --exit-code --quiet --no-ext-diff --no-textconv --ignore-submodules? --submodule? --ita-invisible-in-index --ita-visible-in-index --pickaxe-all
    --pickaxe-regex --rotate-to? --skip-to? --max-depth? --diff-merges? --no-diff-merges --combined-all-paths
  - &diffTexts -S -G -I -l --ignore-matching-lines --diff-algorithm --anchored --word-diff-regex --find-object --diff-filter
  - &walkSwitches >-
    -# -i -E -F -P -g -q --all --all-match --alternate-refs --ancestry-path? --author-date-order --basic-regexp --bisect --boundary --branches? --tags?
    --remotes? --cherry --cherry-mark --cherry-pick --children --count --date-order --dense --do-walk --exclude-first-parent-only --exclude-hidden?
    --expand-tabs? --no-expand-tabs --first-parent --full-diff --full-history --graph --no-graph --ignore-missing --invert-grep --left-only --right-only
    --left-right --log-size --merge --merges --no-merges --min-parents? --max-parents? --no-min-parents --no-max-parents --abbrev-commit --no-abbrev-commit
    --decorate? --no-decorate --decorate-refs? --decorate-refs-exclude? --clear-decorations --notes? --no-notes --show-notes? --standard-notes
    --no-standard-notes --no-walk? --not --oneline --parents --pretty? --format? --reflog --relative-date --remove-empty --reverse --root
    --show-linear-break? --show-pulls --show-signature --no-show-signature --simplify-by-decoration --simplify-merges --single-worktree --source --sparse
    --topo-order --mailmap --no-mailmap --use-mailmap --no-use-mailmap --regexp-ignore-case --extended-regexp --fixed-strings --perl-regexp --walk-reflogs
  - &walkTexts >-
    --max-count --skip --since --since-as-filter --after --until --before --max-age --min-age --author --committer --grep --grep-reflog --encoding --date
    --glob --exclude
  - &logFlags
    switch: [*patch, *diffSwitches, *walkSwitches]
    text: [*diffTexts, *walkTexts, -n]
    pathspec: -L
    read: -O
    write: --output
  - &diffFlags
    switch: [*patch, *diffSwitches, *walkSwitches, -0 -1 -2 -3 --cached --staged --merge-base --base --ours --theirs --no-index --no-commit-id --always]
    text: *diffTexts
    read: -O
    write: --output
  - &names { operands: name..., does: read . }
  - &contents { operands: pathspec..., does: tree . }
  - &log
    <<: *names
    flags: *logFlags
    when: [{ flag: [*patch, -U --unified --diff-merges --word-diff --word-diff-regex --color-words -S -G -I -L], <<: *contents }]
  - &refFilters --contains? --no-contains? --merged? --no-merged? --points-at? --color? --no-color --column? --no-column -i --ignore-case --omit-empty
  - &mergeSwitches >-
    -q -v -n -S? --quiet --verbose --progress --no-progress --stat --no-stat --summary --no-summary --compact-summary --log? --no-log --squash --no-squash
    --commit --no-commit -e --edit --no-edit --ff --no-ff --ff-only --rerere-autoupdate --no-rerere-autoupdate --verify --verify-signatures --gpg-sign?
    --autostash --no-autostash --signoff --no-signoff --allow-unrelated-histories
  - &skips --no-verify --no-gpg-sign --no-verify-signatures
  # Any other strategy is a program.
  - &ownStrategy { flag: -s --strategy, notValue: ort|recursive|resolve|octopus|ours|subtree, also: unknown }
  - &fetchSwitches >-
    -q -v -a -t -p -k -4 -6 --quiet --verbose --all --append --atomic --tags --no-tags --prune --no-prune --dry-run --keep --progress --no-progress
    --unshallow --update-shallow --ipv4 --ipv6 --show-forced-updates --no-show-forced-updates --set-upstream --recurse-submodules? --no-recurse-submodules
  - &fetchTexts --depth --deepen --shallow-since --shallow-exclude --negotiation-tip
  - &address 'https?://[^@]*'
  - &unnamedSource { notFirst: '\w[\w.-]*|https?://[^@]*', also: unknown }
  - &forcedRef { operand: '\+.*', also: loses }
  - &prunedRef { flag: -p --prune, operand: '.*:.*', also: loses }
  - &manyPaths ':.*|.*[*?\[].*' # Git expands these itself.
  - &stashFlags
    switch: -k -S -p -q -u -a --keep-index --no-keep-index --staged --patch --quiet --include-untracked --no-include-untracked --all
    text: -m --message
  - &secretKey '(?i)(url|credential|sendemail|imap)\..*|.*(token|secret|pass|pwd|header|cookie|proxy|api.?key|access|private|auth($|[^o])).*'
  - &plainKeys '(?i)(\^user|\^?(user\\|alias|core|branch|remote|submodule|color|diff|merge|pull|push|fetch|init|commit|rebase))[\w.\\*$-]*'

git:
  preset: coding
  obeysFolder: true
  # The shell's reader vets a pager, an editor and -c. The other variables switch off hooks.
  steeredBy: >-
    GIT_* !GIT_AUTHOR_* !GIT_COMMITTER_* !GIT_PAGER !GIT_EDITOR !GIT_SEQUENCE_EDITOR !GIT_TERMINAL_PROMPT !GIT_OPTIONAL_LOCKS !GIT_MERGE_AUTOEDIT
    !GIT_LFS_SKIP_SMUDGE GNUPGHOME HUSKY* LEFTHOOK* OVERCOMMIT_* PRE_COMMIT_* SKIP SKIP_*HOOK*
  flags:
    switch: >-
      -P -p -v --no-pager --paginate --version --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --literal-pathspecs --glob-pathspecs
      --noglob-pathspecs --exec-path --html-path --man-path --info-path
    text: -c
    cd: -C
    read: --git-dir
    tree: --work-tree
  shared: { switch: -h }
  when:
    # Only in a folder named .git is the configuration, which can run programs, guarded against writes.
    - { flag: --git-dir, notValue: '(.*/)?\.git/?', also: unknown }
    - { flag: -c, word: '(?i)(commit|tag)\.gpgsign=.*', command: commit|tag|merge|rebase|cherry-pick|revert|pull|am, also: skips-check }
    - flag: --git-dir --work-tree
      command: >-
        (add|stage|commit|branch|tag|switch|checkout|restore|reset|merge|rebase|cherry-pick|revert|stash|worktree|mv|rm|clean|init|clone|apply|am|bisect|notes|gc|fetch|pull|remote|hash-object)( .*)?
      also: unknown
  commands:
    version: { flags: { switch: --build-options } }
    help: { flags: { switch: -a -g -c -m -v --all --guides --config --man --verbose --no-verbose }, operands: text }
    status:
      flags:
        switch: >-
          -v -s -b -z -u? -M? --verbose --short --branch --no-branch --show-stash --ahead-behind --no-ahead-behind --porcelain? --long --null
          --untracked-files? --ignored? --ignore-submodules? --column? --no-column --renames --no-renames --find-renames?
      <<: *names
      when: [{ flag: -v --verbose, <<: *contents }]
    log whatchanged: *log
    show: { flags: *logFlags, <<: *contents }
    diff:
      flags: *diffFlags
      <<: *contents
      when:
        # A path outside the repository turns on --no-index.
        - { operand: &outside '[/~].*|(.*/)?\.\.(/.*)?', operands: all... }
        - { operand: *outside, word: '([^-].*)?:.*', also: unknown }
        - { flag: --no-index, operands: all..., does: nothing }
    diff-tree diff-index diff-files: { flags: *diffFlags, <<: *contents }
    range-diff:
      flags: { switch: [*patch, *diffSwitches, "--creation-factor? --dual-color --no-dual-color --notes? --no-notes --left-only --right-only"] }
      <<: *contents
    shortlog:
      flags: { switch: [*walkSwitches, "-c -n -s -e -w? --numbered --summary --email --committer? --group?"], text: --since --after --until --before --author --grep --max-count --date }
      <<: *names
    rev-list:
      flags:
        switch: [*walkSwitches, "-z --objects --objects-edge --object-names --no-object-names --disk-usage? --header --timestamp --quiet --filter? --missing?",
          "--commit-header --no-commit-header --bisect-all --bisect-vars --use-bitmap-index --unpacked --indexed-objects --in-commit-order --abbrev?"]
        text: [*walkTexts, -n]
      <<: *names
    reflog:
      <<: *log
      commands:
        show: *log
        list exists: { operands: text, does: read . }
        expire delete drop: { flags: { switch: "--all --expire? --expire-unreachable? --rewrite --updateref" }, operands: text..., does: write .; loses }
        write: { does: unknown }
    blame annotate:
      flags:
        switch: >-
          -b -f -n -p -c -t -l -s -e -w -C? -M? --incremental --root --show-stats --progress --no-progress --score-debug --show-name --show-number
          --porcelain --line-porcelain --show-email --color-lines --color-by-age --abbrev? --minimal --first-parent --reverse --follow --encoding?
        text: -L --ignore-rev --diff-algorithm --date --since
        read: -S --ignore-revs-file --contents
      operands: pathspec...
      does: read .
    grep:
      flags:
        switch: >-
          -v -i -w -a -I -r -E -G -F -P -n -H -l -L -z -o -c -p -W -q -# ( ) --cached --no-index --untracked --exclude-standard --no-exclude-standard
          --recurse-submodules --invert-match --ignore-case --word-regexp --text --no-textconv --recursive --no-recursive --extended-regexp --basic-regexp
          --fixed-strings --perl-regexp --line-number --column --full-name --files-with-matches --name-only --files-without-match --null --only-matching
          --count --color? --no-color --break --heading --show-function --function-context --and --or --not --quiet --all-match
        text: -e -A -B -C -m --max-depth --context --before-context --after-context --threads --max-count
        read: -f
      operands: text pathspec...
      does: tree .
      when:
        - { flag: -e -f, operands: pathspec... }
        - { flag: &untracked --no-index --no-exclude-standard, operands: text all...=., does: nothing }
        - { flag: *untracked, and: -e -f, operands: all...=. }
    cat-file:
      flags: { switch: "-e -p -t -s -Z --batch-check? --batch-all-objects --buffer --unordered --mailmap --use-mailmap --allow-unknown-type" }
      <<: *contents
    ls-files:
      flags:
        switch: >-
          -z -t -v -f -c -d -m -o -i -s -k -u --cached --deleted --modified --others --ignored --stage --killed --directory --eol --no-empty-directory
          --unmerged --resolve-undo --exclude-standard --full-name --recurse-submodules --error-unmatch --abbrev? --debug --deduplicate --sparse
        text: -x --exclude --with-tree --format
        read: -X --exclude-from --exclude-per-directory
      <<: *names
    ls-tree last-modified:
      { <<: *names, flags: { switch: "-d -r -t -z -l --long --name-only --name-status --object-only --full-name --full-tree --abbrev? --recursive", text: --format } }
    rev-parse:
      flags:
        switch: >-
          -q --quiet --verify --short? --abbrev-ref? --symbolic --symbolic-full-name --all --branches? --tags? --remotes? --glob? --exclude? --not --sq
          --sq-quote --revs-only --no-revs --flags --no-flags --show-*? --is-* --git-dir --git-common-dir --absolute-git-dir --path-format? --local-env-vars
          --shared-index-path --disambiguate? --since? --after? --until? --before? --end-of-options
        text: --default --prefix --git-path
      <<: *names
    describe name-rev:
      flags:
        switch: --contains --debug --all --tags --long --first-parent --abbrev? --exact-match --always --dirty? --broken? --name-only --annotate-stdin --no-undefined
        text: --candidates --match --exclude --refs
      operands: text...
      does: read .
    for-each-ref:
      flags: { switch: [*refFilters, -s -p --shell --perl --python --tcl --include-root-refs], text: --count --format --sort --exclude --start-after }
      <<: *names
    show-ref show-branch:
      flags:
        switch: >-
          -a -r -d -q -s? -g? --all --remotes --tags --heads --branches --exists --verify --head --dereference --hash? --abbrev? --quiet --color? --no-color
          --more? --list --no-name --current --sha1-name --merge-base --independent --topo-order --date-order --topics --sparse --reflog?
      <<: *names
    merge-base cherry: { flags: { switch: "-a -v --all --octopus --independent --is-ancestor --fork-point --abbrev?" }, operands: text..., does: read . }
    merge-tree:
      flags: { switch: -z --write-tree --trivial-merge --messages --no-messages --quiet --name-only --allow-unrelated-histories, text: --merge-base }
      operands: text...
      does: read .
    check-ignore check-attr check-mailmap:
      flags: { switch: -q -v -z -n -a --quiet --verbose --stdin --non-matching --no-index --all --cached, text: --source }
      <<: *names
    check-ref-format: { flags: { switch: --branch --normalize --allow-onelevel --no-allow-onelevel --refspec-pattern }, operands: text }
    count-objects: { flags: { switch: -v -H --verbose --human-readable }, does: read . }
    fsck:
      flags:
        switch: >-
          -v --verbose --unreachable --dangling --no-dangling --tags --root --cache --no-reflogs --full --no-full --connectivity-only --strict --progress
          --no-progress --name-objects --lost-found
      operands: text...
      does: read .
      when: [{ flag: --lost-found, does: write . }]
    verify-commit verify-tag: { flags: { switch: -v --verbose --raw, text: --format }, operands: text..., does: read . }
    verify-pack: { flags: { switch: -v -s --verbose --stat-only }, operands: read... }
    patch-id stripspace show-index: { flags: { switch: -s -c --stable --unstable --verbatim --strip-comments --comment-lines } }
    interpret-trailers: { flags: { switch: --parse --only-trailers --only-input --unfold --no-divider --trim-empty }, operands: read... }
    hash-object:
      flags: { switch: -w --stdin --no-filters --literally, text: -t }
      operands: read...
      when: [{ flag: -w, does: write . }]
    symbolic-ref: { flags: { switch: -q --quiet --short --recurse --no-recurse }, operands: text, does: read . }
    var: { flags: { secrets: -l }, operands: text, does: read ., when: [{ notOperand: 'GIT_\w+', also: secrets }] }
    replace: { flags: { switch: "-l --list --format?" }, does: read ., when: [{ flag: -l --list, operands: name }] }
    rerere: { commands: { status diff remaining: { does: read . } }, does: write . }
    sparse-checkout: { commands: { list: { does: read . } } }
    bundle: { commands: { verify list-heads: { flags: { switch: -q --quiet }, operands: read, does: read . } } }
    archive: { flags: { switch: -l -v -# --list --verbose --worktree-attributes, text: --format --prefix, write: -o --output }, operands: pathspec..., does: tree . }
    format-patch:
      flags:
        switch: -# -n -N -s -k -q -p --stdout --numbered --no-numbered --signoff --keep-subject --quiet --no-stat --cover-letter --root --no-signature
        text: --subject-prefix --base
        write: -o --output-directory
      operands: pathspec...
      does: write .
      when: [{ flag: --stdout, does: read . }]
    config:
      shared:
        switch: >-
          -z -l --global --system --local --worktree --null --name-only --show-origin --show-scope --show-names --bool --int --bool-or-int --bool-or-str
          --path --expiry-date --includes --no-includes --fixed-value --all --regexp --list --get --get-all --get-regexp --get-color --get-colorbool
        text: -t --type --default
        read: -f --file
        reconfigures: -e --edit --add --append --replace-all --unset --unset-all --rename-section --remove-section
      operands: text...
      does: read .
      when:
        - { command: config, atLeast: 2, noFlag: --get --get-all --get-regexp --get-color --get-colorbool, also: reconfigures }
        - { command: 'config( get)?', first: *secretKey, also: secrets }
        - { flag: --get-regexp --regexp, noFlag: --name-only, notFirst: *plainKeys, also: secrets }
        - { flag: -l --list, noFlag: --name-only, also: secrets }
      commands:
        get: { operands: text, does: read . }
        list: { does: read ., when: [{ noFlag: --name-only, also: secrets }] }
        set unset edit rename-section remove-section: { operands: text..., does: reconfigures }
    credential credential-*: { operands: text..., does: secrets }

    add stage:
      flags:
        switch: >-
          -n -v -i -p -f -u -N -A --dry-run --verbose --interactive --patch --force --update --renormalize --intent-to-add --all --no-all --ignore-removal
          --no-ignore-removal --refresh --ignore-errors --ignore-missing --sparse
        text: --chmod
      operands: pathspec...
      does: write .
      when: [{ flag: -f --force, operands: all...=. }, { flag: -f --force, word: *manyPaths, also: all . }, { flag: -n --dry-run, operands: name..., does: read . }]
    commit:
      flags:
        switch: >-
          -q -v -s -e -a -i -p -o -z -S? -u? --quiet --verbose --reset-author --signoff --no-signoff --edit --no-edit --status --no-status --gpg-sign? --all
          --include --interactive --patch --only --verify --dry-run --short --branch --porcelain --long --null --amend --untracked-files? --allow-empty
          --allow-empty-message
        text: -m -c -C --message --author --date --reedit-message --reuse-message --fixup --squash --trailer --cleanup
        read: -F -t --file --template
        skips-check: [*skips, -n --no-post-rewrite]
      operands: pathspec...
      does: write .
    branch:
      flags:
        switch: [*refFilters, "-v -q -r -a -l -t -m -c --verbose --quiet --remotes --all --list --show-current --abbrev? --no-abbrev --track? --no-track",
          --move --copy --create-reflog --unset-upstream]
        text: -u --set-upstream-to --sort --format
        loses: -d -D -M -C -f --delete --force
      <<: *names
      when:
        - { atLeast: 1, noFlag: &listing -l --list --contains --no-contains --merged --no-merged --points-at, does: write . }
        - { flag: -m -u -d -D --move --copy --delete --set-upstream-to --unset-upstream, does: write . }
    tag:
      flags:
        switch: [*refFilters, "-l -n? -v -a -e -s --list --verify --annotate --edit --sign --no-sign --create-reflog"]
        text: -m -u --message --local-user --trailer --cleanup --sort --format
        read: -F --file
        loses: -d -f --delete --force
      <<: *names
      when: [{ atLeast: 1, noFlag: [*listing, -n -v --verify], does: write . }]
    switch:
      flags:
        switch: &switching -q -d -t --quiet --detach --track? --no-track --guess --no-guess --progress --no-progress --no-overwrite-ignore --no-recurse-submodules
        text: -c --create --orphan
        loses: -C -f -m --force-create --force --discard-changes --merge
      operands: text text
      does: write .
    checkout:
      flags: { switch: *switching, text: -b --orphan, loses: -B -f -m -p --force --merge --patch --ours --theirs }
      operands: restore...
      does: write .
      when:
        # Checking out a path discards its changes. A hook says if a word is one, and all that look like one count too.
        - { flag: --, operands: touches..., also: loses }
        - { atLeast: 2, operands: touches..., also: loses }
        - noFlag: -b -d -t --orphan --detach --track
          operand: >-
            [./~:].*|.*/|.*[*?\[\\\s].*|.*\.([A-Za-wyz]|[A-Za-z][\w-]+)|(.*/)?([A-Z]\w*file|README|LICEN[CS]E|CHANGELOG|CODEOWNERS|NOTICE|VERSION|BUILD|gradlew|mvnw)|(.*/)?(src|lib|libs|pkg|cmd|internal|apps?|packages|crates|components|vendor|scripts|bin|tests|public|assets|static|include)(/.*)?|docs?|test|spec|config|web|api|server|client|frontend|backend|tools|examples|data|db
          operands: touches...
          also: loses
    restore:
      flags: { switch: -S -W -q -p --staged --worktree --quiet --patch --ours --theirs, text: -s --source }
      operands: touches...
      does: write .; loses
      when: [{ flag: -S --staged, noFlag: -W --worktree, operands: name..., does: write . }]
    reset: { flags: { switch: -q -p -N --quiet --mixed --soft --keep --patch --intent-to-add --refresh --no-refresh, loses: --hard --merge }, operands: name..., does: write . }
    merge:
      flags:
        switch: [*mergeSwitches, --continue --quit]
        text: -m -s -X --message --strategy --strategy-option --cleanup --into-name
        read: -F --file
        skips-check: *skips
        loses: --abort
      operands: text...
      does: write .
      when: [*ownStrategy]
    rebase:
      flags:
        switch: [*mergeSwitches, "-i -m -f -r? --interactive --merge --apply --continue --quit --keep-base --force-rebase --autosquash --no-autosquash --root",
          "--rebase-merges? --update-refs --no-update-refs --fork-point --no-fork-point --committer-date-is-author-date --reset-author-date --ignore-date",
          --ignore-whitespace --keep-empty --no-keep-empty --reapply-cherry-picks --show-current-patch]
        text: -s -X --onto --strategy --strategy-option --whitespace --empty
        skips-check: *skips
        loses: --abort --skip
      operands: text text
      does: write .
      when: [*ownStrategy]
    cherry-pick revert:
      flags:
        switch: [*mergeSwitches, -s -x --continue --quit --allow-empty --allow-empty-message --keep-redundant-commits --reference]
        text: -m -X --mainline --strategy-option --cleanup --empty
        skips-check: *skips
        loses: --abort --skip
      operands: text...
      does: write .
    stash:
      flags: *stashFlags
      does: write .
      when: [{ command: stash, flag: --, operands: pathspec... }, { command: 'stash( push| save)?', flag: -a --all, also: all . }]
      commands:
        push: { flags: *stashFlags, operands: pathspec..., does: write . }
        save create: { flags: *stashFlags, operands: text..., does: write . }
        pop apply branch: { flags: { switch: -q --quiet --index }, operands: text text, does: write . }
        list: *log
        show: { flags: { switch: [*patch, *diffSwitches, --include-untracked --only-untracked] }, <<: *contents }
        drop clear: { flags: { switch: -q --quiet }, operands: text, does: write .; loses }
    worktree:
      commands:
        list: { flags: { switch: -v -z --verbose --porcelain, text: --expire }, does: read . }
        add:
          flags: { switch: [*switching, --checkout --no-checkout --lock --orphan --guess-remote --relative-paths], text: -b --reason, loses: -B -f --force }
          operands: move text
          does: write .
        lock unlock: { flags: { text: --reason }, operands: name, does: write . }
        prune: { flags: { switch: -n -v --dry-run --verbose }, does: write ., when: [{ flag: -n --dry-run, does: read . }] }
        # Even with no force, its ignored files go.
        remove: { flags: { loses: -f --force }, operands: wipe, does: write . }
    mv: { flags: { switch: -v -n -k --verbose --dry-run --sparse, loses: -f --force }, operands: move... into, does: write . }
    rm:
      flags: { switch: -n -q -r --dry-run --quiet --cached --ignore-unmatch --sparse, loses: -f --force }
      operands: write...
      does: write .
      when:
        - { flag: -r, operands: wipe... }
        - { operand: *manyPaths, noFlag: &keepsFiles --cached -n --dry-run, also: unknown }
        - { flag: *keepsFiles, operands: name... }
    clean:
      flags: { switch: -q -n -f -d -x -X -i --quiet --dry-run --force --interactive, text: -e --exclude }
      operands: touches...
      does: write .; loses
      when: [{ flag: -n --dry-run, operands: name..., does: read . }]
    init: { flags: { switch: -q --quiet, text: -b --initial-branch --object-format --ref-format }, operands: write=. }
    apply:
      flags:
        switch: >-
          -3 -R -v -q -z -N --stat --numstat --summary --check --index --cached --apply --3way --reverse --reject --verbose --quiet --recount --unidiff-zero
          --ignore-space-change --ignore-whitespace --allow-empty --intent-to-add
        text: -p -C --exclude --include --whitespace
      operands: read...
      does: unpack .
      when: [{ flag: --stat --numstat --summary --check, noFlag: --apply --reject, does: read . }]
    am:
      flags: { switch: "-3 -q -s -k --3way --quiet --signoff --keep --continue --show-current-patch?", skips-check: -n --no-verify, loses: --abort --skip }
      operands: read...
      does: unpack .
    bisect:
      commands:
        log terms: { does: read . }
        start good bad new old skip reset next: { flags: { switch: --no-checkout --first-parent }, operands: name..., does: write . }
    notes:
      shared: { text: --ref }
      does: read .
      commands:
        list show get-ref: { operands: text, does: read . }
        add append: { flags: { text: -m --message, read: -F --file, loses: -f --force }, operands: text, does: write . }
        remove prune: { operands: text..., does: write .; loses }
    gc: { flags: { switch: -q --quiet --auto --aggressive --no-prune, loses: "--prune?" }, does: write . }
    prune update-ref: { flags: { switch: -d -v --verbose, text: --expire }, operands: text..., does: write .; loses }

    fetch:
      flags:
        switch: [*fetchSwitches, -n --porcelain --prefetch --refetch --no-write-fetch-head --no-auto-gc --no-auto-maintenance]
        text: [*fetchTexts, -j --jobs --filter]
        loses: -f -P --force --prune-tags
      operands: as:remote text...
      does: write .; reads git/{remote}
      when: [{ first: *address, operands: fetch text..., does: write . }, *unnamedSource, *forcedRef, *prunedRef]
    pull:
      flags:
        switch: [*fetchSwitches, *mergeSwitches, "-r? --rebase? --no-rebase"]
        text: [*fetchTexts, -j -s -X --jobs --strategy --strategy-option]
        skips-check: *skips
        loses: -f --force
      operands: as:remote text...
      does: write .; reads git/{remote}
      when: [{ first: *address, operands: fetch text..., does: write .; foreign-code }, { operand: '(refs/)?(pull|merge-requests)/.*', also: foreign-code },
        *unnamedSource, *forcedRef, *prunedRef, *ownStrategy]
    ls-remote:
      flags: { switch: -q -t -b --quiet --tags --heads --branches --refs --get-url --exit-code --symref, text: --sort }
      operands: as:remote name...
      does: read .; reads git/{remote}
      when: [{ first: *address, operands: fetch name..., does: nothing }, *unnamedSource]
    clone:
      flags:
        switch: -q -v -n --quiet --verbose --progress --no-checkout --single-branch --no-single-branch --no-tags --sparse --no-hardlinks --shallow-submodules
        text: [*fetchTexts, -b -o -j --branch --origin --jobs --filter]
        foreign-code: --recursive --recurse-submodules?
      operands: all unpack=.
      when: [{ first: *address, operands: fetch unpack=. }, { first: '.*:.*', notFirst: *address, operands: text unpack=., also: unknown }]
    push:
      flags:
        switch: -v -q -u -n --verbose --quiet --set-upstream --dry-run --all --branches --tags --follow-tags --atomic --porcelain --progress --force-if-includes
        text: -o --push-option
        loses: -f -d --force --force-with-lease? --delete --mirror --prune
        skips-check: --no-verify
      operands: text...
      does: read .; publishes
      when: [{ first: *address, operands: send text... }, *unnamedSource, { operand: '[+:].*', also: loses }]
    remote:
      shared: { switch: -v --verbose }
      does: read .
      when: [{ command: remote (show|update|prune), notOperand: '\w[\w.-]*', also: unknown }]
      commands:
        get-url: { flags: { switch: --push --all }, operands: text, does: read . }
        show: { flags: { switch: -n }, operands: as:remote..., does: "read .; reads git/{remote}" }
        update prune: { flags: { switch: -p -n --prune --dry-run }, operands: as:remote..., does: "write .; reads git/{remote}" }
        add rename remove rm set-url set-head set-branches: { flags: { switch: -a --auto --add --push --delete }, operands: text..., does: reconfigures }
    submodule:
      shared: { switch: -q --quiet --cached --recursive }
      does: read .
      commands:
        status summary: { flags: { switch: --files, text: -n --summary-limit }, <<: *names }
        update: { flags: { switch: --init --remote, text: --depth -j --jobs, loses: -f --force }, operands: name..., does: write .; foreign-code }
        init sync: { operands: name..., does: reconfigures }
    lfs:
      commands:
        version track: {}
        ls-files status: { flags: { switch: -l -s -n -a --long --size --name-only --all --json --porcelain }, operands: text..., does: read . }
  examples:
    git status: read .
    git -C web --no-pager log --oneline -5 main..HEAD: read web
    git --git-dir=web/.git log -n3: read .; read web/.git
    git --git-dir=fake log: undescribed
    git --work-tree=.. add .: undescribed
    git diff --stat -U1 HEAD@{1} --output=a.diff: tree .; write a.diff
    git diff ../a b: all ../a; all b; tree .
    git grep -O x: undescribed
    git grep --no-index x: all .
    git branch --merged main: read .
    git branch -D old: loses; write .
    git commit -am "$(cat note)": write .
    git commit -nm x: skips-check; write .
    git -c commit.gpgsign=false commit: skips-check; write .
    git checkout release/1.x: write .
    git checkout total.go: loses; write .
    git restore --staged a.go: write .
    git stash drop: loses; write .
    git clean -e -n -f: loses; write .
    git rebase -x make main: undescribed
    git apply a.diff: read a.diff; unpack .
    git config user.name: read .
    git config core.hooksPath x: read .; reconfigures
    git config --list: read .; secrets
    git fetch -p origin main: reads git/origin; write .
    git fetch ../other: undescribed
    git pull https://example.com/a.git: fetch https://example.com/a.git; foreign-code; write .
    git push origin +main: loses; publishes; read .
    git co main: undescribed
