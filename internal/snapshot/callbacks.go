package snapshot

import (
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/condition"
	"github.com/gatehouse-agents/gatehouse/models"
)

func (g *Global) loadCallbacks(tx *gorm.DB) error {
	var specs []models.CallbackSpec
	if err := tx.Model(&models.Callback{}).Order("position").Find(&specs).Error; err != nil {
		return err
	}
	g.Callbacks = condition.Callbacks(specs, func(id string) string {
		if project := g.Projects[id]; project != nil {
			return project.Name
		}
		return ""
	})
	return nil
}
