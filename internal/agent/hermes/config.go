package hermes

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

func loadConfig(files fs.FS) (*yamledit.Document, error) {
	data, err := readText(files, configFile)
	if err != nil {
		return nil, err
	}
	config, err := yamledit.Parse(data)
	return config, configError(err)
}

func configError(err error) error {
	if problem, ok := errors.AsType[*yamledit.Error](err); ok {
		return fault.Conflict.New("%s, %v. The file was left as it is; have it corrected", configFile, problem)
	}
	return err
}

// ConfigProblem says why config.yaml cannot be read, or returns "".
func (h Home) ConfigProblem() (string, error) {
	_, err := view(h, loadConfig)
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Message, nil
	}
	return "", err
}

// SetSkillEnabled switches a skill in skills.disabled.
func (h Home) SetSkillEnabled(ctx context.Context, name string, enabled bool, commit Commit[bool]) (skill Skill, err error) {
	err = h.edit(ctx, func(files plainFS) error {
		if skill, err = findSkill(files, name); err != nil {
			return err
		}
		if !enabled && !skill.Switchable() {
			return fault.SkillToggleFailed.New("Hermes always loads the skill %s, so it cannot be switched off", name)
		}
		config, err := loadConfig(files)
		if err != nil {
			return err
		}
		before := config.Bytes()
		if enabled {
			err = enable(config, skill.Name, skill.folderName())
		} else {
			err = disable(config, skill.Name)
		}
		if err != nil || bytes.Equal(before, config.Bytes()) {
			return configError(err)
		}
		return commit(skill.Enabled, enabled, func() error { return files.writeText(configFile, config.Bytes()) })
	})
	skill.Enabled = enabled
	return skill, toggleError(err)
}

func toggleError(err error) error {
	switch fault.CodeOf(err) {
	case fault.Internal:
		return fault.SkillToggleFailed.Wrap(err, "the profile's files could not be changed; the server's log has the cause")
	case fault.Conflict, fault.LimitExceeded:
		return fault.SkillToggleFailed.New("%s", fault.MessageOr(err, ""))
	default:
		return err
	}
}
