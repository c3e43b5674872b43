package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// Program is an ACP program that the operator configured. In Args and in the
// values of Env, {{modelUrl}}, {{model}}, {{token}} and {{home}} stand for the run's.
// Its HOME lasts for one run, so that it cannot leave configuration for the next.
type Program struct {
	Name    string            `json:"name"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	// Paths are mounted read-only for this program alone.
	Paths []string `json:"paths"`
}

// UsesModel reports whether the program is given the server's model.
func (p Program) UsesModel() bool {
	return slices.ContainsFunc(slices.AppendSeq(slices.Clone(p.Args), maps.Values(p.Env)), func(text string) bool {
		return strings.Contains(text, "{{model")
	})
}

// programDriver hosts a Program, which speaks plain ACP.
type programDriver struct {
	id      string
	program Program
}

func (d programDriver) ID() string   { return d.id }
func (d programDriver) Name() string { return cmp.Or(d.program.Name, d.id) }

func (d programDriver) Traits() Traits {
	return Traits{Command: d.program.Command, Remedy: "Install it, or correct its command in the agents file.", NeedsModel: d.program.UsesModel()}
}

func (d programDriver) Run(ctx context.Context, s *Stage) (Outcome, error) {
	fill := strings.NewReplacer("{{modelUrl}}", s.URL()+"/v1", "{{model}}", s.Config.Model, "{{token}}", s.Spec.Token, "{{home}}", s.HomePath)
	for _, arg := range d.program.Args {
		s.Args = append(s.Args, fill.Replace(arg))
	}
	s.SetEnv(s.ProxyEnv("localhost", "127.0.0.1")...) // some programs are clients of their own server
	s.install(d.program.Paths...)
	for name, value := range d.program.Env {
		s.SetEnv(name + "=" + fill.Replace(value))
	}
	return s.Converse(ctx, Dialect{})
}

var programID = lazy.Regexp(`^[a-z][a-z0-9-]{0,31}$`)

// LoadPrograms reads an agents file. With no path there are no programs. None may have a built-in id.
func LoadPrograms(path string, builtIn []string) (map[string]Program, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the agents file: %w", err)
	}
	var file struct {
		Version int                `json:"version"`
		Agents  map[string]Program `json:"agents"`
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("the agents file %s is not valid: %w", path, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the agents file %s has text after its closing brace", path)
	}
	if file.Version != 1 {
		return nil, fmt.Errorf(`the agents file %s needs "version": 1`, path)
	}
	for id, program := range file.Agents {
		switch {
		case slices.Contains(builtIn, id):
			return nil, fmt.Errorf("the agent %q in %s is built in; choose another id", id, path)
		case !programID.MatchString(id):
			return nil, fmt.Errorf("the agent id %q in %s must be up to 32 lower-case letters, digits and hyphens, starting with a letter", id, path)
		case program.Command == "":
			return nil, fmt.Errorf("the agent %q in %s has no command", id, path)
		}
	}
	return file.Agents, nil
}
