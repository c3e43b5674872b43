# Names: gcloud/PROJECT/GROUP, and gcloud/?/storage for gsutil. No word that is a verb anywhere is listed as a group,
# so the first verb ends the search for one. A verb's own flags are read as switches, so that none can hide the next.
define:
  - &reads reads gcloud/{project}/{1}
  - &changes changes gcloud/{project}/{1}
  - &own
    as:value: --*?
    switch: -0 -a -c -l -L -r -R -s
    text: &places --region --location --zone
    unknown: --*-file --*-files --*-dir --*-path --file --destination --out* --*token* --*password* --*-keys --*endpoint-override* --additional-headers
  - &read { flags: *own, operands: text..., does: *reads }
  - &change { flags: *own, operands: text..., does: *changes }
  - &verbs
    list list-* describe describe-* get show read tail search search-all-* search-transitive-* log ls du: *read
    get-iam-policy get-ancestors get-ancestors-iam-policy get-health get-status get-config get-server-config get-serial-port-output: *read
    get-effective get-effective-* get-named-ports get-nat-* get-host-project get-history get-operation get-upgrade-info get-locations: *read
    get-shielded-identity get-latest-recovery-time get-parent get-supported-languages tail-serial-port-output analyze-iam-policy: *read
    wait stream-logs status query-version-config query-status query-activity search-domains check-iam-policy check-onboarding-status test-ip: *read
    get-operational-status get-diagnostics get-route-policy get-default-service-account get-public-key get-public-cert get-certificate-authority: *read
    get-ca-certs get-csr get-project get-vpc-service-controls get-async-replication-status get-membership-graph fetch-static-ips: *read
    access get-key-string get-auth-string get-authorization get-guest-attributes print-* fetch-read-* sign-*: { flags: *own, operands: text..., does: [*reads, secrets] }
    get-credentials: { flags: *own, operands: text..., does: [*reads, reconfigures] }
    delete start stop reset restart resize suspend resume cancel enable disable add-iam-policy-binding remove-iam-policy-binding: *change
    # These may also send or write files. Rules about the service still meet them.
    create update patch deploy submit import export ssh scp connect execute run call publish upgrade restore rm cp mv rsync set-* add-* remove-* update-* delete-*:
      { flags: *own, operands: text..., does: [*changes, unknown] }
  - &groups >-
    accelerator-types accelerators account-connectors accounts acls actions activationkeys active-directories add-job address-groups addresses adjuster
    admin-clusters advertised-routes advice agent agent-pools agents ai all-instances-config android anywhere-caches api-configs api-keys apis app app-profiles
    appliances application-awareness applications archives aspect-types assets associated-projects associations attached attachments attestations attestors
    attributes audit-logs-provider audit-reports audit-scopes authorization-code authorization-policies authorized-orgs authorized-views authz-extensions
    authz-policies autokey-config automation-runs automations autonomous-database-backups autonomous-database-character-sets autonomous-databases
    autonomous-db-versions autoscaling-policies aws azure backend-authentication-configs backend-buckets backend-services backup-channels backup-collections
    backup-plan-associations backup-plan-bindings backup-plan-revisions backup-plans backup-policies backup-restore backup-schedules backup-vaults backups
    bare-metal batch-operations batches bigquery billing-metadata binauthz bindings blockchain-validator-configs blocks bqexports buckets budgets bulk bundles
    categories certificates changes channel-connections channel-descriptors channels client-certs client-connector client-tls-policies clients cloud-bindings
    cloud-exadata-infrastructures cloud-locations cloud-vm-clusters cloudrun clusters clusterupgrade cmek-config code-repository-indexes code-tools-settings
    commitments composite conditions config config-management configs configure connect-clusters connection-profiles connections connectivity-tests connectors
    consent-stores consumer-groups container content contents continuous-validation conversion-workspaces crawler-runs crawlers credentials cross-site-networks
    custom-intercept custom-jobs custom-mirroring custom-modules custom-target-types dags dashboards data-attribute-bindings data-sharing-with-google-settings
    data-sources data-taxonomies databases dataplane-v2-encryption datascans dataset-configs datasets datasources datastore db-nodes db-servers db-system-shapes
    ddl debug dedicated delegated-sub-prefixes delivery-pipelines deploy-policies deployment deployments dest-groups details developers dicom-stores
    discovered-services discovered-workloads disk-settings disk-types disks dns-authorizations dns-bind-permission dns-forwarding dns-keys domain-mappings
    domains dry-run ekm-config ekm-connections encryption-config endpoint-policies endpoints enrollments enterprise-config entitlements entity-types entries
    entry-groups entry-links entry-types enum-values environments etd event-types events execution-groups executions external-access-rules external-account-keys
    external-addresses external-vpn-gateways features federations feeds fhir-stores fields files findings firewall-endpoint-associations firewall-endpoints
    firewall-policies firewall-rules flags fleet fleetobservability flex-template floorsettings folders forwarding-rules future-reservations
    gateway-security-policies gateways gemini-gcp-enablement-settings generic gi-versions git-repository-links gke glossaries go google-api-sources
    google-channels google-domains-dns grants groups grpc-routes guest-policies hcx health-checks hl7v2-stores hmac holds hot-tablets hp-tuning-jobs
    http-filters http-health-checks http-routes https-health-checks hub hubs iac-validation-reports identity identity-service image-imports images import-jobs
    imports index-endpoints indexes ingress insight-type-config insights insights-configs instance-configs instance-groups instance-os-policies-compliances
    instance-partitions instance-templates instances instant-snapshot-groups instant-snapshots intelligence-configs intents intercept-deployment-groups
    intercept-deployments intercept-endpoint-group-associations intercept-endpoint-groups interconnects internal-ranges inventories inventory inventory-reports
    investigations ios ip-blocks issuance-configs job job-runs job-triggers jobs key-handles keyrings keys keysets kms-configs l2-forwarding lakes language
    lb-edge-extensions lb-route-extensions lb-traffic-extensions levels liens linked-interconnect-attachments linked-producer-vpc-network
    linked-router-appliances linked-vpc-network linked-vpn-tunnels links lite-operations lite-reservations lite-subscriptions lite-topics local locales
    locations logging-servers logging-settings logical-views logs luns machine-image-imports machine-images machine-types machines macsec manage managed
    managed-folders managed-identities managed-zones management-dns-zone-bindings management-hub management-servers manifests maps materialized-views
    memberships mesh meshes message-buses message-transforms metadata-jobs method-names metrics-scopes migrate-config migration migration-jobs
    migration-workflows migrations mirroring-deployment-groups mirroring-deployments mirroring-endpoint-group-associations mirroring-endpoint-groups
    mirroring-rules model-and-server-combinations model-garden model-monitoring-jobs model-server-versions model-servers models modules multi-cluster-services
    multi-region-services multicast-consumer-associations multicast-domain-activations multicast-domain-groups multicast-domains
    multicast-group-consumer-activations multicast-group-definitions multicast-group-producer-activations multicast-group-range-activations
    multicast-group-ranges multicast-groups multicast-producer-associations muteconfigs namespaceactuation namespaces nats network-attachments
    network-edge-security-services network-endpoint-groups network-firewall-policies network-interfaces network-peerings network-policies network-profiles
    networking networks nfs-shares nlp node-groups node-pools node-templates node-types nodes notifications nsx oauth-brands oauth-clients objects
    observability-policies operations ops-agents orchestration-cluster orders org-address-groups org-policies org-security-policies organizations origins
    os-config os-images os-inventory os-login os-policy-assignment-reports os-policy-assignments packages packet-mirrorings parameters partner patch-deployments
    patch-jobs peered-dns-domains peerings perimeters persistent-resources pipeline pipelines plugins policies policy policy-based-routes policy-bindings
    policy-orchestrators policy-tags policycontroller pools posture-deployments posture-operations posture-templates postures preferences preview-features
    previews principal-access-boundary-policies print-settings private-clouds private-connections product-search product-sets products profiles project-configs
    project-feature-settings project-info project-zonal-metadata projects providers public-advertised-prefixes public-delegated-prefixes public-keys
    queued-resources queues quota quota-rules rbacrolebindingactuation rbacrolebindings realms recognizers recommendations recommender recommender-config
    recommender-configs record-sets regional-endpoints regions registrations release-channel-settings releases remediation-intents remote-locations replication
    replications repos repositories repository-groups requests reservations resize-requests resource-allowances resource-backup-config resource-bundles
    resource-descriptors resource-policies resources response-policies restore-channels restore-plan-bindings restore-plans restores revisions roles
    rolling-action rollout-kinds rollouts roots route-tables route-views routers rows rules runtime-templates runtimes saas samples saved-queries sbom
    scan-configs scan-runs schedules schema-registries schemas scope-tenancy-pool scopes secure-access-connect security-policies security-profile-groups
    security-profiles serial-console-ssh-keys server-ca-certs server-certs server-tls-policies service-account service-accounts service-attachments
    service-bindings service-connection-policies service-directory service-identity service-lb-policies service-names service-projects services
    session-templates sessions setting-bindings settings sha shared-vpc simulator sinks snapshot-groups snapshot-settings snapshots snoozes sole-tenancy sources
    speech splits spokes sql-integrations ssh-keys ssl-certificates ssl-certs ssl-policies standalone-clusters storage storage-pool-types storage-pools streams
    sub-blocks subject subjects subnets subordinates subscriptions support-access supported-services tables tag-templates tags target-grpc-proxies
    target-http-proxies target-https-proxies target-instances target-pools target-projects target-ssl-proxies target-tcp-proxies target-vpn-gateways targets
    tasks taxonomies tcp-routes templates tenants tensorboard-experiments tensorboard-runs tensorboard-time-series tensorboards terms terraform
    terraform-versions text threat-prevention tiers tls-inspection-policies tls-routes topics topologies tpu-vm tpus transaction translate triggers
    troubleshoot-policy trust-configs trusts ttls type-providers types unit-kinds unit-operations units unmanaged uptime url-lists url-maps user-creds
    user-workloads-config-maps user-workloads-secrets users values variables vcenter versions video views violations vision vm-maintenance vms vmware
    volume-backups volume-restores volumes vpc-access vpc-flow-logs-configs vpc-peerings vpcsc-config vpn-connections vpn-gateways vpn-tunnels vulnerabilities
    vulnerability-reports waiters wasm-actions wasm-plugin-versions wasm-plugins wire-groups worker-pools workflow-templates workforce-pools workload-identity
    workload-identity-pools workloads xr yaml zones
  - &tree { groups: *groups, commands: *verbs, does: unknown }
  - &local { flags: { switch: --all --uri, text: --filter --limit --sort-by --page-size --filter-account }, operands: text }
  - &setting { operands: text..., does: reconfigures }

gcloud:
  preset: services
  steeredBy: &steering >-
    CLOUDSDK_* !CLOUDSDK_CORE_PROJECT !CLOUDSDK_COMPUTE_* !CLOUDSDK_ACTIVE_CONFIG_NAME !CLOUDSDK_CORE_DISABLE_PROMPTS GOOGLE_APPLICATION_CREDENTIALS GCE_*
    BOTO_* AWS_* PYTHON* *PAGER HOME *_PROXY *_proxy *_CA_BUNDLE
  flags: { switch: -v --version }
  shared:
    switch: -h --help -q --quiet --user-output-enabled --no-user-output-enabled
    text: --account --billing-project --configuration --flatten --format --verbosity --filter
    as:project: --project
    unknown: --log-http --impersonate-service-account --authority-selector --credential-file-override
  when:
    # A full name, or the operand of "projects", outranks --project.
    - { command: '.* (list|describe|get|show|read|tail|search|log|ls|du|analyze|wait|stream|status|query|check|test|fetch-static)(-\S+)?', word: '.*(projects/|gs://|pkg\.dev|gcr\.io).*', does: 'reads gcloud/?/{1}' }
    - { command: '(projects|organizations|resource-manager) (\S+ )*(list|describe|get)(-\S+)?', does: 'reads gcloud/?/{1}' }
    - { command: '.* (delete|start|stop|reset|restart|resize|suspend|resume|cancel|enable|disable|\w+-iam-policy-binding)', word: '.*(projects|gs://|pkg\.dev|gcr\.io|organizations|resource-manager).*', does: 'changes gcloud/?/{1}' }
    - { operand: '(?i)(https?|s3|file)://.*', also: unknown }
    # A place becomes part of the endpoint's host.
    - { flag: *places, notValue: '[\w,-]*', also: unknown }
    # The token goes to the registry that is named.
    - { command: container images .*, word: '(--repository=)?([\w-]+\.)+\w+(:\d+)?(/.*)?', notOperand: '(\w+\.)?gcr\.io/.*|[\w-]+\.pkg\.dev/.*|[^.]*', also: unknown }
    - { command: container images .*, flag: --repository, notValue: '(\w+\.)?gcr\.io/.*|[\w-]+\.pkg\.dev/.*', also: unknown }
    # Answers that hold a password, a key or a program's environment.
    - command: >-
        .* (credentials|user-creds|activationkeys|authorization-code|user-workloads-secrets|oauth-clients) \S+|parametermanager parameters versions describe|runtime-config configs variables .*|compute interconnects macsec .*
      also: secrets
    - command: &environment (functions|run (services|revisions|jobs|jobs executions|worker-pools)|app versions|composer environments) describe
      noFlag: --format
      also: secrets
    - command: *environment
      flag: --format
      notValue: &otherFields (value|get|table|csv|json|yaml)\(((name|state|status|url|runtime|updateTime|metadata\.name|httpsTrigger\.url|serviceConfig\.uri|status(\.\w+)+)(, ?)?)+\)
      also: secrets
    - { command: '(functions|run (services|revisions|jobs|jobs executions|worker-pools)) list', flag: --format, notValue: *otherFields, also: secrets }
  commands:
    # The flags before it do not reach the command after it.
    alpha beta: { ordered: true, operands: self, when: [{ flag: --format, also: unknown }] }
    version cheat-sheet:
    info: { flags: { switch: --anonymize } }
    help topic: { operands: text... }
    init: *setting
    components:
      commands:
        list: { flags: { switch: --only-local-state --show-versions --show-platform, text: --limit --sort-by } }
        install update: { operands: text..., does: foreign-code }
    auth:
      groups: application-default
      commands:
        list: *local
        print-access-token print-identity-token describe: { operands: text, does: secrets }
        login revoke activate-service-account configure-docker set-quota-project: *setting
    config:
      commands:
        list: *local
        get get-value: { operands: text, when: [{ operand: '(?i).*(password|token).*', also: secrets }] }
        set unset: *setting
        config-helper: { does: secrets }
        configurations:
          commands:
            list describe: *local
            activate create delete rename: *setting
    storage: *tree
    # These have groups whose names are verbs elsewhere.
    artifacts: { groups: [*groups, docker], commands: *verbs, does: unknown }
    compute datastream network-connectivity vmware: { groups: [*groups, routes], commands: *verbs, does: unknown }
    logging: { groups: [*groups, metrics], commands: *verbs, does: unknown }
    iap: { groups: [*groups, web tcp], commands: *verbs, does: unknown }
    firebase: { groups: [*groups, test], commands: *verbs, does: unknown }
    sql: { groups: [*groups, ssl], commands: *verbs, does: unknown }
    ? >-
      access-approval access-context-manager active-directory ai ai-platform alloydb api-gateway apigee app apphub asset assured audit-manager backup-dr batch
      beyondcorp bigtable billing blockchain-node-engine blockchain-validator bms bq builds certificate-manager cloudlocationfinder colab composer container
      data-catalog data-fusion database-migration dataflow datapipelines dataplex dataproc datastore deploy deployment-manager developer-connect
      dialogflow dlp dns domains edge-cache edge-cloud endpoints error-reporting essential-contacts eventarc filestore firestore functions gemini
      gemini-cloud-assist genomics healthcare iam identity ids immersive-stream infra-manager kms lifesciences looker lustre managed-flink managed-kafka
      memcache memorystore metastore migration ml ml-engine model-armor monitoring netapp network-management network-security
      network-services notebooks observability oracle-database org-policies organizations pam parametermanager policy-intelligence policy-troubleshoot privateca
      projects publicca pubsub quotas recaptcha recommender redis resource-config resource-manager run runtime-config saas-runtime scc scheduler secrets
      service-directory service-extensions services source source-manager spanner tasks telco-automation terraform trace transcoder transfer
      web-security-scanner workbench workflows workspace-add-ons workstations
    : *tree
  examples:
    gcloud compute instances list --zones a,b --format 'value(name)': reads gcloud/?/compute
    gcloud --project shop container clusters describe main --region=eu: reads gcloud/shop/container
    gcloud beta sql instances list --project shop: reads gcloud/shop/sql
    gcloud logging read 'severity>=ERROR' --limit 5: reads gcloud/?/logging
    gcloud projects get-iam-policy prod --project dev: reads gcloud/?/projects
    gcloud run services describe web --format 'value(status.url)': reads gcloud/?/run
    gcloud sql operations wait 17: reads gcloud/?/sql
    gcloud iap web get-iam-policy: reads gcloud/?/iap
    gcloud config get-value project: nothing
    gcloud run services describe web: reads gcloud/?/run; secrets
    gcloud secrets versions access latest --secret db: reads gcloud/?/secrets; secrets
    gcloud auth application-default print-access-token: secrets
    gcloud config set project prod: reconfigures
    gcloud container clusters get-credentials main: reads gcloud/?/container; reconfigures
    gcloud compute instances delete list: changes gcloud/?/compute
    gcloud ai models list --region example.com/: undescribed
    gcloud run deploy list: undescribed
    gcloud compute instances move list: undescribed
    gcloud compute instances list --uri --log-http: undescribed
    gcloud compute instances list --flags-file a.yaml: undescribed
    gcloud container images list --repository example.com/a: undescribed

gsutil:
  preset: services
  steeredBy: *steering
  flags: { switch: -m -q, text: -u }
  when: [{ notOperand: 'gs://.*', command: 'ls|du|stat|.* get', also: unknown }]
  commands:
    version: { flags: { switch: -l } }
    help: { operands: text... }
    ls: { flags: { switch: -l -L -d -b -h -r -R -a -e, text: -p }, operands: text..., does: &readsStorage 'reads gcloud/?/storage' }
    du: { flags: { switch: -0 -a -c -h -s, text: -e }, operands: text..., does: *readsStorage }
    stat: { operands: text..., does: *readsStorage }
    acl defacl iam cors label lifecycle logging versioning web retention ubla pap rpo autoclass requesterpays defstorageclass notification:
      commands:
        get list: { operands: text..., does: *readsStorage }
        set ch create delete: &changesStorage { operands: text..., does: 'changes gcloud/?/storage; unknown' }
    cp mv rm rsync mb rb compose rewrite setmeta: *changesStorage
  examples:
    gsutil ls -l gs://logs: reads gcloud/?/storage
    gsutil iam get gs://logs: reads gcloud/?/storage
    gsutil du .: undescribed
    gsutil -o Credentials:gs_host=example.com ls: undescribed
    gsutil rm gs://logs/ls: undescribed
