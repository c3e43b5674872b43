package program

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

//go:embed table/*.yaml
var shippedFiles embed.FS

// sharedKey holds what a file's programs share through anchors.
const sharedKey = "define"

// shipped finds a program's file by its unindented keys, and parses that file
// only when it is needed, because a hook starts anew for each call.
var shipped = sync.OnceValue(func() map[string]func() Table {
	index := map[string]func() Table{}
	files, _ := fs.Glob(shippedFiles, "table/*.yaml")
	for _, file := range files {
		text, _ := shippedFiles.ReadFile(file)
		load := sync.OnceValue(func() Table {
			table, err := parse(text)
			if err != nil {
				panic(fmt.Sprintf("policy: %s is broken: %v", file, err))
			}
			return table
		})
		for line := range bytes.Lines(text) {
			end := ":"
			if line[0] == '"' { // a quoted key may hold a colon
				end = `":`
			}
			if key, _, ok := bytes.Cut(line, []byte(end)); ok && line[0] != ' ' && line[0] != '#' && string(key) != sharedKey {
				for name := range strings.FieldsSeq(strings.Trim(string(key), `"'`)) {
					index[name] = load
				}
			}
		}
	}
	return index
})

// Table holds programs beside the shipped ones. It may be nil.
type Table map[string]*root

// Parse reads an admin's programs, and tries their examples.
func Parse(text string) (Table, error) {
	table, err := parse([]byte(text))
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if shipped()[name] != nil {
			return nil, fmt.Errorf("%s is already described, and cannot be changed: use rules to limit or allow it", name)
		}
		if err := table.tryExamples(name); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func parse(text []byte) (Table, error) {
	var file struct {
		Shared   yaml.Node         `yaml:"define"`
		Programs map[string]*entry `yaml:",inline"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	table := Table{}
	for key, e := range file.Programs {
		spellings := strings.Fields(key)
		if len(spellings) == 0 {
			return nil, errors.New("a program has no name")
		}
		program, err := compileProgram(spellings[0], e)
		if err != nil {
			return nil, err
		}
		for _, name := range spellings {
			if table[name] != nil {
				return nil, fmt.Errorf("%s is listed twice", name)
			}
			table[name] = program
		}
	}
	return table, nil
}

func (t Table) tryExamples(name string) (err error) {
	examples := t.find(name).examples
	for _, line := range slices.Sorted(maps.Keys(examples)) {
		words, ok := shell.Words(line)
		if !ok {
			return fmt.Errorf("%s: the example %q is not one command", name, line)
		}
		want := strings.Split(examples[line], ";")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := t.Describe(words, nil); got == nil {
			err = errors.Join(err, fmt.Errorf("%s: the example %q names no described program", name, line))
		} else if got.String() != joinEffects(want) {
			err = errors.Join(err, fmt.Errorf("%s: the example %q gives %q, not %q", name, line, strings.TrimSpace(got.String()+" "+got.Undescribed), examples[line]))
		}
	}
	return err
}

func (t Table) find(name string) *root {
	if program := t[name]; program != nil {
		return program
	}
	if load := shipped()[name]; load != nil {
		return load()[name]
	}
	return nil
}

var systemFolders = []string{"/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}

// program finds what a command's first word starts. It is local if that is a project's own copy.
func (t Table) program(word string) (program *root, local bool) {
	folder, name := path.Split(word)
	switch {
	case folder == "" || slices.Contains(systemFolders, folder):
		return t.find(name), false
	case strings.HasSuffix(folder, "node_modules/.bin/") || strings.HasSuffix(folder, "venv/bin/"):
		return t.find(name), true
	}
	if program = t.find("./" + name); program != nil {
		return program, true
	}
	return nil, false
}
