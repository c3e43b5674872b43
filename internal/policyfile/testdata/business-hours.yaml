# Prague is one hour ahead of UTC in January, and two in July. Both days are Mondays.
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-07T06:59:59Z", expect: DENIED, decidedBy: CALLBACK}
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-07T07:00:00Z", expect: ALLOWED}
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-07T16:59:59Z", expect: ALLOWED}
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-07T17:00:00Z", expect: DENIED}
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-07-01 08:00:00+0200", expect: ALLOWED}
- {permissionType: COMMAND_LINE, resource: pwd, time: "2030-07-01T16:00:00Z", expect: DENIED}
- {name: Saturday, permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-05T11:00:00Z", expect: DENIED}
- {name: Sunday, permissionType: COMMAND_LINE, resource: pwd, time: "2030-01-06T11:00:00Z", expect: DENIED}
