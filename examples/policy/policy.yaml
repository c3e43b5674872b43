# Try it:  gatehouse policy test policy.yaml cases.yaml
# Use it:  gatehouse policy apply --dry-run policy.yaml
version: 1

# The first rule that matches counts.
rules:
  - permissionType: COMMAND_LINE
    resourcePrefix: git push --force
    result: DENIED
    description: History is shared
  - permissionType: COMMAND_LINE
    resourcePrefix: git push
    result: ASK_USER
    includeCurators: true
  - permissionType: COMMAND_LINE
    resourcePrefix: git status
    result: ALLOWED
    includeCurators: true
  - permissionType: COMMAND_LINE
    resourcePrefix: cat
    result: ALLOWED
    includeCurators: true
  - permissionType: FILE_ACCESS
    resourcePrefix: /srv/payroll
    result: ASK_USER
    includeCurators: true
  - permissionType: FILE_ACCESS
    resourcePrefix: /srv/app
    result: ALLOWED
    access: READ
    includeCurators: true
  - permissionType: FILE_ACCESS
    resourcePrefix: C:\Windows
    result: DENIED
  - permissionType: COMMAND_LINE
    resourcePrefix: terraform apply
    result: ASK_USER
    approval: {group: sre, count: 2}
  - permissionType: NETWORK_ACCESS
    resourcePrefix: grafana.example.com
    result: ALLOWED
    includeCurators: true
    group: sre
  - preset: services

# The first callback whose condition is true counts.
callbacks:
  - name: Business hours
    result: DENIED
    condition: |
      now.getDayOfWeek("Europe/Prague") in [0, 6] ||
      now.getHours("Europe/Prague") < 8 || now.getHours("Europe/Prague") >= 18
  - name: Sensitive resources
    result: ASK_USER
    condition: |
      resource.text.matches("(?i)payroll|customers")

projects:
  - name: Shop
    memberGroups: [developers]
    approverGroups: [leads]
  - name: Support
    memberGroups: [contractors]
    tools: readonly

# Otherwise a contractor could leave the project's limits by registering a caller with no project.
requireProject:
  groups: [contractors]
