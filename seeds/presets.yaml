# Presets, by name. @NAME stands for the programs that the program table gives to that preset.
coding:
  - description: Routine tasks, local git work and file tools, where each file that they use is allowed
    commands: ["@coding"]
  - description: Reading from a repository's remotes
    access: READ
    services: [git, github/repos, github/graphql]
  - description: The toolchains' caches of dependencies
    access: READ
    folders: [
      ~/go/pkg/mod, /usr/local/go, ~/.cargo/registry, ~/.cargo/git, ~/.rustup/toolchains, ~/.m2/repository, ~/.gradle/caches, ~/.nuget/packages,
      ~/.cache/uv, ~/.local/share/pnpm/store, ~/Library/pnpm/store, ~/.bun/install/cache, ~/.yarn/berry/cache, ~/.local/share/mise/installs,
    ]
  - description: Language documentation
    hosts: [pkg.go.dev, docs.rs, doc.rust-lang.org, docs.python.org, developer.mozilla.org]
services:
  - description: The tools of cloud and container services, where each service that they use is allowed
    commands: ["@services"]
  - description: Reading services, less what reveals a secret
    access: READ
    services: [aws, azure, gcloud, kubernetes, helm, docker, github, terraform]
