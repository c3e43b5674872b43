package program

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

//go:embed tasks.yaml
var tasksYAML []byte

type taskWords struct {
	Routine words `yaml:"routine"`
	Never   words `yaml:"never"`
}

var tasks = sync.OnceValue(func() (t taskWords) {
	if err := yaml.Unmarshal(tasksYAML, &t); err != nil {
		panic("policy: tasks.yaml is broken: " + err.Error())
	}
	return t
})

var (
	taskName = lazy.Regexp(`^[\w:#@][\w:#@./-]*$`)
	taskWord = lazy.Regexp(`[A-Z]?[a-z][a-z0-9]*|[A-Z][A-Z0-9]*`)
)

// isRoutine judges a task such as test:ci, web:lint or :app:assembleDebug by the words of its name.
func isRoutine(name string) bool {
	parts := taskWord.FindAllString(name, -1)
	if !taskName.MatchString(name) || len(parts) == 0 || strings.Contains(name, "..") {
		return false
	}
	for i := range parts {
		if parts[i] = strings.ToLower(parts[i]); slices.Contains(tasks().Never, parts[i]) {
			return false
		}
	}
	last := taskWord.FindString(name[strings.LastIndexAny(name, ":#")+1:])
	return slices.ContainsFunc([]string{parts[0], parts[len(parts)-1], strings.ToLower(last)}, func(word string) bool {
		return slices.Contains(tasks().Routine, word)
	})
}
