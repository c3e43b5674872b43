# Names: azure/SUBSCRIPTION/GROUP. The first verb ends the search for one. Any start of a flag stands for it, so flags are listed,
# not matched. They are read as switches and their values as operands, so that none can hide the next.
define:
  - &reads reads azure/{subscription}/{1}
  - &changes changes azure/{subscription}/{1}
  - &own
    as:value: >-
      -g? -n? -l? -a? -c? -d? -e? -i? -m? -p? -r? -s? -t? -w? -y? -z?
      --*-name? --*-names? --*-id? --*-ids? --*-type? --*-types? --*-group? --*-time? --*-date? --*-version? --*-status? --*-state? --*-mode? --*-only?
      --*-filter? --*-ip? --*-before? --*-after? --*-location? --*-pool? --*-instance? --*-definition? --*-account? --*-cluster? --*-gateway?
      --name? --id? --ids? --location? --all? --acr? --aggregation? --alias? --analytics-query? --app? --architecture? --assignee? --assignment? --available?
      --branch? --by-subscription? --caller? --category? --column? --container? --creator? --database? --datetime? --default? --delimiter? --detail? --details?
      --detect? --dimension? --disable-scope-strict-match? --dtu? --edition? --expand? --feature? --fields? --filter? --filters? --follow? --from? --group?
      --hostname? --identifier-uri? --identity? --image? --include-classic-administrators? --include-deleted? --include-groups? --include-inherited?
      --include-managed? --include-pending? --index? --instance? --instance-view? --interval? --ip-address? --item? --kind? --label? --latest? --linux?
      --mail? --marker? --max-events? --max-items? --maxresults? --metric? --metrics? --mi? --namespace? --next-token? --nic? --no-wait? --nsg? --num-results?
      --odata-query? --offer? --offset? --order-by? --orderby? --os? --parent? --peer? --plan? --policy? --prefix? --product? --project? --provider?
      --publisher? --recurse? --recursive? --refresh? --registry? --replica? --repository? --resource? --revision? --role? --scope? --select?
      --server? --service? --service-objective? --show-details? --show-mine? --size? --sku? --skip? --slot? --spn? --status? --table? --tag? --tags? --tail?
      --timespan? --top? --type? --upn? --urn? --version? --vm? --vnet? --workspace? --yes? --zone?
      --connection-monitor? --definition? --file-system? --no-color? --only-latest-per-database? --path? --routeserver? --schema? --shared-to? --vendor?
      -f? -j? --account? --certificate? --expiry? --latest-include-preview? --no-children? --no-pretty-print? --nva? --private-link? --raw? --source?
      --template-spec? --variable?
    as:organization: --org --organization
  - &read { flags: *own, operands: text..., does: *reads }
  - &change { flags: *own, operands: text..., does: *changes }
  - &verbs
    list list-* show show-* exists check-name check-name-* check-dns check-ip-address tail wait query: *read
    get-instance-view get-upgrades get-versions get-revisions get-member-groups get-boot-log get-status get-default-policy get-os-upgrade-history: *read
    get status stats check peek query-status query-by-* retrieve-latest-backup-time get-external-ip get-stats get-skus get-paths get-schema: *read
    get-default-config get-default-for-vm get-rollback-versions get-policy-template get-ip-address get-latest get-etag get-required: *read
    get-access-token get-shared-keys get-admin-kubeconfig get-sas-urls generate-sas: { flags: *own, operands: text..., does: [*reads, secrets] }
    get-credentials login: { flags: *own, operands: text..., does: reconfigures }
    delete start stop restart deallocate: *change
    # These may also print a new secret, or send or write files. Rules about the service still meet them.
    create update add remove set reset purge invoke deploy up upload upload-batch import restore scale upgrade swap run build renew regenerate:
      { flags: *own, operands: text..., does: [*changes, unknown] }
  - &groups >-
    a aaaa aad access access-policy access-policy-assignment access-restriction account account-filter action-group activity-log activity-run ad ad-admin
    ad-only-auth adaptive-application-controls address address-pool address-prefix-set admin admin-key advanced-platform-metric
    advanced-threat-protection-setting ag-listener agent agentpool agreement akamai alert alerts-suppression-rule always-ready api api-collection apim app apple
    application application-gateway application-group application-type approuting appsettings area arm-template artifact artifact-source artifact-streaming ase
    asg assessment assessment-metadata asset asset-filter asset-track assignment association atp attached-database-configuration attestation audit-policy auth
    auth-cert authentication-as-arm authorization authorization-rule authsetting auto-provisioning-setting automation automation-action-event-hub
    automation-action-logic-app automation-action-workspace automation-rule automation-rule-set automation-scope automation-source autonomous-tuning autoscale
    availability-set azure-monitor azure-monitor-agent azuredevopsorg backend backends backup-policy backup-properties backup-vault balance bandwidth-schedule
    baseline billing-permission blob blob-inventory-policy blob-service-properties boot-diagnostics bucket budget builder caa cache cassandra categories central
    certificate channel classification client-cert client-certificate cluster cname collect collection command commitment-plan commitment-tier compose compute
    condition configuration conn-policy connected-registry connection connection-monitor connection-string consumer-group contact container
    container-group-profile container-rm content-key-policy content-trust continuous coordinator correlation-scheme cors cors-rule cosmosdb credential
    credential-set cross-region-lb current custom-certificate custom-domain custom-image custom-ip custom-rule customer customizer dapr dapr-component dashboard
    data-connection data-export data-flow database database-principal-assignment datacenter dataset db ddos-custom-policy ddos-protection default definition
    delete-policy deleted deleted-server deleted-vault deletedservice deny-assignment destination detail device devops diagnostic-settings diagnostics dimension
    directline directory discovered-security-solution disk dns dns-alias dns-zone-group dnssec-config domain dps ds dtc durability dw ekm-connection
    elastic-pool email encryption encryption-scope endpoint endpoint-cert enrollment enrollment-account enterprise-edge entities entity env environment
    error-handler event event-channel event-grid event-hub event-subscription eventhub exception exclusion execution exemption experiment export-policy
    express-route extension extension-topic external-security-solution fabric-mirroring fabric-shortcut facebook failover-group feature federated-credential
    file file-server file-service-properties files filter firewall firewall-rule firewall-rules first-party-service-tag fleet fleetspace flex-migration
    flexible-server flow-log formula frontend-ip frontend-port fs function gallery-application gallery-image gateway geo-backup georecovery-alias github
    github-action github-actions githubowner gitlabgroup google graph graphql gremlin group gtid hard-link helm hierarchy-settings hns-migration host hostname
    http-listener http-route-config http-settings hub hybrid-connection hyco identity identity-binding image image-definition image-version immutability-policy
    in-vm-access-control-profile in-vm-access-control-profile-version inbound-nat-pool inbound-nat-rule inbound-security-rule incremental-copy ingress
    install-script instance instance-failover-group instance-pool instruction integration-runtime integration-runtime-node invoice invoice-section iot-alerts
    iot-analytics iot-hub iot-recommendations iot-solution ip-config ip-rule ipsec-policy ipv6-config ipv6-firewall-rule issue issuer istio item iteration
    jit-policy job job-schedule key keys keyspace kik kql-script kusto kusto-operation kv label latest-backup-status latest-restore-status lb lease
    ledger-digest-uploads legal-hold lifecycle-hook lifecycle-hook-event link-connection linked-hub linked-service linked-storage listener live-event
    live-output load-metrics local-gateway local-user location locations log-analytics log-profiles log-replay logging ltr-backup ltr-policy machine maintenance
    maintenance-event maintenanceconfiguration managed managed-application managed-application-type managed-cluster managed-compute-deployment managed-identity
    managed-instance managed-network managed-node-type managed-private-endpoints managed-rule managed-service management-group management-policy manifest
    manual-scale map marketplace match-condition member mesh message message-enrichment metadata metrics metrics-container mg mi microsoft microsoft-entra-admin
    midb migration mirroring model mongodb monitor mru ms-support msteams mx namespace naptr nat nat-rule network network-profile network-rule network-rule-set
    network-security-perimeter-configuration network-security-rule network-watcher nic node node-type nodepool non-compliance-message notebook ns nsg
    nsp-configuration nv offering oidc-issuer op openid-connect operation optimizer option or-policy order outbound-firewall-rule outbound-rule output owner
    pack package packet-capture param-persist parameter partner partner-cert patch-schedule peer-connection peering pending period permission permissions
    pipeline pipeline-run plan policy policy-definition policy-setting pool pool-principal-assignment port postgres pr predefined prefix premium-ingress
    pricesheet pricing private-dns private-endpoint private-endpoint-connection private-link private-link-resource private-link-scope private-link-service probe
    product profile project property protectable-item protection ptr public-ip query-key query-pack queue quota-configuration quota-limit quota-rule
    ransomware-report recommendation record-set recoverable-midb recoveryconfig recoverypoint redirect-config ref region region-info registration registry
    registry-adapter regulatory-compliance-assessments regulatory-compliance-controls regulatory-compliance-standards reliability remediation replica
    replication repository reservation resolver resource resource-guard-mapping restorable-collection restorable-container restorable-database
    restorable-database-account restorable-graph restorable-resource restorable-table results retention reviewer revision revoked-cert rewrite-rule role
    role-assignment role-definition rolebinding rolling-upgrade root-cert rotation-policy route route-filter route-table routeserver routing-endpoint
    routing-rule rule rule-set run-command runs runtime safeguards saved-search scan-operation-result scans scheduling schema schema-registry scope scope-map
    scoped-resource script-action search-job secret secrets section secure-build secure-score-control-definitions secure-score-controls secure-scores
    security-connector security-domain security-partner-provider security-solutions security-solutions-reference-data self-hosted server
    server-configuration-option server-link server-logs service service-endpoint service-logs service-properties session set-definition setting settings share
    share-rm shared-key shared-private-link-resource short-term-retention-policy signed-in-user site sitecontainers sku skype slack sli slot sms soa soft-delete
    source source-scan-configuration sp spark spark-job-definition sql sql-script srv ssl ssl-cert ssl-policy ssl-profile start-stop-schedule startup state
    statement stg sticky-sessions storage storage-account storage-account-credential storage-mount stored-procedure str-policy streaming-endpoint
    streaming-locator streaming-policy sub sub-assessment subnet subscription subvolume summary supported-images symbolic-link system-topic table task taskrun
    tde tde-key team telegram tenant tenant-backfill terms test-configuration test-group test-notifications threat-policy throughput timer tlsa token topic
    topic-type topology traffic traffic-manager traffic-routing transaction transfer transform trigger trigger-run triggered troubleshoot troubleshooting
    trusted-provider trustedaccess tunnel-interface twitter txt unmanaged-disk update-strategy upgrade-preference upgrade-type upstream url-path-map usage user
    user-defined-function users va validator variable variable-group vault verified-partner versioning versionset virtual-appliance virtual-cluster
    virtual-endpoint virtual-network-appliance virtual-network-rule vm vm-extension vm-secret vnet vnet-gateway vnet-integration vnet-rule volume volume-group
    vpn-client vpn-connection waf-config waf-policy watcher wcfrelay webchat webhook webjob wiki work-item workload-profile workspace workspace-package
    workspace-setting zone

az:
  preset: services
  steeredBy: AZURE_* !AZURE_CORE_OUTPUT !AZURE_CORE_NO_COLOR !AZURE_CORE_ONLY_SHOW_ERRORS AZ_* ARM_* PYTHON* HOME *_PROXY *_proxy *_CA_BUNDLE
  flags: { switch: -v --version }
  shared:
    switch: -h --help --verbose --only-show-errors
    as:shape: -o --output --out --query
    as:subscription: --subscription
  when:
    # A value after @ comes from a file.
    - { word: '(-\w|[^=]*=)?@.*', also: unknown }
    - { operand: '.*://.*', also: unknown }
    - { word: '-([^=]*=|\w)\w+://.*', noFlag: --org --organization, also: unknown }
    - { flag: --org --organization, notValue: 'https://(dev\.azure\.com/[\w-]+|[\w-]+\.visualstudio\.com)/?', also: unknown }
    - { command: '.* ((log|container|source|troubleshoot) config|troubleshoot deployment|(triggered|sitecontainers) log) .+', also: unknown }
    # It takes the messages off their queue for a while.
    - { command: storage message get, does: *changes }
    # Here query is a group.
    - { command: .* query-pack query, also: unknown }
    # A name becomes part of the endpoint's host.
    - { command: '(keyvault|storage|acr|synapse|appconfig|batch|dls) .*', word: '(-[^=]*=)?[\w.@-]*\.[\w-]+[/#?:\\].*', also: unknown }
    # A resource's id outranks --subscription.
    - { command: '.* (list|show|get|check|exists|tail|wait|query|status|stats|logs|peek|retrieve)(-\S+)?', word: '(?i).*/subscriptions/.*', does: 'reads azure/?/{1}' }
    - { command: '.* (delete|start|stop|restart|deallocate)', word: '(?i).*/subscriptions/.*', does: 'changes azure/?/{1}' }
    - command: >-
        .* (list|show)-(\S+-)?(keys?|secrets?|credentials?|tokens?|connection-strings?|passphrase|sas|url|publishing-profiles|device-config-script|settings|connection-info)
      also: secrets
    - command: >-
        .* (keys|admin-key|query-key|shared-key|secrets|appsettings|connection-string|credentials|kv|nv|authsetting|variable|variable-group) \S+|(acr|appconfig) credential \S+|(eventgrid|signalr) (\S+ )*key \S+|(?:\S+ )+secret show|containerapp (job )?secret list
      also: secrets
    - command: >-
        appconfig revision list|(web|function|logic)app (config (storage-account|container|backup)|deployment (user|container)|auth) \S+|iot .*(policy|linked-hub|endpoint) \S+|iot (hub|dps) (show|list)|network (vpn-connection|express-route (auth|peering|port authorization)) (show|list)|cognitiveservices .*connection (show|list)|deployment-scripts (show|list)
      also: secrets
  commands:
    version:
    login logout: { flags: *own, operands: text..., does: reconfigures }
    config:
      commands:
        get: { operands: text, when: [{ atMost: 0, also: secrets }, { notOperand: '(core|defaults)\.\w+', also: secrets }] }
        set unset: { operands: text..., does: reconfigures }
    bicep:
      commands:
        version list-versions:
    account:
      groups: [*groups, lock]
      commands: *verbs
      does: unknown
      when: [{ command: account set, does: reconfigures }]
    # These have groups whose names are verbs elsewhere.
    webapp functionapp logicapp: { groups: [*groups, config deployment log], commands: *verbs, does: unknown }
    aks: { groups: [*groups, snapshot], commands: *verbs, does: unknown }
    resource: { groups: [*groups, lock], commands: *verbs, does: unknown }
    acr: { groups: [*groups, config cache], commands: { <<: *verbs, logs: *read }, does: unknown }
    container: { groups: *groups, commands: { <<: *verbs, logs: *read }, does: unknown }
    containerapp: { groups: [*groups, logs traffic], commands: *verbs, does: unknown }
    cognitiveservices: { groups: [*groups, deployment], commands: *verbs, does: unknown }
    sig sf policy: { groups: [*groups, version], commands: *verbs, does: unknown }
    netappfiles: { groups: [*groups, snapshot backup cache], commands: *verbs, does: unknown }
    sql: { groups: [*groups, link], commands: *verbs, does: unknown }
    apim: { groups: [*groups, release], commands: *verbs, does: unknown }
    group: { groups: [*groups, lock deployment], commands: *verbs, does: unknown }
    network: { groups: [*groups, link], commands: *verbs, does: unknown }
    postgres mysql: { groups: [*groups, backup], commands: *verbs, does: unknown }
    ? >-
      ad advisor ams appconfig appservice aro backup batch batchai billing boards bot capacity cloud compute-fleet compute-recommender connection
      consumption cosmosdb data-boundary databoxedge deployment deployment-scripts devops disk disk-access disk-encryption-set dls dms eventgrid
      eventhubs extension feature hdinsight identity image iot keyvault lab lock managed-cassandra managedapp managedservices maps mariadb monitor
      pipelines ppg private-link provider redis relay repos resourcemanagement restore-point role search security servicebus signalr snapshot
      sshkey stack stack-whatif staticwebapp storage synapse tag term ts vm vmss
    : { groups: *groups, commands: *verbs, does: unknown }
  examples:
    az vm list -g shop -d -o table: reads azure/?/vm
    az network vnet subnet show -g shop --vnet-name main -n web --subscription dev: reads azure/dev/network
    az account show --query id: reads azure/?/account
    az keyvault secret list --vault-name shop: reads azure/?/keyvault
    az vm show --ids /subscriptions/1/x --subscription dev: reads azure/?/vm
    az container logs -g shop -n web: reads azure/?/container
    az storage message peek --queue-name jobs: reads azure/?/storage
    az storage message get --queue-name jobs: changes azure/?/storage
    az keyvault secret show --vault-name shop -n db: reads azure/?/keyvault; secrets
    az storage account keys list -n shop: reads azure/?/storage; secrets
    az storage account show-connection-string -n shop: reads azure/?/storage; secrets
    az webapp config appsettings list -n web: reads azure/?/webapp; secrets
    az account get-access-token: reads azure/?/account; secrets
    az account set -s prod: reconfigures
    az group delete -n list: changes azure/?/group
    az vm show -n @name.txt: undescribed
    az keyvault key show --id https://example.com/keys/a: undescribed
    az storage blob list --account-key k: undescribed
    az keyvault secret list --vault-name example.com/: undescribed
    az webapp log config: undescribed
    az monitor log-analytics query-pack query delete -n a: undescribed
    az vm list --debug: undescribed
    az rest --url https://example.com: undescribed
