package rules

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const maxWarnings = 100

// check makes the checks that need the database, and returns what is doubtful.
func (p *filePlan) check(tx *gorm.DB, file *policyfile.File) ([]string, error) {
	ofRules, err := checkFileRules(tx, file)
	if err != nil {
		return nil, err
	}
	ofCallers, err := p.unboundCallers(tx)
	warnings := slices.Concat(ofCallers, unlistedProjects(p.before.Projects, file.ProjectEntries), ofRules)
	if more := len(warnings) - maxWarnings; more > 0 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("and %d more", more))
	}
	return warnings, err
}

func checkFileRules(tx *gorm.DB, file *policyfile.File) (warnings []string, err error) {
	rows := make([]*models.ACLRule, len(file.Rules))
	for i, spec := range file.Rules {
		rows[i] = &models.ACLRule{ID: models.NewID(), RuleSpec: spec}
		if spec.CallerID == "" {
			continue
		}
		if err := checkRule(tx, rows[i]); err != nil {
			return nil, about(err, fmt.Sprintf("line %d", file.RuleLines[i]))
		}
	}
	acl, err := snapshot.NewACL(rows)
	if err != nil {
		return nil, err
	}
	warn(acl, rows)
	for i, row := range rows {
		if row.ExpiresAt != nil && row.ExpiresAt.Before(time.Now()) {
			row.Warning = new(fmt.Sprintf("the %s rule for %q has expired", row.Result, row.ResourcePrefix))
		}
		if row.Warning != nil {
			warnings = append(warnings, fmt.Sprintf("line %d: %s", file.RuleLines[i], *row.Warning))
		}
	}
	return warnings, nil
}

// unlistedProjects stay: a misspelt name must not cut off a project's callers, or end its remembered answers.
func unlistedProjects(saved []policyfile.Project, entries []policyfile.ProjectEntry) (warnings []string) {
	for _, project := range saved {
		if entries != nil && !slices.ContainsFunc(entries, func(entry policyfile.ProjectEntry) bool { return entry.ID == project.ID }) {
			warnings = append(warnings, fmt.Sprintf("the project %q is not in the file, and stays as it is; rename or delete a project in the console", project.Name))
		}
	}
	return warnings
}

// unboundCallers warns of those that a new requirement stops.
func (p *filePlan) unboundCallers(tx *gorm.DB) (warnings []string, err error) {
	if slices.Equal(p.before.Bound.Users, p.after.Bound.Users) && slices.Equal(p.before.Bound.Groups, p.after.Bound.Groups) {
		return nil, nil
	}
	var owners []*models.User
	const hasUnbound = `id IN (SELECT owner_user_id FROM callers
		WHERE project_id = '' AND hosted_profile_id = '' AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now()))`
	err = tx.Order("id").Find(&owners, hasUnbound).Error
	for _, owner := range owners {
		if caller := (policy.Caller{UserID: owner.ID, Groups: owner.Groups}); p.after.Bound.Binds(caller) && !p.before.Bound.Binds(caller) {
			warnings = append(warnings, fmt.Sprintf("user %q has a caller with no project, whose checks will be denied until it is bound to one", owner.ID))
		}
	}
	return warnings, err
}
