# Names: kubernetes/CONTEXT/NAMESPACE/KIND. Flags that name another cluster, user or credential file are left out.
define:
  - &printing -o --output --template
  - &choosing -l --selector --field-selector --chunk-size
  - &everywhere -A --all-namespaces
  - &showing -A --all-namespaces? --no-headers? --allow-missing-template-keys? --show-managed-fields?
  - &files -f --filename
  - &reads reads kubernetes/{context}/{namespace}/{kind}
  - &readsAny reads kubernetes/{context}/?/{kind}
  - &changes changes kubernetes/{context}/{namespace}/{kind}
  - &changesAny changes kubernetes/{context}/?/{kind}
  - &objects as:kind text...
  - &byPath { first: .*/.*, operands: as:kind... }
  # "pods, secrets" is one list of kinds.
  - &splitList { operand: ',.*|.*,', also: unknown }
  - &secret '(?i)(.*,)?\s*(secrets?|oauth(access|authorize)tokens?|useroauthaccesstokens?)\s*([./,].*)?'
  - &clusterWide >-
    (?i)(.*,)?(no|nodes?|ns|namespaces?|pv|persistentvolumes?|sc|csr|crds?|pc|cs|(cluster|csi|customresource|mutating|validating|volumeattachment|apiservice|certificatesigning)\w*|\w+class(es)?)([./,].*)?
  - &reading
    - *byPath
    - *splitList
    - { flag: *everywhere, does: *readsAny }
    - { operand: *clusterWide, does: *readsAny }
    - { flag: *files, does: *readsAny }
    - { operand: *secret, also: secrets }
    # A file can name a secret.
    - { flag: *files, and: *printing, also: secrets }
    - { flag: *files, command: describe|.*view-last-applied, also: secrets }
    - { flag: --raw, notValue: '/(healthz|livez|readyz|version|metrics|apis?|apis/metrics\.k8s\.io(/\w[\w.-]*)*)(/\w[\w-]*)?/?(\?verbose)?', also: unknown }
    - { flag: --raw, does: 'reads kubernetes/{context}' }
  - &changing
    - *byPath
    - *splitList
    - { flag: *everywhere, does: *changesAny }
    - { operand: *clusterWide, does: *changesAny }
    - { flag: *files, does: *changesAny }
  - &cluster reads kubernetes/{context}/?/{1}

kubectl:
  preset: services
  steeredBy: KUBE* AWS_* !AWS_PROFILE !AWS_REGION !AWS_DEFAULT_REGION CLOUDSDK_* AZURE_* HOME *_PROXY *_proxy SSL_CERT_*
  spellings:
    "?": all
    pods: po pod
    services: svc service
    deployments: deploy deployment
    replicasets: rs replicaset
    statefulsets: sts statefulset
    daemonsets: ds daemonset
    replicationcontrollers: rc replicationcontroller
    jobs: job
    cronjobs: cj cronjob
    configmaps: cm configmap
    secrets: secret
    namespaces: ns namespace
    nodes: no node
    events: ev event
    endpoints: ep
    endpointslices: endpointslice
    ingresses: ing ingress
    ingressclasses: ingressclass
    networkpolicies: netpol networkpolicy
    persistentvolumes: pv persistentvolume
    persistentvolumeclaims: pvc persistentvolumeclaim
    storageclasses: sc storageclass
    serviceaccounts: sa serviceaccount
    roles: role
    rolebindings: rolebinding
    clusterroles: clusterrole
    clusterrolebindings: clusterrolebinding
    horizontalpodautoscalers: hpa horizontalpodautoscaler
    poddisruptionbudgets: pdb poddisruptionbudget
    resourcequotas: quota resourcequota
    limitranges: limits limitrange
    priorityclasses: pc priorityclass
    leases: lease
    customresourcedefinitions: crd crds customresourcedefinition
    certificatesigningrequests: csr certificatesigningrequest
    componentstatuses: cs componentstatus
  shared:
    switch: -h --help --warnings-as-errors? --match-server-version? --disable-compression?
    text: --request-timeout -v --v
    as:context: --context
    as:namespace: -n --namespace
  when:
    # These formats print a local file.
    - { flag: -o --output, value: '(?i)[\w-]*file(=.*)?', also: unknown }
    - { flag: *files, value: '.*(://|,|").*', also: unknown }
    - { flag: -v --v, notValue: '[0-6]', also: secrets }
  commands:
    get:
      flags:
        switch:
          - *showing
          - -R --recursive? -w --watch? --watch-only? --ignore-not-found? --output-watch-events? --server-print? --show-kind? --show-labels?
        text: [*printing, *choosing, -L --label-columns --sort-by --subresource --raw]
        tree: *files
      operands: *objects
      does: *reads
      when: *reading
    describe:
      flags: { switch: '-A --all-namespaces? -R --recursive? --show-events?', text: *choosing, tree: *files }
      operands: *objects
      does: *reads
      when: *reading
    wait:
      flags: { switch: [*showing, '--all? -R --recursive?'], text: [*printing, *choosing, --for --timeout], tree: *files }
      operands: *objects
      does: *reads
      when: *reading
    logs:
      flags:
        switch: -f --follow? -p --previous? --all-containers? --all-pods? --ignore-errors? --prefix? --timestamps?
        text: -c --container -l --selector --limit-bytes --max-log-requests --pod-running-timeout --since --since-time --tail
      operands: text text
      does: reads kubernetes/{context}/{namespace}/pods
    events:
      flags: { switch: [*showing, '-w --watch?'], text: [*printing, --chunk-size --for --types] }
      does: reads kubernetes/{context}/{namespace}/events
      when: [{ flag: *everywhere, does: 'reads kubernetes/{context}/?/events' }]
    top:
      shared: { switch: [*showing, '--containers? --sum? --show-capacity? --show-swap? --use-protocol-buffers?'], text: [*choosing, --sort-by] }
      commands:
        pod pods po:
          operands: text
          does: reads kubernetes/{context}/{namespace}/pods
          when: [{ flag: *everywhere, does: 'reads kubernetes/{context}/?/pods' }]
        node nodes no: { operands: text, does: 'reads kubernetes/{context}/?/nodes' }
    explain:
      flags: { switch: '--recursive?', text: --api-version -o --output }
      operands: text
      does: *cluster
    api-resources api-versions:
      flags: { switch: '--cached? --namespaced? --no-headers?', text: --api-group --categories -o --output --sort-by --verbs }
      does: *cluster
    cluster-info:
      does: *cluster
      commands:
        dump: { does: [*cluster, secrets] }
    version:
      flags: { switch: '--client? --short?', text: -o --output }
      does: *cluster
    diff:
      flags:
        switch: -R --recursive? --server-side? --force-conflicts? --prune? --show-managed-fields?
        text: -l --selector --concurrency --field-manager --prune-allowlist
        tree: *files
      does: *readsAny
    # A kustomization can name other folders and repositories, as a project's code can, and can print any file as a secret.
    kustomize: { operands: all=., does: code ., when: [{ operand: '.*[:?@].*|[\w-]+\.\w+/.*', also: unknown }] }
    auth:
      commands:
        can-i:
          flags: { switch: [*showing, '--list? -q --quiet?'], text: --subresource --as --as-group }
          operands: text...
          does: *cluster
        whoami: { flags: { switch: *showing, text: *printing }, does: *cluster }
        reconcile: { does: [*changesAny, unknown] }
    config:
      commands:
        current-context get-clusters get-users:
        get-contexts: { flags: { switch: '--no-headers?', text: -o --output }, operands: text... }
        view: { flags: { switch: [*showing, '--minify? --merge?'], text: *printing, secrets: --raw --flatten } }
        use-context use set-context rename-context delete-context delete-cluster delete-user unset:
          flags: { switch: --current }
          operands: text...
          does: reconfigures
        set set-cluster set-credentials: { operands: text..., does: reconfigures; unknown }
    plugin:
      commands:
        list: { flags: { switch: --name-only } }
    completion help: { operands: text... }
    options:
    rollout:
      shared:
        switch: -R --recursive? -w --watch? --show-managed-fields?
        text: [*printing, -l --selector --revision --to-revision --timeout]
        tree: *files
      commands:
        status history: { operands: *objects, does: *reads, when: *reading }
        restart undo pause resume: { operands: *objects, does: *changes, when: *changing }
    apply:
      flags:
        switch: -R --recursive? --server-side? --force-conflicts? --dry-run? --validate? --wait? --overwrite?
        text: -l --selector --field-manager --timeout
        tree: *files
      does: *changesAny
      when:
        - { command: apply, flag: --dry-run, value: client|server, does: *readsAny }
        - { command: apply, flag: --dry-run, notValue: client|server, does: *changesAny }
      commands:
        view-last-applied:
          flags: { switch: '--all? -R --recursive?', text: -o --output -l --selector, tree: *files }
          operands: *objects
          does: *reads
          when: *reading
    delete scale:
      flags:
        switch: -A --all-namespaces? --all? -R --recursive? --force? --now? --wait? --cascade? --ignore-not-found? --dry-run?
        text: [*choosing, --grace-period --timeout --replicas --current-replicas]
        tree: *files
      operands: *objects
      does: *changes
      when: *changing
    label annotate patch:
      flags: { switch: '-A --all-namespaces? --all? --overwrite? --dry-run?', text: [*choosing, -p --patch --type --subresource], tree: *files }
      operands: *objects
      does: *changes
      when:
        - { first: .*/.*, does: 'changes kubernetes/{context}/{namespace}' }
        - *splitList
        - { flag: [*everywhere, *files], does: 'changes kubernetes/{context}' }
        - { operand: *clusterWide, does: 'changes kubernetes/{context}' }
    cordon uncordon: { flags: { text: -l --selector }, operands: text..., does: 'changes kubernetes/{context}/?/nodes' }
    # These are never allowed by the table, but rules about the service still meet them.
    exec attach cp debug run port-forward expose autoscale set:
      operands: text...
      does: changes kubernetes/{context}/{namespace}; unknown
    create replace edit drain taint certificate proxy:
      operands: text...
      does: changes kubernetes/{context}; unknown
  examples:
    kubectl --context staging -n shop get po -o wide: reads kubernetes/staging/shop/pods
    kubectl get deploy,svc -nshop: reads kubernetes/?/shop/deployments; reads kubernetes/?/shop/services
    kubectl get pod/web deployments.apps/api: reads kubernetes/?/?/pods/web; reads kubernetes/?/?/deployments/api
    kubectl -n shop get pods -A: reads kubernetes/?/?/pods
    kubectl -n shop get all: reads kubernetes/?/shop/?
    kubectl get --raw /readyz: reads kubernetes/?
    kubectl logs -f web -c app --tail=20: reads kubernetes/?/?/pods
    kubectl rollout status deploy/web -n shop: reads kubernetes/?/shop/deployments/web
    kubectl auth can-i delete secrets: reads kubernetes/?/?/auth
    kubectl config view --minify: nothing
    kubectl get secret db -o yaml: reads kubernetes/?/?/secrets; secrets
    kubectl get cm,Secrets.v1.: reads kubernetes/?/?/configmaps; reads kubernetes/?/?/secrets; secrets
    kubectl get pod/web secret/db: reads kubernetes/?/?/pods/web; reads kubernetes/?/?/secrets/db; secrets
    kubectl get -f app.yaml -o json: tree app.yaml; reads kubernetes/?/?/?; secrets
    kubectl config view --raw: secrets
    kubectl config use-context prod: reconfigures
    kubectl delete pod list: changes kubernetes/?/?/pods
    kubectl -n dev delete ns prod: changes kubernetes/?/?/namespaces
    kubectl -n dev apply -f app.yaml: tree app.yaml; changes kubernetes/?/?/?
    kubectl apply -f app.yaml --dry-run=server: tree app.yaml; reads kubernetes/?/?/?
    kubectl apply -f app.yaml --dry-run=client --dry-run=none: tree app.yaml; changes kubernetes/?/?/?
    kubectl kustomize overlays/dev: all overlays/dev; code .
    kubectl kustomize example.com/a/b: undescribed
    kubectl get pods, secrets: undescribed
    kubectl get --raw /api/v1/secrets: undescribed
    kubectl get pods -o go-template-file=notes.txt: undescribed
    kubectl get -f https://example.com/a.yaml: undescribed
    kubectl get pods --kubeconfig other.yaml: undescribed
    kubectl exec web -- get pods: undescribed
