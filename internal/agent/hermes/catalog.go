package hermes

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

const (
	skillFile       = "SKILL.md"
	alwaysLoaded    = "hermes-agent"
	maxHeadSize     = 16 << 10 // how much of a SKILL.md is searched for its frontmatter
	maxNameLength   = 200
	maxDescription  = 1024
	maxExternalDirs = 32
)

var (
	// Hermes looks for no skill in these folders,
	skippedFolders = []string{
		".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages",
		"__pycache__", ".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache",
	}
	// nor in these when they lie directly in a skill.
	supportFolders = []string{"references", "templates", "assets", "scripts"}

	frontmatter = lazy.Regexp(`(?s)\A---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Skill is a SKILL.md that Hermes would find.
type Skill struct {
	Name        string
	Description string
	// Category is the first folder above the skill's own, or "".
	Category string
	Enabled  bool

	folder string // from the home
}

// Switchable reports whether Hermes honours a switch for the skill.
func (s Skill) Switchable() bool { return s.Name != alwaysLoaded }

func (s Skill) folderName() string { return path.Base(s.folder) }

func (s Skill) file() string { return path.Join(s.folder, skillFile) }

// Skills lists the profile's skills by name. With a config.yaml that does not
// parse they are all enabled, as they are to Hermes.
func (h Home) Skills() ([]Skill, error) {
	skills, err := view(h, scanSkills)
	slices.SortStableFunc(skills, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(skills, func(a, b Skill) bool { return a.Name == b.Name }), err
}

// Skill returns one skill.
func (h Home) Skill(name string) (Skill, error) {
	return view(h, func(files fs.FS) (Skill, error) { return findSkill(files, name) })
}

func findSkill(files fs.FS, name string) (Skill, error) {
	skills, err := scanSkills(files)
	if err != nil {
		return Skill{}, err
	}
	if i := slices.IndexFunc(skills, func(skill Skill) bool { return skill.Name == name }); i >= 0 {
		return skills[i], nil
	}
	return Skill{}, fault.NotFound.New("the profile has no skill named %.80q; list its skills to see their names", name)
}

// scanSkills returns the skills in Hermes's order, in which the first of a name wins.
func scanSkills(files fs.FS) ([]Skill, error) {
	roots := []string{skillsFolder}
	disabled := map[string]bool{}
	if config, err := loadConfig(files); err == nil {
		for _, name := range textList(config.Get(disabledPath...)) {
			disabled[name] = true
		}
		for _, dir := range textList(config.Get("skills", "external_dirs")) {
			// Agents write this list, so only folders inside the home count.
			if dir = path.Clean(dir); fs.ValidPath(dir) && !slices.Contains(roots, dir) && len(roots) <= maxExternalDirs {
				roots = append(roots, dir)
			}
		}
	}
	var skills []Skill
	budget := maxEntries
	for _, root := range roots {
		found, err := skillFiles(files, root, &budget)
		if err != nil {
			return nil, err
		}
		slices.Sort(found)
		for _, file := range found {
			head, err := read(files, file, maxHeadSize)
			if err != nil {
				continue // as Hermes does
			}
			skill := describeSkill(displayText(head), path.Dir(file))
			if parts := strings.Split(strings.TrimPrefix(file, root+"/"), "/"); len(parts) > 2 {
				skill.Category = displayText([]byte(parts[0]))
			}
			switchedOff := disabled[skill.Name] || disabled[skill.folderName()]
			skill.Enabled = !switchedOff || !skill.Switchable()
			skills = append(skills, skill)
		}
	}
	return skills, nil
}

// skillFiles returns every SKILL.md in and below a folder.
func skillFiles(files fs.FS, folder string, budget *int) ([]string, error) {
	entries, err := fs.ReadDir(files, folder)
	for _, harmless := range []error{fs.ErrNotExist, fs.ErrPermission, errNotPlain, errReplaced, syscall.ENOTDIR, syscall.EINVAL, syscall.ENAMETOOLONG} {
		if errors.Is(err, harmless) {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if *budget -= len(entries); *budget < 0 {
		return nil, tooManyEntries()
	}
	var found []string
	isSkill := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == skillFile && entry.Type().IsRegular() })
	if isSkill {
		found = append(found, path.Join(folder, skillFile))
	}
	for _, entry := range entries {
		isSupport := isSkill && slices.Contains(supportFolders, entry.Name())
		if entry.IsDir() && !isSupport && !slices.Contains(skippedFolders, entry.Name()) && strings.Count(folder, "/") < maxNesting {
			below, err := skillFiles(files, path.Join(folder, entry.Name()), budget)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}

// describeSkill takes the name and the description from the frontmatter, or else from the folder and the first line of prose.
func describeSkill(text, folder string) Skill {
	text = lineEnds.Replace(text)
	var header string
	if match := frontmatter.FindStringSubmatch(text); match != nil {
		header, text = match[1], text[len(match[0]):]
	}
	return Skill{
		Name:        clip(cmp.Or(headerField(header, "name"), path.Base(folder)), maxNameLength),
		Description: clip(cmp.Or(headerField(header, "description"), firstProse(text)), maxDescription),
		folder:      folder,
	}
}

func headerField(header, key string) string {
	if parsed, err := yamledit.Parse([]byte(header)); err == nil {
		if value := parsed.Get(key); !yamledit.IsNull(value) && value.Kind == yaml.ScalarNode {
			return strings.TrimSpace(value.Value)
		}
		return ""
	}
	// Hermes reads a header that is not YAML as key: value lines.
	for line := range strings.Lines(header) {
		if name, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func firstProse(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}

func clip(text string, length int) string {
	runes := []rune(displayText([]byte(text)))
	return string(runes[:min(len(runes), length)])
}
