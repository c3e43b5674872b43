# Names: terraform/state. Commands that start a folder's providers run its code.
define:
  - &reads reads terraform/state
  - &changes changes terraform/state

terraform tofu:
  preset: services
  style: words
  steeredBy: >-
    TF_* !TF_VAR_* !TF_WORKSPACE !TF_INPUT !TF_IN_AUTOMATION TOFU_* TERRAFORM_* AWS_* !AWS_PROFILE !AWS_REGION !AWS_DEFAULT_REGION
    GOOGLE_* ARM_* KUBE* CONSUL_* PG* HOME XDG_* *_PROXY *_proxy SSL_CERT_*
  flags: { switch: -v -version, cd: -chdir }
  shared: { switch: -no-color -h -help }
  commands:
    version: { flags: { switch: -json } }
    validate:
      flags: { switch: -json -no-tests, tree: -test-directory }
      does: code .
    fmt:
      flags: { switch: '-check -diff -recursive -list? -write?' }
      operands: format...=.
      when: [{ flag: -check, operands: tree...=. }]
    plan:
      flags:
        switch: -destroy -refresh-only -refresh? -compact-warnings -detailed-exitcode -input? -lock? -json -concise
        text: -var -target -exclude -replace -lock-timeout -parallelism
        read: -var-file
        write: -out
        secrets: -show-sensitive
      does: [code ., *reads]
    graph:
      flags: { switch: -draw-cycles, text: -type -module-depth, read: -plan }
      does: [code ., *reads]
    providers:
      flags: { tree: -test-directory }
      does: [tree ., *reads]
      commands:
        schema: { flags: { switch: -json }, does: code . }
        lock mirror: { operands: text..., does: foreign-code; unknown }
    modules: { flags: { switch: -json }, does: tree . }
    metadata:
      commands:
        functions: { flags: { switch: -json } }
    show: { flags: { switch: -json }, operands: read, does: [code ., *reads, secrets] }
    output: { flags: { switch: -json -raw }, operands: text, does: [tree ., *reads, secrets] }
    state:
      commands:
        list ls: { flags: { text: -id, read: -state }, operands: text..., does: [tree ., *reads] }
        show pull: { operands: text, does: [tree ., *reads, secrets] }
        mv rm push replace-provider: { operands: text..., does: [*changes, unknown] }
    workspace:
      commands:
        list show: { does: [tree ., *reads] }
        select: { operands: text, does: reconfigures }
        new delete: { operands: text, does: [*changes, reconfigures] }
    init get:
      flags: { switch: '-upgrade? -update? -backend? -input? -lock? -reconfigure', text: -lockfile }
      does: code .; foreign-code
    login logout: { operands: text, does: reconfigures }
    # These reach whatever the providers do, which no name can say.
    apply destroy import refresh taint untaint force-unlock test: { operands: text..., does: [*changes, unknown] }
  examples:
    terraform validate: code .
    terraform -chdir=infra fmt -check -recursive: tree infra
    terraform fmt main.tf: tree main.tf; rewrite main.tf
    terraform plan -var-file=dev.tfvars -out plan.bin: code .; read dev.tfvars; write plan.bin; reads terraform/state
    tofu state list: tree .; reads terraform/state
    terraform output -json: tree .; reads terraform/state; secrets
    terraform workspace select prod: reconfigures
    terraform init: code .; foreign-code
    terraform fmt -check=false: undescribed
    terraform state rm list: undescribed
    terraform apply: undescribed
