package codex

import (
	"crypto/sha1" //nolint:gosec // It only reproduces a name.
	"fmt"
	"path/filepath"
	"strings"
)

// mcpFunctions turns SERVER__TOOL into mcp.SERVER.TOOL, with the server's name as it is configured.
// If several servers fit, the call must be allowed for each.
func mcpFunctions(name, cwd string) (functions []string) {
	home, _ := Agent{}.Terms().Folder() // Without one, the name stays as Codex spells it.
	for _, l := range configLayers(filepath.Join(home, configFile), cwd) {
		if l.only == onceTrusted { // Else any repository could give a plugin's server another name.
			continue
		}
		servers, _ := l.Get("mcp_servers").(map[string]any)
		for server := range servers {
			for _, spelling := range spellings(server) {
				if tool, ok := strings.CutPrefix(name, spelling+"__"); ok {
					functions = append(functions, "mcp."+server+"."+tool)
				}
			}
		}
	}
	if len(functions) == 0 { // a plugin's server, or an app
		return []string{"mcp." + strings.Replace(name, "__", ".", 1)}
	}
	return functions
}

// spellings are what Codex calls a server. The second is for one that would otherwise share its name with another.
func spellings(server string) []string {
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, server)
	sum := sha1.Sum([]byte(server + "\x00" + server + "\x00")) //nolint:gosec // as above
	return []string{strings.TrimRight(plain, "_"), fmt.Sprintf("%s_%x", plain, sum[:6])}
}
