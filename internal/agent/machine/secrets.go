package machine

import (
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/safefs"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// How much of a tree is searched for secret files.
const (
	secretDepth   = 3
	secretEntries = 5000
)

var shipped = sync.OnceValue(func() policy.Callback {
	all := seeds.DefaultCallback()
	defaults, _ := policy.Defaults{SecretFiles: all.SecretFiles, NotSecretFiles: all.NotSecretFiles}.Compile() // A test compiles it.
	return defaults
})

// findSecrets adds a file if it is secret, or the secret files near the top of a folder.
func findSecrets(found *[]string, top string) {
	folders, seen := []string{top}, 0
	if policy.IsSecret(shipped(), top) && mayExist(top) {
		add(found, top)
	}
	for range secretDepth {
		var below []string
		for _, folder := range folders {
			entries, _ := os.ReadDir(folder) // It may be a file.
			for _, entry := range entries {
				file := strings.TrimSuffix(folder, "/") + "/" + strings.ToValidUTF8(entry.Name(), "?")
				switch seen++; {
				case seen > secretEntries:
					return
				case !entry.IsDir() && len(file) <= maxPath && policy.IsSecret(shipped(), file):
					add(found, file)
				case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules": // Their keys are other people's test data.
					below = append(below, file)
				}
			}
		}
		folders = below
	}
}

// InRoots is what a server may see for a sandboxed run, whose links lead elsewhere than its own:
// the secret and the existing files that really lie in the run's folders.
func InRoots(actions []policy.Action, roots []policy.Root) *policy.Machine {
	var m policy.Machine
	inRoots := func(file string) bool {
		real, err := RealPath(file)
		return err == nil && slices.ContainsFunc(roots, func(root policy.Root) bool { return safefs.Inside(real, root.Path) })
	}
	var w walker
	for _, file := range filesOf(actions, nil) {
		needsALook := file.Whole || file.Doubtful
		if !needsALook || !inRoots(file.Path) {
			continue
		}
		for _, name := range slices.DeleteFunc(w.expand(file), func(name string) bool { return !inRoots(name) }) {
			if file.Whole {
				findSecrets(&m.Secrets, path.Clean(name))
			} else if mayExist(name) {
				add(&m.Existing, name)
			}
		}
	}
	if m.Size() == 0 {
		return nil
	}
	return &m
}
