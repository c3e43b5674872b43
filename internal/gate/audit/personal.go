package audit

import (
	"encoding/json"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/models"
)

const hiddenText = `"(hidden)"`

// personalKeys names, by action, the key whose value is a user's own writing.
var personalKeys = map[string]string{
	"preferences.update":   "chatInstructions",
	"profileConfig.update": "soul",
	"profileSkill.save":    "content",
	"profileSkill.remove":  "content",
}

// hidePersonal takes other users' own writing out of the events that an auditor reads. The rows are sealed, and keep it.
func hidePersonal(db *gorm.DB, p auth.Principal, events []*models.AdminEvent) error {
	if p.IsAdmin() {
		return nil
	}
	// Named by what may be shown, since a deleted profile no longer says whose it was.
	var open []string
	if err := db.Model(&models.Profile{}).Where("owner_user_id IS NULL OR owner_user_id = ?", p.UserID).Pluck("id", &open).Error; err != nil {
		return fmt.Errorf("list the shared profiles: %w", err)
	}
	for _, event := range events {
		key, personal := personalKeys[event.Action]
		ofOpenProfile := event.Action != "preferences.update" && slices.Contains(open, event.Target)
		if !personal || ofOpenProfile || event.ActorUserID == p.UserID {
			continue
		}
		for _, value := range []*string{event.Before, event.After} {
			if err := hideKey(value, key); err != nil {
				return fmt.Errorf("read admin event %d: %w", event.ID, err)
			}
		}
	}
	return nil
}

func hideKey(object *string, key string) error {
	if object == nil {
		return nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(*object), &fields); err != nil {
		return err
	}
	if text, has := fields[key]; !has || string(text) == `""` {
		return nil
	}
	fields[key] = json.RawMessage(hiddenText)
	shown, err := json.Marshal(fields)
	*object = string(shown)
	return err
}
