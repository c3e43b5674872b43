package e2e

var _ = addAccess(
	accessRow{"toolCallReport", "caller owner", on(theCaller,
		`mutation {toolCallReport(input: {callerId: %q, actions: [{permissionType: FUNCTION, resource: "f"}], outcome: SUCCEEDED}) {flag}}`)},
)
