package rules

import (
	"cmp"
	"context"
	"slices"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// A hook's check is also decided by what the hook saw on its machine: the home, links and scratch space.
// The audit log does not keep that, so a replay could lay the lack of it to the draft.

const machineCaveat = "the log does not keep what a hook saw on its machine (the home, links and scratch space), " +
	"so a check that went by it is listed only if a rule of the draft denies it or asks"

// loadSurroundings reads what the requests of these entries kept, which is all that their checks went by.
func (r *replayer) loadSurroundings(ctx context.Context, entries []*models.AuditEntry) error {
	var ids []string
	for _, entry := range entries {
		if entry.RequestID != "" && entry.RunID == "" {
			ids = append(ids, entry.RequestID)
		}
	}
	if r.surroundings = map[string]models.Surroundings{}; len(ids) == 0 {
		return nil
	}
	var requests []struct {
		ID string
		models.Surroundings
	}
	err := r.service.db.WithContext(ctx).Model(&models.PermissionRequest{}).Where("id IN ?", ids).Find(&requests).Error
	for _, request := range requests {
		r.surroundings[request.ID] = request.Surroundings
	}
	return err
}

// wentByMachine reports whether the saved rules miss an entry's answer in a way that only its machine may explain.
func (r *replayer) wentByMachine(entry *models.AuditEntry, before *replayed) bool {
	_, isKnown := r.surroundings[entry.RequestID]
	usesFiles := slices.ContainsFunc(entry.Actions(), func(a policy.Action) bool {
		return (a.Type == policy.FileAccess || a.Type == policy.CommandLine) && cmp.Or(a.Cwd, entry.Cwd) != ""
	})
	ruleChanged := entry.Rule != nil && !r.isUnchanged(entry.Rule) && !r.isReplaced(entry.Rule)
	if isKnown || !usesFiles || entry.RunID != "" || before.Result == entry.Result || ruleChanged {
		return false
	}
	if entry.Result != policy.Allowed {
		// What objected is still there, so it met another name of a file.
		return entry.Rule != nil || entry.DecidedBy == policy.StageCallback
	}
	objects := func(id string) bool { return r.savedByID[id].Result != policy.Allowed }
	lacksAnAllow := before.Stage == policy.StageUser || before.Stage == policy.StageDefaultDeny
	if !lacksAnAllow || slices.ContainsFunc(before.RuleIDs, objects) {
		return false
	}
	return slices.ContainsFunc(before.subject.Explain().Parts, func(part policy.Part) bool {
		// Outside scratch space, a command that deletes or unpacks a tree is held.
		isHeld := part.Type == policy.CommandLine && part.Effect != "" && entry.DecidedBy != policy.StageRemembered
		return part.Text == before.Part && (part.Type == policy.FileAccess || isHeld)
	})
}

// isReplaced reports whether a rule is a past preset's allow, whose loss explains nothing: it allowed no file.
func (r *replayer) isReplaced(logged *models.ACLRule) bool {
	return logged.Result == policy.Allowed && slices.ContainsFunc(r.presets, func(p *Preset) bool { return isAmong(p.earlier, logged) })
}

func (r *replayer) isUnchanged(logged *models.ACLRule) bool {
	saved := r.savedByID[logged.ID]
	return saved != nil && keyOf(saved.RuleSpec) == keyOf(logged.RuleSpec) && saved.IncludeCurators == logged.IncludeCurators && !hasExpired(saved, r.now)
}
