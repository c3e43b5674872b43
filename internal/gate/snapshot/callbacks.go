package snapshot

import (
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/models"
)

func (g *Global) loadCallbacks(tx *gorm.DB) error {
	var rows []models.Callback
	if err := tx.Order("position").Find(&rows, "enabled").Error; err != nil {
		return err
	}
	var specs []models.CallbackSpec
	for _, row := range rows {
		specs, g.CallbackIDs = append(specs, row.CallbackSpec), append(g.CallbackIDs, row.ID)
	}
	g.Callbacks = condition.Callbacks(specs, func(id string) string {
		if project := g.Projects[id]; project != nil {
			return project.Name
		}
		return ""
	})
	return nil
}
