package claudecode

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// plainBundled come with Claude Code and only load text. Its other skills run commands, or may.
var plainBundled = []string{
	"claude-api", "code-review", "dataviz", "fewer-permission-prompts", "init", "keybindings-help",
	"loop", "run", "simplify", "update-config", "workflow-authoring",
}

// search gathers every skill that a name may mean.
type search struct {
	skills []skill
	// isFound says that one of them, or a plain bundled one, has that very name, and isComplete that no place was out of sight.
	isFound, isComplete bool
}

func findSkill(name string, s session) *search {
	found := &search{isFound: slices.Contains(plainBundled, name), isComplete: !s.hasUnseenFolders}
	// A command's name has a colon for each folder that it is in.
	path := strings.ReplaceAll(name, ":", "/")
	if !filepath.IsLocal(path) {
		return &search{}
	}
	roots := s.roots()
	for _, root := range roots {
		found.lookIn(filepath.Join(root, "skills"), name, "")
		found.lookIn(filepath.Join(root, "commands"), path, "")
		// A folder's skill goes by FOLDER:NAME if another has its name.
		if scope, rest, ok := strings.Cut(name, ":"); ok && strings.HasSuffix(root, "/"+scope+"/.claude") {
			found.lookIn(filepath.Join(root, "skills"), rest, "")
		}
	}
	if plugin, rest, ok := strings.Cut(name, ":"); ok {
		found.isComplete = found.isComplete && !s.hasUnseenPlugins
		found.lookInPlugins(s.home, roots, plugin, strings.ReplaceAll(rest, ":", "/"))
	}
	return found
}

// lookIn looks in a folder of skills or commands.
func (s *search) lookIn(folder, name, plugin string) {
	s.take(filepath.Join(folder, name, "SKILL.md"), plugin)
	s.take(filepath.Join(folder, name+".md"), plugin)
	for _, entry := range s.list(folder) {
		s.takeByAlias(filepath.Join(folder, entry.Name(), "SKILL.md"), name, plugin)
	}
}

func (s *search) take(path, plugin string) {
	if one, ok := s.read(path, plugin); ok {
		s.skills, s.isFound = append(s.skills, one), true
	}
}

// takeByAlias takes a skill that its frontmatter gives the name. Outside a plugin, any skill that really has that name comes first.
func (s *search) takeByAlias(path, name, plugin string) {
	if filepath.Base(filepath.Dir(path)) == name {
		return
	}
	isComplete := s.isComplete
	one, ok := s.read(path, plugin)
	s.isComplete = isComplete // Another skill that cannot be read says nothing of this one.
	if ok && one.name == name {
		s.skills, s.isFound = append(s.skills, one), s.isFound || plugin != ""
	}
}

func (s *search) read(path, plugin string) (skill, bool) {
	one, err := readSkill(path)
	if one.plugin = plugin; filepath.Base(path) == "SKILL.md" {
		one.folder = filepath.Dir(path)
	}
	return one, s.isThere(err)
}

func (s *search) list(folder string) []fs.DirEntry {
	entries, err := os.ReadDir(folder)
	s.isThere(err)
	return entries
}

// isThere notes a failure other than that there is no such file.
func (s *search) isThere(err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.isComplete = false
	}
	return err == nil
}
