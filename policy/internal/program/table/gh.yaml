# Services are named after GitHub's REST paths, so one rule holds for "gh pr view" and for "gh api".
# --web starts a browser, so it is left out.
define:
  - &jq -q --jq
  - &format --json -t --template
  - &limit -L --limit
  - &repo { as:repo: -R --repo }
  - &pulls reads github/repos/{repo|?/?}/pulls
  - &issues reads github/repos/{repo|?/?}/issues
  - &releases reads github/repos/{repo|?/?}/releases
  - &actions reads github/repos/{repo|?/?}/actions
  - &changesPulls changes github/repos/{repo|?/?}/pulls
  - &changesIssues changes github/repos/{repo|?/?}/issues
  - &changesActions changes github/repos/{repo|?/?}/actions
  - &anyRepo reads github/repos/?/?
  - &body -b --body
  - &bodyFile -F --body-file
  - &editTexts >-
    -t -m -B --title --milestone --base --add-assignee --add-label --add-project --add-reviewer --remove-assignee --remove-label --remove-project
    --remove-reviewer
  - &commentFlags { switch: --edit-last --create-if-none, text: *body, read: *bodyFile }
  - &searchSwitches >-
    --archived? --draft? --merged? --locked? --merge --include-prs --no-assignee --no-label --no-milestone --no-project
  - &searchTexts >-
    -R -B -H --repo --owner --language --match --order --sort --visibility --extension --filename --size --author --author-* --committer --committer-*
    --hash --parent --tree --app --assignee --closed --commenter --comments --created --interactions --involves --label --mentions --milestone --project
    --reactions --search-type --state --team-mentions --updated --base --checks --head --merged-at --review --review-requested --reviewed-by --followers
    --forks --good-first-issues --help-wanted-issues --include-forks --license --number-topics --stars --topic
  - &fields -f -F --raw-field --field
  - &method -X --method
  - &reading (?i)GET|HEAD

gh:
  preset: coding services
  steeredBy: GH_* GITHUB_* !GH_PAGER !GH_NO_* !GH_PROMPT_DISABLED !GH_FORCE_TTY !GH_SPINNER_DISABLED GIT_* !GIT_PAGER
  flags: *repo
  when:
    - { flag: -R --repo, notValue: '(https://)?(github\.com/)?[\w-]+/[\w.-]+', also: unknown }
    - { flag: -R --repo, value: '.*github\.com/.*', also: *anyRepo }
    # An address names its own host and repository, whatever --repo says.
    - { command: &addressed '(pr|issue|discussion|repo|gist) .*', operand: '.*(://|@.*:).*', notOperand: 'https://(gist\.)?github\.com/.*', also: unknown }
    - { command: *addressed, operand: 'https://github\.com/.*', also: *anyRepo }
    - { command: '(pr|issue) (close|comment|edit|merge|ready|reopen|review|update-branch)', operand: '.*://.*', also: unknown }
  commands:
    version licenses: {}
    help: { operands: text... }
    completion: { flags: { text: -s --shell } }
    status: { flags: { text: -e -o --exclude --org }, does: reads github/notifications }
    browse:
      flags: { <<: *repo, switch: "-n -a -p -r -s -w -c? --no-browser --actions --projects --releases --settings --wiki --blame --commit?", text: -b --branch }
      operands: text
      does: reads github/repos/{repo|?/?}
      when: [{ noFlag: -n --no-browser, also: unknown }]
    api:
      flags:
        # --verbose masks the token.
        switch: -i --include --paginate --silent --slurp --verbose --allow-escape-sequences
        text: [*method, -H -p -t --header --preview --template --cache --hostname]
        jq: *jq
        graphql: *fields
        read: --input
      operands: as:path
      does: reads github/{path}
      when:
        - { first: &apiAddress 'https://api\.github\.com(/[\w-][\w.-]*)+(\?.*)?', operands: text }
        - { first: 'https://api\.github\.com/repos/.*', does: *anyRepo }
        - { flag: [*fields, --input], noFlag: *method, does: "changes github/{path}" }
        - { flag: *method, notValue: *reading, does: "changes github/{path}" }
        - { first: '/?graphql', does: [reads github/graphql, *anyRepo] }
        - { first: '/?graphql', flag: *method, notValue: '(?i)GET|POST', also: unknown }
        - { first: '(?i).*graphql.*', flag: --input, also: unknown }
        - { flag: -H --header, notValue: '(?i)(Accept|Content-Type|X-GitHub-Api-Version|GraphQL-Features|Time-Zone|If-None-Match|If-Modified-Since) *:.*', also: unknown }
        # Another host, or a path that is not what it seems.
        - { flag: --hostname, notValue: 'github\.com', also: unknown }
        - { first: '.*://.*|//.*|([^?]*/)?\.\.?([/?].*)?|[^?]*(//|,|#|%(2[eE]|[3-7]\w)).*', notFirst: *apiAddress, also: unknown }
        - { first: '/?(repositories|search)/.*|[^?]*/:(owner|repo).*', also: *anyRepo }
        - { first: '(?i)[^?]*(/secret-scanning|[-_/]token|\b(repos/[^/]+|orgs)/[^/]+/hooks)([/?].*)?', also: secrets }
        - { first: '(?i).*/contents/(.*/)?([^/]*\.(env|pem|key)|\.env\.[^/]*|\.npmrc|\.netrc|id_\w+)(\?.*)?', also: secrets }
    pr:
      shared: *repo
      commands:
        view: { flags: { switch: -c --comments, text: *format, jq: *jq }, operands: text, does: *pulls }
        list ls:
          flags:
            switch: -d --draft?
            text: [*format, *limit, -a -A -B -H -l -S -s --app --assignee --author --base --head --label --search --state]
            jq: *jq
          does: *pulls
        status: { flags: { switch: -c --conflict-status, text: *format, jq: *jq }, does: *pulls }
        diff: { flags: { switch: --name-only --patch --allow-escape-sequences, text: -e --exclude --color }, operands: text, does: *pulls }
        checks: { flags: { switch: --fail-fast --required --watch, text: [*format, -i --interval], jq: *jq }, operands: text, does: *pulls }
        # Anyone can open a pull request, and its code would land in a trusted folder.
        checkout co: { flags: { switch: --detach, text: -b --branch, loses: -f --force }, operands: text, does: [*pulls, write .; foreign-code] }
        create new:
          flags:
            switch: -d -f --draft --fill --fill-first --fill-verbose --no-maintainer-edit --dry-run
            text: [*body, -a -B -H -l -m -p -r -t --assignee --base --head --label --milestone --project --reviewer --title]
            read: [*bodyFile, -T --template]
          does: [*changesPulls, publishes]
        comment: { flags: *commentFlags, operands: text, does: *changesPulls }
        edit: { flags: { switch: --remove-milestone, text: [*body, *editTexts], read: *bodyFile }, operands: text, does: *changesPulls }
        review: { flags: { switch: -a -c -r --approve --comment --request-changes, text: *body, read: *bodyFile }, operands: text, does: *changesPulls }
        close reopen ready: { flags: { switch: --undo, text: -c --comment, loses: -d --delete-branch }, operands: text, does: *changesPulls }
        merge update-branch:
          flags:
            switch: -m -r -s --merge --rebase --squash --auto --disable-auto
            text: [*body, -t --subject --match-head-commit]
            read: *bodyFile
            loses: -d --delete-branch
            skips-check: --admin
          operands: text
          does: [*changesPulls, publishes]
    issue:
      shared: *repo
      commands:
        view status: { flags: { switch: -c --comments, text: *format, jq: *jq }, operands: text, does: *issues }
        list ls:
          flags: { text: [*format, *limit, -a -A -l -m -S -s --app --assignee --author --label --mention --milestone --search --state --type], jq: *jq }
          does: *issues
        develop: { flags: { switch: -l --list }, operands: text, does: *issues, when: [{ noFlag: -l --list, also: unknown }] }
        create new:
          flags: { text: [*body, -a -l -m -p -t --assignee --label --milestone --project --title --type --parent], read: *bodyFile }
          does: *changesIssues
        comment: { flags: *commentFlags, operands: text, does: *changesIssues }
        edit: { flags: { switch: --remove-milestone, text: [*body, *editTexts], read: *bodyFile }, operands: text..., does: *changesIssues }
        close reopen: { flags: { text: -c -r --comment --reason }, operands: text, does: *changesIssues }
    discussion:
      shared: *repo
      commands:
        list ls:
          flags: { switch: "--answered?", text: [*format, *limit, -A -c -l -S -s --after --author --category --label --order --search --sort --state], jq: *jq }
          does: &discussions reads github/repos/{repo|?/?}/discussions
        view: { flags: { switch: -c --comments, text: [*format, *limit, --after --order], jq: *jq }, operands: text, does: *discussions }
    run:
      shared: *repo
      commands:
        list ls:
          flags: { switch: -a --all, text: [*format, *limit, -b -c -e -s -u -w --branch --commit --created --event --status --user --workflow], jq: *jq }
          does: *actions
        view: { flags: { switch: -v --verbose --exit-status --log --log-failed, text: [*format, -a -j --attempt --job], jq: *jq }, operands: text, does: *actions }
        watch: { flags: { switch: --compact --exit-status, text: -i --interval }, operands: text, does: *actions }
        download:
          flags: { text: -n -p --name --pattern, unpack: -D --dir }
          operands: text
          does: *actions
          when: [{ noFlag: -D --dir, also: unpack . }]
        rerun cancel: { flags: { switch: --failed -d --debug, text: -j --job }, operands: text, does: *changesActions }
    workflow:
      shared: *repo
      commands:
        list ls: { flags: { switch: -a --all, text: [*format, *limit], jq: *jq }, does: *actions }
        view: { flags: { switch: -y --yaml, text: -r --ref }, operands: text, does: *actions }
        run enable disable: { flags: { text: -r -f --ref --raw-field }, operands: text, does: *changesActions }
    cache:
      shared: *repo
      commands:
        list ls: { flags: { text: [*format, *limit, -k -O -r -S --key --order --ref --sort], jq: *jq }, does: *actions }
    # GitHub never returns a secret's value.
    secret variable:
      shared: { <<: *repo, as:org: -o --org }
      when: [&ofOrg { flag: -o --org, does: "reads github/orgs/{org}" }]
      commands:
        list ls get: { flags: { text: [*format, -a -e --app --env], jq: *jq }, operands: text, does: *actions }
    release:
      shared: *repo
      commands:
        list ls: { flags: { switch: --exclude-drafts --exclude-pre-releases, text: [*format, *limit, -O --order], jq: *jq }, does: *releases }
        view verify: { flags: { text: [*format, --format], jq: *jq }, operands: text, does: *releases }
        verify-asset: { flags: { text: [*format, --format], jq: *jq }, operands: read..., does: *releases }
        download:
          flags: { switch: --skip-existing --clobber, text: -A -p --archive --pattern, write: -O --output, unpack: -D --dir }
          operands: text
          does: *releases
          when: [{ noFlag: -D --dir -O --output, also: unpack . }]
    label:
      shared: *repo
      commands:
        list ls: { flags: { text: [*format, *limit, -S --search --order --sort], jq: *jq }, does: "reads github/repos/{repo|?/?}/labels" }
    ruleset rs:
      shared: { <<: *repo, as:org: -o --org }
      when: [*ofOrg]
      commands:
        list ls view check: { flags: { switch: "-p --parents? --default", text: *limit }, operands: text, does: "reads github/repos/{repo|?/?}/rulesets" }
    repo:
      shared: *repo
      commands:
        view:
          flags: { text: [*format, -b --branch], jq: *jq }
          operands: as:repo
          does: reads github/repos/{repo|?/?}
          when:
            - { notFirst: '[\w-]+/[\w.-]+', operands: text, does: *anyRepo }
            - { notFirst: '((https://)?github\.com/)?([\w-]+/)?[\w.-]+/?', also: unknown }
            - { first: '[\w-]+\..*/.*', notFirst: 'github\.com/.*', also: unknown }
        list ls:
          flags: { switch: --archived --fork --no-archived --source, text: [*format, *limit, -l --language --topic --visibility], jq: *jq }
          operands: as:owner
          does: reads github/repos/{owner}
        read-dir read-file:
          flags: { switch: --allow-escape-sequences, text: [*format, --ref], jq: *jq }
          operands: pathspec
          does: reads github/repos/{repo|?/?}/contents
        clone:
          operands: text unpack=.
          does: *anyRepo
          when: [{ notFirst: '(https://github\.com/)?[\w-]+/[\w.-]+', also: unknown }, { flag: --, also: unknown }]
        autolink deploy-key:
          commands:
            list ls view: { flags: { text: *format, jq: *jq }, operands: text, does: "reads github/repos/{repo|?/?}" }
        gitignore license:
          commands:
            list ls view: { operands: text, does: "reads github/{2}" }
        set-default:
          flags: { switch: -v --view, reconfigures: -u --unset }
          operands: text
          does: reconfigures
          when: [{ flag: -v --view, atMost: 0, does: read . }]
    search:
      commands:
        code commits issues prs repos:
          flags: { switch: *searchSwitches, text: [*format, *limit, *searchTexts], jq: *jq }
          operands: text...
          does: [reads github/search, *anyRepo]
    gist:
      commands:
        list ls: { flags: { switch: --public --secret --include-content, text: [*limit, --filter] }, does: reads github/gists }
        view: { flags: { switch: -r --raw --files, text: -f --filename }, operands: text, does: reads github/gists }
    project:
      commands:
        list ls view field-list item-list:
          flags: { switch: --closed, text: [*format, *limit, --format --owner --query --field --field-id], jq: *jq }
          operands: text
          does: reads github/projects
    org gpg-key ssh-key:
      commands:
        list ls: { flags: { text: *limit }, does: reads github/user }
    codespace cs:
      commands:
        list ls view: { flags: { text: [*format, *limit, -c -o -u -R --codespace --org --user --repo --repo-owner], jq: *jq }, does: reads github/user/codespaces }
    agent-task agent-tasks agent agents:
      shared: *repo
      commands:
        list view: { flags: { switch: --log --follow, text: [*format, *limit], jq: *jq }, operands: text, does: reads github/agents, when: [{ operand: '.*:.*', also: unknown }] }
    attestation at:
      commands:
        verify:
          flags: { <<: *repo, text: -o -t --owner --template --format --predicate-type --signer-repo --signer-workflow, jq: *jq }
          operands: read
          does: reads github/repos/{repo|?/?}/attestations
          when: [{ operand: '.*://.*', also: unknown }]
    auth:
      shared: { text: -h --hostname }
      commands:
        # It only asks the hosts that it is signed in to.
        status: { flags: { switch: -a --active, text: --json --template, jq: --jq, secrets: -t --show-token } }
        token: { flags: { text: -u --user }, does: secrets }
        git-credential: { operands: text, does: secrets }
        login logout refresh switch setup-git: { flags: { text: -u -s --user --scopes }, does: reconfigures }
    config:
      shared: { text: -h --host }
      commands:
        list ls: {}
        get: { operands: text, when: [{ operand: '(?i).*token.*', also: secrets }] }
        set: { operands: text text, does: reconfigures }
    alias:
      commands:
        list ls: {}
        set delete: { operands: text text, does: reconfigures }
    extension extensions ext:
      commands:
        list ls: {}
        search: { flags: { text: [*format, *limit, --license --order --owner --sort], jq: *jq }, operands: text..., does: reads github/search }
        install upgrade: { flags: { switch: --all --force, text: --pin }, operands: text, does: foreign-code }
  examples:
    gh pr view 7 --json title --jq .title: reads github/repos/?/?/pulls
    gh pr list -R example/shop -s open: reads github/repos/example/shop/pulls
    gh pr view https://github.com/example/shop/pull/7: reads github/repos/?/?; reads github/repos/?/?/pulls
    gh pr view https://example.com/example/shop/pull/7: undescribed
    gh pr list -R example.com/example/shop: undescribed
    gh pr list --json title -q env: reads github/repos/?/?/pulls; secrets
    gh pr comment 7 -F note.md: changes github/repos/?/?/pulls; read note.md
    gh pr checkout 7: foreign-code; reads github/repos/?/?/pulls; write .
    gh repo view example/shop: reads github/repos/example/shop
    gh repo clone example/shop copy: reads github/repos/?/?; unpack copy
    gh release download v1 -p notes.md -O -: reads github/repos/?/?/releases
    gh repo delete example/shop: undescribed
    gh run download 7: reads github/repos/?/?/actions; unpack .
    gh api 'repos/{owner}/{repo}/pulls?state=open': reads github/repos/?/?/pulls
    gh api 'repos/example/shop/issues?labels=bug,ui': reads github/repos/example/shop/issues
    gh api repos/example/shop/issues -f title=x: changes github/repos/example/shop/issues
    gh api -X GET repos/example/shop/issues -f state=open: reads github/repos/example/shop/issues
    gh api -X GET -X DELETE repos/example/shop: changes github/repos/example/shop
    gh api graphql -f query='{ viewer { login } }': reads github/graphql; reads github/repos/?/?
    gh api graphql -f query='mutation { a }': undescribed
    gh api graphql --input query.json: undescribed
    gh api repos/example/../../user: undescribed
    gh api https://example.com/a: undescribed
    gh api repos/example/shop/secret-scanning/alerts: reads github/repos/example/shop/secret-scanning/alerts; secrets
    gh auth status: nothing
    gh auth status -t: secrets
    gh auth token: secrets
    gh config get oauth_token -h github.com: secrets
