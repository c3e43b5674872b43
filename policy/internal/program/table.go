package program

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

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
		if err := table.tryExamples(name, table[name].examples); err != nil {
			return nil, err
		}
	}
	return table, nil
}

// decode returns a file's programs, each under all of its spellings.
func decode(text []byte) (map[string]*entry, error) {
	var file struct {
		Shared   yaml.Node         `yaml:"define"` // what they share through anchors
		Programs map[string]*entry `yaml:",inline"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return file.Programs, nil
}

func parse(text []byte) (Table, error) {
	programs, err := decode(text)
	if err != nil {
		return nil, err
	}
	table := Table{}
	for key, e := range programs {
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

func (t Table) tryExamples(name string, examples map[string]string) (err error) {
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
		return load()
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
