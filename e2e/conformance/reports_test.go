package conformance

import (
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// catchNotifications stands in for the desktop, which is where a notice goes when the agent has no terminal.
func (d *desk) catchNotifications() {
	script := "#!/bin/sh\necho \"$@\" >> '" + d.Path("notifications") + "'\n"
	require.NoError(d.t, os.WriteFile(d.Path("bin/notify-send"), []byte(script), 0o700))
}

// unshown waits for the notice of a pending request, and names it if it does not come.
func (d *desk) unshown(requestID string) []string {
	notice := "Gatehouse is waiting for owner: " + d.Server.URL + "/inbox?request=" + requestID
	var shown []byte
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(Tick) {
		if shown, _ = os.ReadFile(d.Path("notifications")); strings.Contains(string(shown), notice) {
			return nil
		}
	}
	return []string{notice + " is not in: " + string(shown)}
}

// outcomes reads the audit log: how each allowed call ended, by its resource, and what is amiss in the reports.
func (d *desk) outcomes() (ended map[string]string, amiss []string) {
	ended = map[string]string{}
	entries := d.Owner.Do(`{auditEntries(filter: {includeReports: true}, first: 100) {nodes {resource result outcome flag report {outcome}}}}`, nil)
	for _, entry := range entries.Get("nodes").Array() {
		resource, outcome := entry.Get("resource").Str, entry.Get("report.outcome").Str
		switch isAllowedCheck := entry.Get("result").Str == "ALLOWED" && entry.Get("outcome").Str == ""; {
		case entry.Get("flag").Str != "":
			amiss = append(amiss, resource+" is flagged "+entry.Get("flag").Str)
		case strings.HasPrefix(resource, "mcp."+toolServer+"."): // That is the gateway's check, and no hook's.
		case isAllowedCheck && outcome == "":
			amiss = append(amiss, resource+" has no report")
		case isAllowedCheck:
			ended[resource] = outcome
		}
	}
	return ended, amiss
}

// misreported names the resources whose calls did not end as wanted.
func misreported(ended map[string]string, wanted string, resources ...string) (names []string) {
	for _, resource := range resources {
		if ended[resource] != wanted {
			names = append(names, resource+" is "+ended[resource]+", not "+wanted)
		}
	}
	return names
}
