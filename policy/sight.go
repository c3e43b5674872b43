package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// sight is a Machine whose paths have been read, once for all of a request's actions. A nil *sight has seen nothing.
type sight struct {
	homeText                                    string
	home                                        resource.Path
	scratch, notes, secrets, existing, settings []resource.Path
	links                                       []link
	confirmed                                   map[string]bool // see isSecret
	// steps counts the work of following links.
	steps int
}

func (m *Machine) sight() (*sight, error) {
	if err := m.validate(); err != nil || m == nil {
		return nil, err
	}
	s := &sight{homeText: m.Home}
	if m.Home != "" {
		s.home = resource.ParsePath(m.Home, "")
	}
	if len(m.Secrets) > 0 {
		s.confirmed = map[string]bool{}
	}
	locateAll := func(texts []string) (paths []resource.Path) {
		for _, text := range texts {
			paths = append(paths, s.locate(text, ""))
		}
		return paths
	}
	s.scratch, s.notes, s.secrets = locateAll(m.Scratch), locateAll(m.Notes), locateAll(m.Secrets)
	s.existing, s.settings = locateAll(m.Existing), locateAll(m.Settings)
	for _, each := range m.Links {
		s.links = append(s.links, link{each, namesOf(each.Path), namesOf(each.Target)})
	}
	for _, folder := range slices.Concat(s.scratch, s.notes) {
		if s.home.Within(folder) || (Prefix{Type: FileAccess, Prefix: folder.Text}).CoversAHome() {
			return nil, fmt.Errorf("%q holds a home, so it is neither scratch space nor notes", shorten(folder.Text))
		}
	}
	return s, nil
}

// locate reads a path. With a known home, a rule meets it whether it says ~ or spells the home out.
func (s *sight) locate(text, cwd string) resource.Path {
	path := resource.ParsePath(s.expand(text), s.expand(cwd))
	if s != nil && path.Twin == nil && len(s.home.Segments) > 1 && path.Within(s.home) {
		path.Twin = append([]string{resource.HomeRoot}, path.Segments[len(s.home.Segments):]...)
		path.Aliases = append(path.Aliases, path.Twin)
	}
	return path
}

func (s *sight) expand(path string) string {
	isInHome := path == "~" || strings.HasPrefix(path, "~/")
	if s != nil && s.homeText != "" && isInHome {
		return strings.TrimSuffix(s.homeText, "/") + "/" + strings.TrimPrefix(path[1:], "/")
	}
	return path
}

// join makes a path absolute, and keeps "..", whose meaning depends on links. It is "" if the folder is not known.
func (s *sight) join(text, dir string) string {
	if !resource.IsAbsolute(text) && dir != "" && !strings.HasPrefix(text, resource.Expansion) {
		text = dir + "/" + text
	}
	if text = s.expand(text); !strings.HasPrefix(text, "/") {
		return ""
	}
	return text
}

func (s *sight) isScratch(path *resource.Path) bool { return s != nil && liesIn(path, s.scratch) }

func (s *sight) has(path *resource.Path) bool { return s != nil && liesIn(path, s.existing) }

func (s *sight) isOwn(path *resource.Path) bool {
	return s != nil && (liesIn(path, s.scratch) || liesIn(path, s.notes))
}

func liesIn(path *resource.Path, folders []resource.Path) bool {
	return slices.ContainsFunc(folders, path.Within)
}

func (s *sight) secretFiles() []resource.Path {
	if s == nil {
		return nil
	}
	return s.secrets
}

// isSecret reports whether the server's list agrees with the hook's about one of the secretFiles.
func (s *sight) isSecret(file string, defaults *defaultCallback) bool {
	secret, known := s.confirmed[file]
	if !known {
		secret = defaults.isSecret(file)
		s.confirmed[file] = secret
	}
	return secret
}
