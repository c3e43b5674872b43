package snapshot

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func (g *Global) loadToolServers(tx *gorm.DB) error {
	var servers []*models.ToolServer
	if err := tx.Find(&servers).Error; err != nil {
		return err
	}
	g.ToolServers = make(map[string]*models.ToolServer, len(servers))
	for _, server := range servers {
		g.ToolServers[server.Name] = server
	}
	return nil
}

// HasToolServer reports whether a tool server is registered under this name. Names are in lower case.
func (g *Global) HasToolServer(name string) bool { return g.ToolServers[name] != nil }

// guardToolServers holds calls of registered servers' tools to the tool permissions, which include the skills' switches.
func (c *Case) guardToolServers(g *Global) {
	if refused := c.refuse(g, c.Request.Type, c.Request.Resource); refused != "" {
		c.Request.Tool = refused
	}
	for i, action := range c.Request.Also {
		if refused := c.refuse(g, action.Type, action.Resource); refused != "" {
			c.Request.Also = slices.Clone(c.Request.Also) // The check keeps what it was sent.
			c.Request.Also[i].Tool = refused
		}
	}
}

// refuse returns the tool:action under which the chain will deny a call, or "" if no permission denies it.
func (c *Case) refuse(g *Global, of policy.Type, resource string) string {
	if of != policy.Function {
		return ""
	}
	rest, isMCP := strings.CutPrefix(strings.ToLower(strings.TrimSpace(resource)), "mcp.")
	server, tool, _ := strings.Cut(rest, ".")
	if !isMCP || !g.HasToolServer(server) {
		return ""
	}
	for _, tools := range c.Chain.Tools {
		if name, allowed := Permits(tools, "mcp."+server+":"+tool); !allowed {
			// It goes first, since an earlier owner may allow this one tool and deny the rest of its server.
			c.Chain.Tools = slices.Insert(c.Chain.Tools, 0, policy.ToolPolicy{Owner: tools.Owner, Actions: map[string]bool{name: false}})
			return name
		}
	}
	return ""
}

// Permits reports whether tool permissions allow a tool:action, and under which name.
// A tool server's mcp.NAME:TOOL, where it is not listed, goes by mcp:NAME.
func Permits(tools policy.ToolPolicy, name string) (string, bool) {
	allowed, listed := tools.Actions[name]
	if rest, isMCP := strings.CutPrefix(name, "mcp."); isMCP && !listed {
		server, _, _ := strings.Cut(rest, ":")
		return Permits(tools, models.ToolServer{Name: server}.ToolAction())
	}
	return name, allowed || !listed && !tools.DenyUnlisted
}
