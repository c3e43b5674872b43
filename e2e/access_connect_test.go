package e2e

func newCode(c cast) string { return startConnecting(c.server, nil).Get("user_code").Str }

var _ = addAccess(
	accessRow{"connectRequest", writers, on(newCode, `{connectRequest(code: %q) {machine}}`)},
	accessRow{"connectRequestConfirm", writers, on(newCode, `mutation {connectRequestConfirm(code: %q) {status}}`)},
	accessRow{"connectRequestRefuse", writers, on(newCode, `mutation {connectRequestRefuse(code: %q) {status}}`)},
	accessRow{"callerDisconnect", "caller", fixed(`mutation {callerDisconnect {id}}`)},
	accessRow{"coverage", overseers, fixed(`{coverage {nodes {state}}}`)},
	accessRow{"coverageTotals", overseers, fixed(`{coverageTotals {quiet}}`)},
)
