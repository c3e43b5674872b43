# A callback tests the time, so each case names one. &office is a Monday morning in Prague.
version: 1
cases:
  - name: Reading the state of the repository needs nobody
    permissionType: COMMAND_LINE
    resource: git status --short
    time: &office 2030-01-07T10:00:00+01:00
    curator: true
    expect: ALLOWED
  - name: A push asks
    permissionType: COMMAND_LINE
    resource: git status && git push
    time: *office
    expect: ASK_USER
  - name: A forced push is denied in any spelling
    permissionType: COMMAND_LINE
    resource: sh -c 'git -C /srv/app push --force'
    time: *office
    expect: DENIED
    decidedBy: ENFORCED_RULE
  - name: The application can be read
    permissionType: FILE_ACCESS
    resource: main.go
    cwd: /srv/app
    access: READ
    time: *office
    expect: ALLOWED
  - name: The application cannot be written
    permissionType: FILE_ACCESS
    resource: /srv/app/main.go
    access: WRITE
    time: *office
    expect: DENIED
    decidedBy: DEFAULT_DENY
  - name: Windows is denied in any letter case
    permissionType: FILE_ACCESS
    resource: c:/windows/system.ini
    time: *office
    expect: DENIED
    decidedBy: ENFORCED_RULE
  - name: A rule makes payroll ask, also as an argument
    permissionType: COMMAND_LINE
    resource: cat 2030.csv
    cwd: /srv/payroll
    time: *office
    expect: ASK_USER
  - name: The default callback allows GitHub
    permissionType: NETWORK_ACCESS
    resource: https://github.com/acme/site
    time: *office
    curator: true
    expect: ALLOWED
  - name: A callback makes a sensitive repository ask
    permissionType: NETWORK_ACCESS
    resource: https://github.com/acme/customers
    time: *office
    curator: true
    expect: ASK_USER
  - name: Nothing runs at night
    permissionType: COMMAND_LINE
    resource: git status
    time: 2030-01-07T23:00:00+01:00
    expect: DENIED
    decidedBy: CALLBACK
  - name: A change of production needs two people from SRE, also for one of them
    permissionType: COMMAND_LINE
    resource: terraform apply -auto-approve
    time: *office
    curator: true
    groups: [sre]
    expect: ASK_USER
    approval: {group: sre, count: 2}
  - name: SRE can open its dashboards
    permissionType: NETWORK_ACCESS
    resource: https://grafana.example.com/d/shop
    time: *office
    groups: [sre]
    expect: ALLOWED
  - name: Support runs no command
    permissionType: COMMAND_LINE
    resource: git status
    time: *office
    groups: [contractors]
    projectName: Support
    expect: DENIED
    decidedBy: TOOL_POLICY
  - name: A contractor cannot work outside a project
    permissionType: COMMAND_LINE
    resource: git status
    time: *office
    groups: [contractors]
    expect: DENIED
    decidedBy: TOOL_POLICY
