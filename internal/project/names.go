package project

import (
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// All returns every project with its members and groups, oldest first.
func All(db *gorm.DB) (projects []*models.Project, err error) {
	err = withPeople(db).Order("id").Find(&projects).Error
	return projects, err
}

// Named finds a project in any letter case. Older databases may hold namesakes, which only an exact name tells apart.
func Named(projects []*models.Project, name string) (project *models.Project, found bool, err error) {
	namesakes := slices.DeleteFunc(slices.Clone(projects), func(p *models.Project) bool { return !input.SameName(p.Name, name) })
	if len(namesakes) == 0 {
		return nil, false, nil
	}
	if len(namesakes) > 1 {
		namesakes = slices.DeleteFunc(namesakes, func(p *models.Project) bool { return p.Name != name })
	}
	if len(namesakes) != 1 {
		return nil, false, fault.Conflict.New("several projects are named %q; rename all but one", name)
	}
	return namesakes[0], true, nil
}

// Add makes a project with no members, whose tool permissions allow all. tx must be a change.Global.
func Add(tx change.Tx, name string) (*models.Project, error) {
	project := &models.Project{ID: models.NewID(), Name: name}
	if err := checkName(tx, project.ID, name); err != nil {
		return nil, err
	}
	return project, tx.RecordAfter(tx.Create(project), "project.create", project.ID, nil, project)
}

// checkName cannot race, since global changes run one at a time. A unique index would refuse the namesakes that are stored.
func checkName(tx change.Tx, id, name string) error {
	if err := input.Name("name", name); err != nil {
		return err
	}
	var others []string
	if err := tx.Model(&models.Project{}).Where("id <> ?", id).Pluck("name", &others).Error; err != nil {
		return err
	}
	if i := slices.IndexFunc(others, func(other string) bool { return input.SameName(other, name) }); i >= 0 {
		return fault.Conflict.New("there is already a project named %q; choose another name", others[i])
	}
	return nil
}
