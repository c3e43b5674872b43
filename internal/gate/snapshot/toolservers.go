package snapshot

import (
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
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
