# The policy also allows view for everyone, and /srv for callers that are not curators.
- {permissionType: NETWORK_ACCESS, resource: github.com/acme/site, curator: true, expect: ALLOWED}
- {permissionType: NETWORK_ACCESS, resource: github.com/acme/Customers, curator: true, expect: ASK_USER}
- {permissionType: NETWORK_ACCESS, resource: github.com/acme/customers, expect: DENIED, decidedBy: DEFAULT_DENY}
- {permissionType: FILE_ACCESS, resource: /srv/payroll/2030.csv, expect: ALLOWED, decidedBy: ACL}
- {permissionType: COMMAND_LINE, resource: ls /srv/payroll, curator: true, expect: ASK_USER}
- {name: An argument asks, permissionType: COMMAND_LINE, resource: ls ./2030, cwd: /srv/payroll, curator: true, expect: ASK_USER}
- {name: A rule for curators decides, permissionType: COMMAND_LINE, resource: view --customers, cwd: /srv, curator: true, expect: ALLOWED}
- {name: It does not cover an argument, permissionType: COMMAND_LINE, resource: view payroll.csv, cwd: /srv, curator: true, expect: ASK_USER}
- {name: A secret among the arguments stays denied, permissionType: COMMAND_LINE, resource: view /srv/payroll/.env, curator: true, expect: DENIED}
