schema:
  - schema/*.graphql

exec:
  package: graph
  layout: follow-schema
  dir: graph
  worker_limit: 4 # or each item of every list gets a goroutine at once, with its stack

model:
  package: graph
  filename: graph/models_gen.go

resolver:
  package: resolvers
  layout: follow-schema
  dir: resolvers
  filename_template: "{name}.resolvers.go"
  omit_template_comment: true

omit_complexity: true # the transport bounds a query's cost without per-field functions
omit_gqlgen_version_in_file_notice: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true # the build that follows does it

# A type binds to the struct of the same name in models/, unless it is listed here.
autobind:
  - github.com/gatehouse-agents/gatehouse/models

models:
  # common
  ID:
    model:
      - github.com/gatehouse-agents/gatehouse/graph.ID
      - github.com/gatehouse-agents/gatehouse/graph.Serial
  DateTime: {model: github.com/gatehouse-agents/gatehouse/graph.DateTime}
  PageInfo: {model: github.com/gatehouse-agents/gatehouse/internal/postgres/page.Info}

  # identity
  Role: {model: github.com/gatehouse-agents/gatehouse/auth.Role}
  User: {fields: {name: {resolver: true}, email: {resolver: true}}}
  UserConnection: {model: github.com/gatehouse-agents/gatehouse/graph.UserConnection}
  UserUpdateInput: {model: github.com/gatehouse-agents/gatehouse/internal/identity.UserUpdate}
  CallerConnection: {model: github.com/gatehouse-agents/gatehouse/graph.CallerConnection}
  CallerCreateInput: {model: github.com/gatehouse-agents/gatehouse/internal/identity.NewCaller}
  CallerUpdateInput: {fields: {timeoutSeconds: {omittable: true}}}
  CallerCreatePayload: {model: github.com/gatehouse-agents/gatehouse/internal/identity.Issued}

  # profiles
  AgentProfile:
    model: github.com/gatehouse-agents/gatehouse/internal/profile.Access
    fields: {profileId: {fieldName: ID}, isolatedProfileName: {fieldName: IsolatedName}}
  AgentProfileConnection: {model: github.com/gatehouse-agents/gatehouse/graph.AgentProfileConnection}
  AgentProfileRef: {model: github.com/gatehouse-agents/gatehouse/models.ProfileRef}
  ProfileConfig: {model: github.com/gatehouse-agents/gatehouse/internal/agent/hermes.Config}
  ProfileSetting: {model: github.com/gatehouse-agents/gatehouse/internal/agent/hermes.Setting}
  ProfileSettingInput: {model: github.com/gatehouse-agents/gatehouse/internal/agent/hermes.Setting}
  ProfileConfigUpdateInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile.ConfigUpdate}
  ProfileCreateInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile.NewProfile}
  ProfileUpdateInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile.Update}
  ProfileGrantSetInput: {model: github.com/gatehouse-agents/gatehouse/models.ProfileGrant}
  ProfileGrantUpdateInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile.GrantUpdate}
  PreferencesUpdateInput: {fields: {defaultProfileId: {omittable: true}}}
  DirectoryInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile/directory.Folder}
  DirectoryGrantCreateInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile/directory.NewGrant}

  # runs
  Agent: {model: github.com/gatehouse-agents/gatehouse/internal/run.Agent}
  RunStartInput: {model: github.com/gatehouse-agents/gatehouse/internal/run.Input}
  ContextRefInput: {model: github.com/gatehouse-agents/gatehouse/internal/run.ContextInput}
  Run: {fields: {agentProfileRef: {fieldName: Profile}}}
  RunReceipt: {fields: {agentProfileRef: {fieldName: Profile}}}
  RunConnection: {model: github.com/gatehouse-agents/gatehouse/graph.RunConnection}
  ConversationConnection: {model: github.com/gatehouse-agents/gatehouse/graph.ConversationConnection}

  # skills
  Skill: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.Skill}
  SkillKind: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.Kind}
  SkillLock: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.Lock}
  ConfigScope: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.Scope}
  ProfileSkillSaveInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.Text}
  BuiltinSkillPolicyInput: {model: github.com/gatehouse-agents/gatehouse/internal/profile/skill.PolicyChange}

  # permissions
  PermissionType: {model: github.com/gatehouse-agents/gatehouse/policy.Type}
  PermissionResult: {model: github.com/gatehouse-agents/gatehouse/graph.PermissionResult}
  Access: {model: github.com/gatehouse-agents/gatehouse/graph.Access}
  Stage: {model: github.com/gatehouse-agents/gatehouse/policy.Stage}
  PermissionInput: {fields: {permissionType: {fieldName: Type}}}
  ActionInput:
    model: github.com/gatehouse-agents/gatehouse/policy.Action
    fields: {permissionType: {fieldName: Type}}
  Action:
    model: github.com/gatehouse-agents/gatehouse/policy.Action
    fields: {permissionType: {fieldName: Type}, cwd: {resolver: true}, tool: {resolver: true}, arguments: {resolver: true}}
  MachineInput: {model: github.com/gatehouse-agents/gatehouse/policy.Machine}
  LinkInput: {model: github.com/gatehouse-agents/gatehouse/policy.Link}
  TraceStep: {model: github.com/gatehouse-agents/gatehouse/policy.Step}

  # requests
  PermissionRequest:
    fields:
      permissionType: {fieldName: Type}
      cwd: {resolver: true}
      tool: {resolver: true}
      description: {resolver: true}
      diff: {resolver: true}
      arguments: {resolver: true}
      warning: {resolver: true}
      comment: {resolver: true}
  PermissionRequestConnection: {model: github.com/gatehouse-agents/gatehouse/graph.PermissionRequestConnection}
  RequestPart:
    model: github.com/gatehouse-agents/gatehouse/policy.Part
    fields: {permissionType: {fieldName: Type}, suggestedPrefixes: {fieldName: Suggestions}, effect: {resolver: true}}
  Prefix:
    model: github.com/gatehouse-agents/gatehouse/policy.Prefix
    fields: {permissionType: {fieldName: Type}}
  PrefixInput:
    model: github.com/gatehouse-agents/gatehouse/policy.Prefix
    fields: {permissionType: {fieldName: Type}}
  RequestAnswerInput: {model: github.com/gatehouse-agents/gatehouse/internal/gate/approval.Answer}
  RequestRememberInput: {model: github.com/gatehouse-agents/gatehouse/internal/gate/approval.LateAnswer}
  RememberInput: {model: github.com/gatehouse-agents/gatehouse/models.Remember}
  RememberedAnswer: {fields: {cwd: {resolver: true}, arguments: {resolver: true}}}
  RememberedAnswerCreateInput: {model: github.com/gatehouse-agents/gatehouse/internal/gate/approval.EarlyAnswer}
  RememberedAnswerConnection: {model: github.com/gatehouse-agents/gatehouse/graph.RememberedAnswerConnection}

  # rules
  AclRule: {model: github.com/gatehouse-agents/gatehouse/models.ACLRule, fields: {group: {resolver: true}}}
  AclRuleInput: {model: github.com/gatehouse-agents/gatehouse/models.RuleSpec, fields: {group: {resolver: true}}}
  Approval: {model: github.com/gatehouse-agents/gatehouse/policy.Approval}
  ApprovalInput: {model: github.com/gatehouse-agents/gatehouse/policy.Approval}
  AclRulePatchInput:
    fields:
      access: {omittable: true}
      userId: {omittable: true}
      callerId: {omittable: true}
      group: {omittable: true}
      approval: {omittable: true}
      expiresAt: {omittable: true}
  AclRuleConnection: {model: github.com/gatehouse-agents/gatehouse/graph.ACLRuleConnection}
  AclRulePayload: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Saved}
  AclRulesCreatePayload: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Saved}
  DefaultCallback: {model: github.com/gatehouse-agents/gatehouse/internal/rules.DefaultCallback}

  # webhooks
  WebhookInput: {model: github.com/gatehouse-agents/gatehouse/internal/webhook.Spec}
  WebhookUpdateInput: {model: github.com/gatehouse-agents/gatehouse/internal/webhook.Update}
  WebhookCreatePayload: {model: github.com/gatehouse-agents/gatehouse/internal/webhook.Created}
  WebhookDeliveryConnection: {model: github.com/gatehouse-agents/gatehouse/graph.WebhookDeliveryConnection}

  # callbacks
  CallbackInput: {model: github.com/gatehouse-agents/gatehouse/models.CallbackSpec}

  # drafts
  PolicyFormat: {model: github.com/gatehouse-agents/gatehouse/internal/policyfile.Format}
  DraftPlacement: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Placement}
  PolicyReplayInput: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Draft}
  PolicyReplay: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Replay}
  ReplayChange: {model: github.com/gatehouse-agents/gatehouse/internal/rules.ReplayChange}
  AclRuleSuggestion: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Suggestion}
  AclPreset: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Preset}
  AclPresetPreview: {model: github.com/gatehouse-agents/gatehouse/internal/rules.PresetPlan}
  AclPresetRule: {model: github.com/gatehouse-agents/gatehouse/models.RuleSpec}
  PolicyApplyPayload: {model: github.com/gatehouse-agents/gatehouse/internal/rules.Applied}

  # projects
  ProjectConnection: {model: github.com/gatehouse-agents/gatehouse/graph.ProjectConnection}
  ToolSubjectKind: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Kind}
  ToolSubjectInput: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Subject}
  ToolAction: {model: github.com/gatehouse-agents/gatehouse/seeds.ToolAction}
  ToolTemplate: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Template}
  ToolPermission: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Action}
  ToolPermissions: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Permissions}
  ToolPermissionInput: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.ActionUpdate}
  ToolPermissionsSetInput: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Update}
  EffectiveToolPermission: {model: github.com/gatehouse-agents/gatehouse/internal/rules/toolperm.Effective}

  # audit
  AuditEntry: {fields: {permissionType: {fieldName: Type}, cwd: {resolver: true}, tool: {resolver: true}, arguments: {resolver: true}}}
  AuditEntryConnection: {model: github.com/gatehouse-agents/gatehouse/graph.AuditEntryConnection}
  AuditFilter: {model: github.com/gatehouse-agents/gatehouse/internal/gate/audit.Filter}
  AuditCount: {model: github.com/gatehouse-agents/gatehouse/internal/gate/audit.Count}
  AdminEventConnection: {model: github.com/gatehouse-agents/gatehouse/graph.AdminEventConnection}
  AdminEventFilter: {model: github.com/gatehouse-agents/gatehouse/internal/gate/audit.EventFilter}
