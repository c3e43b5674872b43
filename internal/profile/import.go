package profile

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// operator is the actor of a change made on the command line, by someone who holds the database and the data folder.
const operator = "(command line)"

// Import says which Hermes profile to bring in, as which shared one.
type Import struct {
	Dir  string
	Name string
	// Update replaces the files of the shared profile that has this name.
	Update bool
	// DryRun refuses what the import would, and changes nothing.
	DryRun bool
}

// Imported says what an import did.
type Imported struct {
	hermes.Report
	Profile *models.Profile
	Updated bool
}

// Inspect returns what the import would copy, or why it is refused. It needs no database.
func (in Import) Inspect() (hermes.Report, error) {
	if err := input.Name("the shared profile's name", in.Name); err != nil {
		return hermes.Report{}, err
	}
	report, err := hermes.TemplateIn(in.Dir).Inspect()
	switch {
	case err != nil:
		return report, err
	case report.ConfigProblem != "":
		return report, fault.InvalidInput.New("%s", report.ConfigProblem)
	case report.Empty():
		return report, fault.InvalidInput.New("the folder has no config.yaml, SOUL.md or skills; name a Hermes profile, such as ~/.hermes or ~/.hermes/profiles/NAME")
	}
	return report, nil
}

// Import copies a Hermes profile into a shared one. A new one is unpublished.
func (s *Service) Import(ctx context.Context, in Import) (_ *Imported, err error) {
	defer fault.While("import a profile", &err)
	report, err := in.Inspect()
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.Name)
	fresh := newShared(hermes.ID, strings.ToLower(name), name)
	fresh.IsolatedName = hermes.SharedName(fresh.BaseProfile)
	existing, err := s.namesake(ctx, fresh)
	if err != nil {
		return nil, err
	}
	done := &Imported{Report: report, Profile: fresh}
	if existing != nil {
		if !in.Update {
			return nil, fault.Conflict.New("there is already a shared profile named %q; pass --update to replace its files, or choose another name", name)
		}
		done.Profile, done.Updated = existing, true
	}
	if in.DryRun {
		return done, nil
	}
	return done, change.Plain(ctx, s.db.DB, operator, func(tx change.Tx) error { return s.copyIn(ctx, tx, done, hermes.TemplateIn(in.Dir)) })
}

// namesake returns the shared profile that was imported under fresh's name, or else the one that users know by it, or nil.
func (s *Service) namesake(ctx context.Context, fresh *models.Profile) (*models.Profile, error) {
	var shared []*models.Profile
	if err := s.db.WithContext(ctx).Find(&shared, "agent_id = ? AND owner_user_id IS NULL", fresh.AgentID).Error; err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(shared, func(other *models.Profile) bool { return other.IsolatedName == fresh.IsolatedName }); i >= 0 {
		return shared[i], nil
	}
	shared = slices.DeleteFunc(shared, func(other *models.Profile) bool { return !input.SameName(other.DisplayName, fresh.DisplayName) })
	switch len(shared) {
	case 0:
		return nil, nil //nolint:nilnil // absence is an answer
	case 1:
		return shared[0], nil
	}
	return nil, fault.Conflict.New("%d shared profiles are named %q; rename all but one, or choose another name", len(shared), fresh.DisplayName)
}

func (s *Service) copyIn(ctx context.Context, tx change.Tx, done *Imported, source hermes.Template) error {
	home := s.homeOf(done.Profile)
	if !done.Updated {
		if added, err := insert(tx, "profile.create", done.Profile); err != nil {
			return err
		} else if !added {
			return errNameTaken
		}
	}
	if err := tx.Record("profile.import", done.Profile.ID, nil, map[string]any{"files": len(done.Copied), "envNames": done.EnvNames}); err != nil {
		return err
	}
	if done.Updated && home.Exists() {
		return home.Refresh(ctx, source)
	}
	// An import that was killed may have left a home with no row.
	return errors.Join(home.Remove(ctx), home.Create(ctx, source))
}
