package e2e

import (
	"crypto/rand"
	"fmt"
	"strings"
)

func newToolServerName() string { return "row-" + strings.ToLower(rand.Text()) }

func accessWiki(c cast) *wiki { return newWiki(c.admin.T, c.admin, newToolServerName(), "edit") }

func newToolServer(c cast) string { return accessWiki(c).id }

var _ = addAccess(
	accessRow{"toolServers", admins, fixed(`{toolServers {id}}`)},
	accessRow{"toolServerRules", admins, fixed(`{toolServerRules(name: "notes") {id}}`)},
	accessRow{"toolServerCreate", admins, func(c cast) string {
		return fmt.Sprintf(`mutation {toolServerCreate(input: {name: %q, url: %q}) {id}}`, newToolServerName(), accessWiki(c).url)
	}},
	accessRow{"toolServerUpdate", admins, on(newToolServer, `mutation {toolServerUpdate(input: {id: %q, description: "Pages."}) {id}}`)},
	accessRow{"toolServerTest", admins, on(newToolServer, `mutation {toolServerTest(id: %q) {id}}`)},
	accessRow{"toolServerDelete", admins, on(newToolServer, `mutation {toolServerDelete(id: %q) {id}}`)},
	accessRow{"toolServerAccept", admins, func(c cast) string {
		id := newToolServer(c)
		digest := c.admin.Do(`{toolServers {id tools {digest}}}`, nil).Get(fmt.Sprintf(`#(id==%q).tools.0.digest`, id)).Str
		return fmt.Sprintf(`mutation {toolServerAccept(id: %q, toolName: "edit", digest: %q) {id}}`, id, digest)
	}},
)
