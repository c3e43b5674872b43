# A release has two names, so that a rule about a cluster holds for Helm too: helm/CONTEXT/NAMESPACE and kubernetes/CONTEXT/NAMESPACE.
define:
  - &reads reads helm/{context}/{namespace}; reads kubernetes/{context}/{namespace}
  - &changes changes helm/{context}/{namespace}; changes kubernetes/{context}/{namespace}
  - &output -o --output
  - &values -f --values
  - &settings --set --set-string --set-json --set-literal --kube-version
  - &address { operand: .*://.*, also: unknown }

helm:
  preset: services
  steeredBy: HELM_* !HELM_NAMESPACE !HELM_KUBECONTEXT KUBE* XDG_* AWS_* !AWS_PROFILE !AWS_REGION CLOUDSDK_* AZURE_* HOME *_PROXY *_proxy SSL_CERT_*
  shared:
    switch: -h --help
    text: --burst-limit --qps --color --colour
    as:context: --kube-context
    as:namespace: -n --namespace
  when:
    - { flag: *values, value: '.*(://|,|").*', also: unknown }
  commands:
    list ls:
      flags:
        switch: >-
          -a --all -A --all-namespaces -d --date -r --reverse -q --short --no-headers --debug
          --deployed --failed --pending --superseded --uninstalled --uninstalling
        text: [*output, -f --filter -m --max --offset -l --selector --time-format]
      does: *reads
      when: [{ flag: -A --all-namespaces, does: 'reads helm/{context}/?; reads kubernetes/{context}/?' }]
    status:
      flags: { switch: --show-desc --show-resources, text: [*output, --revision] }
      operands: text
      does: *reads
      # JSON and YAML hold the values and the manifest.
      when: [{ flag: *output, notValue: table, also: secrets }]
    history hist: { flags: { text: [*output, --max] }, operands: text, does: *reads }
    get:
      shared: { switch: -a --all, text: [*output, --revision --template] }
      commands:
        metadata notes: { operands: text, does: *reads }
        values manifest hooks all: { operands: text, does: [*reads, secrets] }
    search:
      shared:
        switch: --devel --fail-on-no-result -r --regexp -l --versions --list-repo-url
        text: [*output, --max-col-width --version]
      commands:
        repo hub: { operands: text..., does: reads helm/charts }
    show inspect:
      shared: { switch: --devel, text: --version --jsonpath }
      commands:
        all chart crds readme values: { operands: tree, does: reads helm/charts, when: [*address] }
    template:
      flags:
        switch: >-
          --debug --devel -g --generate-name --include-crds --is-upgrade --no-hooks --release-name --skip-crds --skip-schema-validation
          --skip-tests --create-namespace --disable-openapi-validation --validate
        text: [*settings, -a --api-versions --description -l --labels --name-template -s --show-only --version]
        read: *values
      # A template can print any file of its chart.
      operands: all
      does: reads helm/charts
      when: [*address, { atLeast: 2, operands: text all }, { flag: --validate, also: *reads }]
    lint:
      flags: { switch: --debug --quiet --strict --with-subcharts --skip-schema-validation, text: *settings, read: *values }
      operands: all...=.
    verify: { flags: { read: --keyring }, operands: read }
    dependency dep dependencies:
      commands:
        list ls: { flags: { text: --max-col-width }, operands: tree=. }
        update up build: { operands: rewrite=., does: foreign-code }
    repo:
      commands:
        list ls: { flags: { switch: --no-headers, text: *output } }
        add remove rm update up: { operands: text..., does: reconfigures }
    plugin:
      commands:
        list ls:
        install add update up: { operands: text..., does: foreign-code }
    env:
      operands: text
      # It prints HELM_KUBETOKEN.
      when: [{ atMost: 0, also: secrets }, { operand: .*TOKEN.*, also: secrets }]
    version: { flags: { switch: --short -c --client, text: --template } }
    help completion: { operands: text... }
    rollback uninstall un delete del:
      flags: { switch: '--wait? --no-hooks --keep-history --ignore-not-found --cleanup-on-fail', text: --timeout }
      operands: text...
      does: *changes
    install upgrade test: { operands: text..., does: [*changes, unknown] }
    push: { operands: read text, does: publishes }
  examples:
    helm list -n shop --kube-context staging: reads helm/staging/shop; reads kubernetes/staging/shop
    helm ls -n shop -A: reads helm/?/?; reads kubernetes/?/?
    helm template web chart -f values.yaml --set a=b: all chart; read values.yaml; reads helm/charts
    helm template chart --validate -n shop: all chart; reads helm/charts; reads helm/?/shop; reads kubernetes/?/shop
    helm lint: all .
    helm get values web: reads helm/?/?; reads kubernetes/?/?; secrets
    helm status web -o json: reads helm/?/?; reads kubernetes/?/?; secrets
    helm uninstall list: changes helm/?/?; changes kubernetes/?/?
    helm template chart --post-renderer ./edit.sh: undescribed
    helm show values oci://example.com/chart: undescribed
    helm list --kubeconfig other.yaml: undescribed
