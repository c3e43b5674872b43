# Names: aws/PROFILE/SERVICE. An operation's own flags are read as switches and their values as operands, so that none can hide the next.
define:
  - &reads reads aws/{profile}/{1}
  - &changes changes aws/{profile}/{1}
  - &parameters
    as:value: --*?
    # Unlike other addresses, this one is never fetched.
    as:queue: --queue-url
  - &read { flags: *parameters, operands: text..., does: *reads }
  - &change { flags: *parameters, operands: text..., does: *changes }
  # Other operations may print a new secret or write a file. Rules about the service still meet them.
  - &other { flags: *parameters, operands: text..., does: [*changes, unknown] }
  - &operations
    describe-* list-* get-* batch-get-* batch-describe-* head-* lookup-* search-* admin-get-* admin-list-* simulate-* estimate-* count-*: *read
    query scan search select filter-log-events tail select-resource-config select-aggregate-resource-config discover-instances: *read
    validate-template validate-policy validate-pipeline-definition validate-state-machine-definition validate-resource-policy: *read
    check-dns-availability check-domain-availability check-domain-transferability check-if-phone-number-is-opted-out check-capacity: *read
    check-access-not-granted check-no-new-access check-no-public-access batch-check-layer-availability is-member-in-groups: *read
    test-dns-answer test-event-pattern test-metric-filter download-db-log-file-portion transact-get-items: *read
    wait: *read
    detect-dominant-language detect-entities detect-key-phrases detect-sentiment detect-syntax detect-targeted-sentiment detect-pii-entities: *read
    detect-labels detect-faces detect-text detect-moderation-labels detect-document-text compare-faces translate-text: *read
    is-authorized is-vpc-peered scan-provisioned-products evaluate-pull-request-approval-rules validate-configuration-settings preview-agents: *read
    help:
    delete-* terminate-* stop-* reboot-* tag-* untag-* attach-* detach-* create-tags start-instances: *change
    update-kubeconfig login logout: { flags: *parameters, does: reconfigures; unknown }
    "*": *other
  - &lambdaReads lambda (get-function|get-function-configuration|list-functions|list-versions-by-function)

aws:
  preset: services
  steeredBy: AWS_* !AWS_PROFILE !AWS_DEFAULT_PROFILE !AWS_REGION !AWS_DEFAULT_REGION !AWS_DEFAULT_OUTPUT BOTO_* PYTHON* *PAGER HOME *_PROXY *_proxy *_CA_BUNDLE
  shared:
    switch: --version --no-paginate --no-cli-pager --no-sign-request --no-cli-auto-prompt
    text: --region --output --query --color --cli-read-timeout --cli-connect-timeout --cli-binary-format
    as:profile: --profile
    # Any start of a flag stands for it.
    unknown: >-
      --e --en --end --endp --endpo --endpoi --endpoin --endpoint --endpoint- --endpoint-u* --c --ca --ca- --ca-b* --cl --cli --cli-* --no-v --no-ve*
      --d --de --deb* --p --pr --pro --prof --profi --profil --q --qu --que --quer --*outfile --save-as --priv-launch-key
  when:
    # A value can come from a file, or in version 1 from an address.
    - { word: '(?i).*fileb?://.*|--[^=]*=https?://.*', also: unknown }
    - { operand: '(?i)https?://.*|(~|\.\.?/).*', also: unknown }
    # These write a file that their last word names.
    - command: >-
        s3api get-object(-torrent)?|apigateway get-(export|sdk)|appconfig(data)? get-(configuration|hosted-configuration-version|latest-configuration)|appsync get-introspection-schema|cloudfront get-(connection-)?function|codeartifact get-package-version-asset|codeguruprofiler get-profile|datazone get-lineage-event|ebs get-snapshot-block
      also: unknown
    - command: >-
        (geo-maps|kinesis-video-.*media|mediastore-data) get-.*|glacier get-job-output|iot-data get-thing-shadow|iotwireless get-(position-estimate|resource-position)|lakeformation get-work-unit-results|location get-map-.*|medialive describe-input-device-thumbnail|medical-imaging get-image-(frame|set-metadata)
      also: unknown
    - command: >-
        omics get-(read-set|reference)|sagemaker-geospatial get-tile|schemas get-code-binding-source|tnb get-sol-.*-(content|descriptor)|workmailmessageflow get-.*|gamelift get-game-session-log|bedrock-agentcore get-.*
      also: unknown
    # These sound like reads, and take or start something.
    - command: >-
        stepfunctions get-activity-task|cognito-identity get-id|cognito-idp get-user-attribute-verification-code|sagemaker get-scaling-configuration-recommendation|xray get-sampling-targets|waf(-regional)? get-change-token|lambda get-durable-execution-state
      does: *changes
    # AWS itself counts these as writes, or as managing permissions.
    - command: >-
        appfabric batch-get-user-access-tasks|(bcm-pricing-calculator|route53globalresolver) list-tags-for-resource|billing get-resource-policy|glue (describe-(connection-type|entity)|list-(connection-types|entities))|quicksight describe-(data-set|data-source|topic)-permissions|secretsmanager validate-resource-policy|socialmessaging get-whatsapp-message-media|ssm-sap get-resource-permission
      does: *changes
    # Credentials, and addresses that carry one, by the operation's name.
    - command: >-
        \S+ (batch-)?get-(.*-)?(token(-for-.*)?|tokens-from-.*|credentials(-for-.*|-with-.*)?|password(-data)?|secret-value|login|(api|stream|access|usage-plan)-keys?|access-details|(compute|instance|data)-access|connection-string|session-endpoint|(unlock|registration)-code|parameters-for-export)
      also: secrets
    - command: \S+ get-.*(signed.*|embed|upload|download|login|session|artifacts?|authentication|report|response|log)-url|\S+ (get|list)-.*(environment-variables|client-secrets)|\S+ list-api-keys
      also: secrets
    # Answers that hold a password, a key, a program's environment or its start-up script.
    - command: >-
        amplify (get|list)-(apps?|branch(es)?)|amplifybackend get-backend-auth|apprunner describe-service|autoscaling describe-launch-configurations|batch describe-job(s|-definitions)|bedrock-agentcore-control get-(agent-runtime|harness)|chime (get-bot|list-bots)|cloudhsmv2 describe-clusters
      also: secrets
    - command: >-
        codebuild batch-get-(builds|build-batches|projects|sandboxes)|codepipeline (get-(third-party-)?job-details|list-webhooks)|cognito-idp describe-user-pool-client|cognito-idp describe-identity-provider|datazone (get-connection|list-connections)|directconnect describe-virtual-interfaces|ds describe-directories
      also: secrets
    - command: >-
        ec2 (describe-(launch-template-versions|vpn-connections|verified-access-trust-providers)|get-(launch-template-data|vpn-connection-device-sample-configuration))|ecs describe-((daemon-)?task-definition|express-gateway-service)|elasticbeanstalk describe-configuration-settings|emr-serverless get-dashboard-for-job-run|glue get-connections?
      also: secrets
    - command: >-
        greengrass get-function-definition-version|greengrassv2 get-component-version-artifact|invoicing get-procurement-portal-preference|iotwireless get-wireless-device|ivs (batch-)?get-(channel|stream-session)|ivs-realtime get-ingest-configuration|kinesis-video-signaling get-.*|lightsail get-container-service(s|-deployments)
      also: secrets
    - command: >-
        location describe-key|marketplace-reporting get-.*|mediapackage (describe-channel|list-channels)|pinpoint get-(baidu|gcm)-channel|redshift describe-authentication-profiles|ssm-sap get-database|storagegateway describe-chap-credentials|wickr get-(oidc-info|opentdf-config)|workspaces-thin-client (get-environment|list-environments)
      also: secrets
    - command: >-
        amplify (get-webhook|list-webhooks)|chime-sdk-meetings (get-attendee|list-attendees)|cognito-idp get-signing-certificate|directconnect describe-router-configuration|ec2 describe-spot-(fleet|instance)-requests|emr describe-notebook-execution|iam get-credential-report|lex-models get-bot-channel-associations?|macie2 get-sensitive-data-occurrences
      also: secrets
    - command: >-
        managedblockchain get-accessor|marketplace-agreement get-agreement-entitlements|sagemaker describe-ai-recommendation-job|taxsettings (get|list)-tax-registration.*|wafv2 get-sampled-requests|workspaces-web get-identity-provider|connecthealth get-patient-insights-job|lexv2-models describe-bot-recommendation
      also: secrets
    # Answers that hold a signed address, which lets anyone download or upload.
    - command: >-
        amplifyuibuilder get-codegen-job|artifact get-(term-for-)?report|cognito-idp (describe|list)-user-import-jobs?|connect get-prompt-file|dataexchange (get-(asset|job)|list-(jobs|revision-assets))|discovery describe-export-(configurations|tasks)|ecr get-download-url-for-layer|gamelift describe-fleet-events
      also: secrets
    - command: >-
        iotdeviceadvisor get-suite-run-report|lexv2-models describe-export|mailmanager (get|list)-address-list-import-jobs?|qbusiness get-document-content|quicksight describe-asset-bundle-export-job|ssm get-deployable-patch-snapshot-for-instance
      also: secrets
    - { command: ssm .*, word: '--w(i(t(h(-.*)?)?)?)?(=.*)?', also: secrets }
    - { command: ec2 describe-instance-attribute, word: '(?i).*userData', also: secrets }
    - { command: 'sts assume-.*|kms (decrypt|generate-data-key.*)|rds generate-db-auth-token', also: secrets }
    # A function's settings hold its environment, unless the query picks only other fields.
    - { command: *lambdaReads, noFlag: --query, also: secrets }
    - command: *lambdaReads
      flag: --query
      notValue: >-
        ((Functions|Versions)\[(\*|\?[^\]|]*)?\]\.|Configuration\.)?[\[{]?((\w+: ?)?(FunctionName|FunctionArn|Runtime|Handler|Role|MemorySize|Timeout|CodeSize|LastModified|LastUpdateStatus|State|Version|Description)(, ?)?)+[\]}]?
      also: secrets
  commands:
    help:
    login logout: { does: reconfigures }
    configure:
      does: reconfigures
      commands:
        list list-profiles help:
        get: { operands: text, when: [{ notOperand: '([\w-]+\.)*(region|output)', also: secrets }] }
        export-credentials: { flags: { text: --format }, does: secrets }
        set sso sso-session: { operands: text..., does: reconfigures }
    s3:
      commands:
        help:
        ls:
          flags: { switch: '--recursive --human-readable --summarize --request-payer?', text: --page-size --bucket-name-prefix --bucket-region }
          operands: text
          does: *reads
        rm rb mb:
          flags: { switch: --recursive --force --quiet --dryrun --only-show-errors, text: --include --exclude }
          operands: text
          does: *changes
        presign: { flags: { text: --expires-in }, operands: text, does: [*reads, secrets] }
        cp mv sync website: *other
    s3api:
      commands: *operations
      when:
        - { command: 's3api (get-|list-|head-|wait).*', does: 'reads aws/{profile}/s3' }
        - { command: 's3api (put|delete|create|copy|upload|restore|abort|complete|rename|update)-.*', does: 'changes aws/{profile}/s3', also: unknown }
    # Services are listed, since any other word may be a user's alias for a shell command.
    ? >-
      accessanalyzer account acm acm-pca aiops amp amplify amplifybackend amplifyuibuilder apigateway apigatewaymanagementapi apigatewayv2 appconfig
      appconfigdata appfabric appflow appintegrations application-autoscaling application-insights application-signals applicationcostprofiler appmesh apprunner
      appstream appsync arc-region-switch arc-zonal-shift artifact athena auditmanager autoscaling autoscaling-plans b2bi backup backup-gateway backupsearch
      batch bcm-dashboards bcm-data-exports bcm-pricing-calculator bcm-recommended-actions bedrock bedrock-agent bedrock-agent-runtime bedrock-agentcore
      bedrock-agentcore-control bedrock-data-automation bedrock-data-automation-runtime bedrock-runtime billing billingconductor braket budgets ce chatbot chime
      chime-sdk-identity chime-sdk-media-pipelines chime-sdk-meetings chime-sdk-messaging chime-sdk-voice cleanrooms cleanroomsml cloud9 cloudcontrol
      clouddirectory cloudformation cloudfront cloudfront-keyvaluestore cloudhsm cloudhsmv2 cloudsearch cloudsearchdomain cloudtrail cloudtrail-data cloudwatch
      codeartifact codebuild codecatalyst codecommit codeconnections codeguru-reviewer codeguru-security codeguruprofiler codepipeline codestar-connections
      codestar-notifications cognito-identity cognito-idp cognito-sync comprehend comprehendmedical compute-optimizer compute-optimizer-automation configservice
      connect connect-contact-lens connectcampaigns connectcampaignsv2 connectcases connecthealth connectparticipant controlcatalog controltower
      cost-optimization-hub cur customer-profiles databrew dataexchange datapipeline datasync datazone dax deadline deploy detective devicefarm devops-agent
      devops-guru directconnect discovery dlm dms docdb docdb-elastic drs ds ds-data dsql dynamodb dynamodbstreams ebs ec2 ec2-instance-connect ecr ecr-public
      ecs efs eks eks-auth elasticache elasticbeanstalk elb elbv2 elementalinference emr emr-containers emr-serverless entityresolution es events evs finspace
      finspace-data firehose fis fms forecast forecastquery frauddetector freetier fsx gamelift gameliftstreams geo-maps geo-places geo-routes glacier
      globalaccelerator glue grafana greengrass greengrassv2 groundstation guardduty health healthlake iam identitystore imagebuilder importexport inspector
      inspector-scan inspector2 interconnect internetmonitor invoicing iot iot-data iot-jobs-data iot-managed-integrations iotdeviceadvisor iotevents
      iotevents-data iotfleetwise iotsecuretunneling iotsitewise iotthingsgraph iottwinmaker iotwireless ivs ivs-realtime ivschat kafka kafkaconnect kendra
      kendra-ranking keyspaces keyspacesstreams kinesis kinesis-video-archived-media kinesis-video-media kinesis-video-signaling kinesis-video-webrtc-storage
      kinesisanalytics kinesisanalyticsv2 kinesisvideo kms lakeformation lambda launch-wizard lex-models lex-runtime lexv2-models lexv2-runtime license-manager
      license-manager-linux-subscriptions license-manager-user-subscriptions lightsail location logs lookoutequipment m2 machinelearning macie2 mailmanager
      managedblockchain managedblockchain-query marketplace-agreement marketplace-catalog marketplace-deployment marketplace-discovery marketplace-entitlement
      marketplace-reporting marketplacecommerceanalytics mediaconnect mediaconvert medialive mediapackage mediapackage-vod mediapackagev2 mediastore
      mediastore-data mediatailor medical-imaging memorydb meteringmarketplace mgh mgn migration-hub-refactor-spaces migrationhub-config
      migrationhuborchestrator migrationhubstrategy mpa mq mturk mwaa mwaa-serverless neptune neptune-graph neptunedata network-firewall networkflowmonitor
      networkmanager networkmonitor notifications notificationscontacts nova-act oam observabilityadmin odb omics opensearch opensearchserverless organizations
      osis outposts panorama partnercentral-account partnercentral-benefits partnercentral-channel partnercentral-selling payment-cryptography
      payment-cryptography-data pca-connector-ad pca-connector-scep pcs personalize personalize-events personalize-runtime pi pinpoint pinpoint-email
      pinpoint-sms-voice pinpoint-sms-voice-v2 pipes polly pricing proton qapps qbusiness qconnect quicksight ram rbin rds rds-data redshift redshift-data
      redshift-serverless rekognition repostspace resiliencehub resource-explorer-2 resource-groups resourcegroupstaggingapi rolesanywhere route53
      route53-recovery-cluster route53-recovery-control-config route53-recovery-readiness route53domains route53globalresolver route53profiles route53resolver
      rtbfabric rum s3control s3files s3outposts s3tables s3vectors sagemaker sagemaker-a2i-runtime sagemaker-edge sagemaker-featurestore-runtime
      sagemaker-geospatial sagemaker-metrics sagemaker-runtime savingsplans scheduler schemas sdb secretsmanager security-ir securityagent securityhub
      securitylake serverlessrepo service-quotas servicecatalog servicecatalog-appregistry servicediscovery ses sesv2 shield signer signer-data signin
      simpledbv2 simspaceweaver sms-voice snow-device-management snowball sns socialmessaging sqs ssm ssm-contacts ssm-guiconnect ssm-incidents ssm-quicksetup
      ssm-sap sso sso-admin sso-oidc stepfunctions storagegateway sts supplychain support support-app sustainability swf synthetics taxsettings textract
      timestream-influxdb timestream-query timestream-write tnb transcribe transfer translate trustedadvisor uxc verifiedpermissions voice-id vpc-lattice waf
      waf-regional wafv2 wellarchitected wickr wisdom workdocs workmail workmailmessageflow workspaces workspaces-instances workspaces-thin-client
      workspaces-web xray
      ddb
    : commands: *operations
  examples:
    aws ec2 describe-instances --instance-ids i-1 i-2 --region eu-west-1: reads aws/?/ec2
    aws --profile dev sts get-caller-identity: reads aws/dev/sts
    aws s3 ls s3://logs --recursive: reads aws/?/s3
    aws s3api head-object --bucket logs --key a: reads aws/?/s3
    aws logs tail /app/web --follow --since 1h: reads aws/?/logs
    aws sqs get-queue-attributes --queue-url https://example.com/1/jobs: reads aws/?/sqs
    aws iam get-account-password-policy: reads aws/?/iam
    aws ssm get-parameter --name /app/mode: reads aws/?/ssm
    aws lambda list-functions --query 'Functions[].FunctionName': reads aws/?/lambda
    aws configure get region: nothing
    aws lambda list-functions: reads aws/?/lambda; secrets
    aws lambda get-function --function-name f --query Configuration: reads aws/?/lambda; secrets
    aws ssm get-parameter --name /app/key --with-decr: reads aws/?/ssm; secrets
    aws secretsmanager get-secret-value --secret-id db: reads aws/?/secretsmanager; secrets
    aws ecr get-login-password: reads aws/?/ecr; secrets
    aws eks get-token --cluster-name a: reads aws/?/eks; secrets
    aws amplify list-webhooks --app-id a: reads aws/?/amplify; secrets
    aws ecr get-download-url-for-layer --repository-name a: reads aws/?/ecr; secrets
    aws glue describe-entity --entity-name a: changes aws/?/glue
    aws configure get aws_secret_access_key: secrets
    aws ec2 terminate-instances --instance-ids describe-instances: changes aws/?/ec2
    aws stepfunctions get-activity-task --activity-arn a: changes aws/?/stepfunctions
    aws s3 rm s3://logs --recursive: changes aws/?/s3
    aws s3api get-object --bucket logs --key a out.txt: undescribed
    aws ec2 describe-instances --filters file://a.json: undescribed
    aws ec2 describe-instances --filters "$filters": undescribed
    aws ec2 describe-instances --dry-run --endpoint example.com: undescribed
    aws ssm get-parameter --cli-input-json '{}': undescribed
    aws iam create-access-key: undescribed
