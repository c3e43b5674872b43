package hermes

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

var newSkillName = lazy.Regexp(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// SkillContent returns the text of a skill's SKILL.md.
func (h Home) SkillContent(name string) (string, error) {
	return view(h, func(files fs.FS) (string, error) {
		skill, err := findSkill(files, name)
		if err != nil {
			return "", err
		}
		data, err := readText(files, skill.file())
		return displayText(data), err
	})
}

// SaveSkill adds a skill, or replaces its SKILL.md. It commits the texts; a new skill's is "" before.
func (h Home) SaveSkill(ctx context.Context, name, content string, commit Commit[string]) error {
	content = strings.TrimPrefix(content, byteOrderMark) // it would hide the frontmatter from Hermes
	if err := checkText(skillFile, content); err != nil {
		return err
	}
	if strings.TrimSpace(content) == "" {
		return fault.InvalidInput.New("the skill is empty; send the text of its %s", skillFile)
	}
	return h.edit(ctx, func(files plainFS) error {
		var old []byte
		skill, err := findSkill(files, name)
		if fault.CodeOf(err) == fault.NotFound {
			skill.folder, err = newSkillFolder(files, name)
		} else if err == nil {
			old, _ = read(files, skill.file(), maxTextSize) // an unreadable file can still be replaced
		}
		if err != nil {
			return err
		}
		if named := describeSkill(content[:min(len(content), maxHeadSize)], skill.folder).Name; named != name {
			return fault.InvalidInput.New("the text would name the skill %q; give it a frontmatter with name: %s", named, name)
		}
		return commit(displayText(old), content, func() error {
			if err := files.root.MkdirAll(skill.folder, 0o700); err != nil {
				return err
			}
			return files.writeText(skill.file(), []byte(content))
		})
	})
}

func newSkillFolder(files plainFS, name string) (string, error) {
	if !newSkillName.MatchString(name) || slices.Contains(skippedFolders, name) {
		return "", fault.InvalidInput.New("%.80q cannot name a skill; use up to 64 lower-case letters, digits, dots, hyphens and underscores", name)
	}
	folder := path.Join(skillsFolder, name)
	entries, err := files.ReadDir(folder)
	if isEmpty := err == nil && len(entries) == 0; isEmpty || errors.Is(err, fs.ErrNotExist) {
		return folder, nil
	}
	return "", fault.Conflict.New("%s is taken by another skill, a category or a link; choose another name", folder)
}

// RemoveSkill deletes a skill with its files, and any that it hid by having the same name.
func (h Home) RemoveSkill(ctx context.Context, name string, commit Commit[string]) (removed Skill, err error) {
	err = h.edit(ctx, func(files plainFS) error {
		if removed, err = findSkill(files, name); err != nil {
			return err
		}
		skills, err := scanSkills(files)
		if err != nil {
			return err
		}
		old, _ := read(files, removed.file(), maxTextSize) // an unreadable file can still be removed
		return commit(displayText(old), "", func() (err error) {
			for _, skill := range skills {
				if skill.Name == name {
					err = errors.Join(err, files.root.RemoveAll(ownFiles(skill, skills)))
				}
			}
			return err
		})
	})
	return removed, err
}

// ownFiles is the skill's folder, or only its SKILL.md when the folder holds more than this skill.
func ownFiles(skill Skill, all []Skill) string {
	holdsAnother := slices.ContainsFunc(all, func(other Skill) bool { return strings.HasPrefix(other.folder, skill.folder+"/") })
	if holdsAnother || !strings.HasPrefix(skill.folder, skillsFolder+"/") {
		return skill.file()
	}
	return skill.folder
}
