# Names: docker/CONTEXT/KIND, and docker/CONTEXT/compose/PROJECT. Flags that name another daemon or configuration are left out.
define:
  - &containers reads docker/{context}/containers
  - &images reads docker/{context}/images
  - &system reads docker/{context}/system
  - &own reads docker/{context}/{1}s
  - &changesOwn changes docker/{context}/{1}s
  - &format -f --format
  - &listing { switch: '-q --quiet? --no-trunc? --no-resolve --cluster', text: -f --filter --format }
  - &inspecting { switch: -s --size -v --verbose --pretty, text: [*format, --type --platform] }
  - &logging
    switch: -f --follow? -t --timestamps? --details --no-resolve --no-task-ids --no-trunc --raw
    text: -n --tail --since --until
  # An inspection prints the environment, unless its template names only other fields.
  - &showsEnvironment
    - { noFlag: *format, also: secrets }
    - flag: *format
      notValue: >-
        ([^{]*\{\{-?\s*(end|(json |println |len |index |range (\$\w+(, ?\$\w+)? ?:= ?)?)?(\$\w+|\.(Id|ID|Name|Image|Created|State|Status|RestartCount|Platform|Driver|LogPath|Mounts|Source|Destination|NetworkSettings|IPAddress|MacAddress|Gateway|Size|Os|Architecture|RepoTags|RepoDigests|RootFS|Config\.(Image|Labels|ExposedPorts|Hostname|User|WorkingDir|Volumes)|HostConfig\.(RestartPolicy|Memory|PortBindings|NetworkMode|Binds|Privileged)))(\.\w+)*( \d+| "[\w./-]*")?)\s*-?\}\})+[^{]*
      also: secrets
  # A name that starts with a host would be sent there.
  - &otherRegistry { operand: '([^/]*[.:A-Z][^/]*|localhost)/.*', also: unknown }
  - &ps
    flags: { switch: '-a --all? -l --latest -q --quiet? -s --size? --no-trunc?', text: -f --filter --format -n --last }
    does: *containers
  - &logs { flags: *logging, operands: text, does: *containers }
  - &stats { flags: { switch: '-a --all --no-stream? --no-trunc', text: --format }, operands: text..., does: *containers }
  - &port { operands: text text, does: *containers }
  # More words go to ps, which can print the environment.
  - &top { ordered: true, operands: text, does: *containers }
  - &imageList
    flags: { switch: '-a --all? -q --quiet? --digests? --no-trunc? --tree', text: -f --filter --format }
    operands: text
    does: *images
  # In full, it shows the build's arguments.
  - &history
    flags: { switch: '-H --human? -q --quiet', text: --format --platform, secrets: --no-trunc }
    operands: text
    does: *images
  - &info { flags: { text: *format }, does: *system }
  - &events { flags: { text: -f --filter --format --since --until }, does: *system }
  - &control { flags: { text: -s --signal -t --time --timeout }, operands: text..., does: 'changes docker/{context}/containers' }
  - &removing { switch: -f --force -a --all -v --volumes --no-prune, text: --filter }
  - &remove { flags: *removing, operands: text..., does: [*changesOwn, loses] }
  - &otherChange { operands: text..., does: 'changes docker/{context}; unknown' }
  - &push { flags: { switch: -a --all-tags -q --quiet, text: --platform }, operands: text, does: publishes }
  - &list { flags: *listing, does: *own }
  - &inspect { flags: *inspecting, operands: text..., does: *own }
  - &inspectAll { flags: *inspecting, operands: text..., does: *own, when: *showsEnvironment }
  - &tasks { flags: *listing, operands: text..., does: *own }

  - &project reads docker/{context}/compose/{project}
  - &composeFlags
    switch: --compatibility --all-resources --no-ansi
    text: --ansi --parallel --profile --progress
    read: -f --file --env-file
    tree: --project-directory
    as:project: -p --project-name
  - &remoteFile [{ flag: -f --file, value: '.*[:@].*|github\.com/.*', also: unknown }]
  - &composeCommands
    ps:
      flags: { switch: '-a --all -q --quiet --services --no-trunc --orphans?', text: --filter --format --status }
      operands: text...
      does: *project
    logs:
      flags: { switch: '-f --follow? -t --timestamps --no-color --no-log-prefix', text: -n --tail --since --until --index }
      operands: text...
      does: *project
    images top port events stats volumes:
      flags: { switch: -a --all -q --quiet --json --no-stream --no-trunc, text: --format --index --protocol --since --until }
      operands: text...
      does: *project
    ls: { flags: { switch: -a --all -q --quiet, text: --filter --format }, does: 'reads docker/{context}/compose' }
    version: { flags: { switch: --short, text: *format } }
    config convert:
      flags:
        switch: >-
          -q --quiet --services --volumes --networks --profiles --images --models
          --no-consistency --no-env-resolution --no-interpolate --no-normalize --no-path-resolution
        text: --format --hash
        secrets: --environment --variables
      operands: text...
      does: *project
      # The whole configuration holds the values from .env files.
      when: [{ noFlag: -q --quiet --services --volumes --networks --profiles --images --models --hash, also: secrets }, { flag: --hash, value: '', also: secrets }]
    start stop restart pause unpause kill:
      flags: { text: -t --timeout -s --signal }
      operands: text...
      does: changes docker/{context}/compose/{project}
    down rm:
      flags: { switch: -v --volumes --remove-orphans --force -s --stop, text: -t --timeout --rmi }
      operands: text...
      does: changes docker/{context}/compose/{project}; loses
    up run exec build create pull push cp watch scale attach wait commit export publish: *otherChange

docker:
  preset: services
  steeredBy: &steering >-
    DOCKER_* !DOCKER_CONTEXT !DOCKER_BUILDKIT !DOCKER_CLI_HINTS !DOCKER_DEFAULT_PLATFORM BUILDX_* BUILDKIT_* COMPOSE_* !COMPOSE_PROJECT_NAME !COMPOSE_PROFILES
    HOME *_PROXY *_proxy SSL_CERT_*
  flags: { switch: -v --version -D --debug, text: -l --log-level, as:context: -c --context }
  shared: { switch: --help }
  commands:
    help: { operands: text... }
    ps: *ps
    logs: *logs
    stats: *stats
    port diff: *port
    top: *top
    images: *imageList
    history: *history
    info version: *info
    events: *events
    inspect: { flags: *inspecting, operands: text..., does: 'reads docker/{context}', when: *showsEnvironment }
    search:
      flags: { switch: --no-trunc, text: -f --filter --format --limit }
      operands: text
      does: reads docker/hub
      when: [*otherRegistry]
    manifest:
      commands:
        inspect: { flags: { switch: -v --verbose }, operands: text text, does: reads docker/hub, when: [*otherRegistry] }
    trust: { commands: { inspect: { flags: { switch: --pretty }, operands: text..., does: reads docker/hub, when: [*otherRegistry] } } }
    start stop restart kill pause unpause rename: *control
    rm: &removeContainer { flags: *removing, operands: text..., does: 'changes docker/{context}/containers; loses' }
    rmi: { flags: *removing, operands: text..., does: 'changes docker/{context}/images; loses' }
    push: *push
    login logout: { operands: text, does: reconfigures }
    run exec create build pull cp commit attach load import tag update swarm: *otherChange
    container:
      commands:
        ls list ps: *ps
        logs: *logs
        stats: *stats
        port diff: *port
        top: *top
        inspect: *inspectAll
        start stop restart kill pause unpause rename: *control
        rm remove prune: *removeContainer
        run exec create cp commit attach update: *otherChange
    image:
      commands:
        ls list: *imageList
        history: *history
        inspect: *inspectAll
        rm remove rmi prune: *remove
        push: *push
        build pull load import tag: *otherChange
    network volume:
      commands:
        ls list: *list
        inspect: *inspect
        rm remove prune: *remove
        create connect disconnect update: *otherChange
    system:
      commands:
        df: { flags: { switch: -v --verbose, text: --format }, does: *system }
        info: *info
        events: *events
        prune: { flags: *removing, does: 'changes docker/{context}; loses' }
    context:
      commands:
        ls list: { flags: *listing }
        show:
        inspect: { flags: *inspecting, operands: text... }
        use rm remove: { operands: text..., does: reconfigures }
    node secret:
      commands:
        ls list: *list
        inspect: *inspect
        ps: *tasks
        rm remove create update promote demote: *otherChange
    service stack config plugin:
      commands:
        ls list: *list
        inspect: *inspectAll
        ps services: *tasks
        logs: { flags: *logging, operands: text, does: *own }
        rm remove down create update scale rollback deploy up install enable disable set upgrade: *otherChange
    buildx builder:
      commands:
        version:
        ls du inspect: { flags: { switch: --no-trunc --verbose, text: --format --filter --builder }, operands: text, does: 'reads docker/{context}/builders' }
        imagetools: { commands: { inspect: { flags: { switch: --raw }, operands: text, does: reads docker/hub, when: [*otherRegistry] } } }
        use: { operands: text, does: reconfigures }
        build b bake create rm prune stop: *otherChange
    compose: { flags: *composeFlags, when: *remoteFile, commands: *composeCommands }
  examples:
    docker ps -aq --filter status=exited: reads docker/?/containers
    docker --context staging logs -f --tail 20 web: reads docker/staging/containers
    docker volume ls: reads docker/?/volumes
    docker inspect -f '{{.State.Health.Status}}' web: reads docker/?
    docker container inspect -f '{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}' web: reads docker/?/containers
    docker compose -f dev.yaml -p shop logs -f web: read dev.yaml; reads docker/?/compose/shop
    docker compose config --services: reads docker/?/compose/?
    docker buildx imagetools inspect alpine: reads docker/hub
    docker inspect web: reads docker/?; secrets
    docker inspect -f '{{.Name}} {{json .Config}}' web: reads docker/?; secrets
    docker inspect -f json web: reads docker/?; secrets
    docker compose config: reads docker/?/compose/?; secrets
    docker stop ps: changes docker/?/containers
    docker volume rm ls: changes docker/?/volumes; loses
    docker context use prod: reconfigures
    docker top web e: undescribed
    docker search example.com/x: undescribed
    docker -H tcp://example.com ps: undescribed
    docker run alpine ls: undescribed

docker-compose:
  preset: services
  steeredBy: *steering
  flags: { <<: *composeFlags, switch: -v --version --compatibility --all-resources --no-ansi }
  shared: { switch: --help }
  when: *remoteFile
  commands: *composeCommands
  examples:
    docker-compose ps: reads docker/?/compose/?
    docker-compose down -v: changes docker/?/compose/?; loses
    docker-compose -f oci://example.com/app ps: undescribed
    docker-compose up -d: undescribed
