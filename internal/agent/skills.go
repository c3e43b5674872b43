package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/reasonix"
)

// ReasonixSkills lists the skills that come with Reasonix, or none if it cannot
// run here. It asks the program once, in a sandbox with an empty home.
func (r *Registry) ReasonixSkills(ctx context.Context) ([]reasonix.Skill, error) {
	r.skillsMu.Lock()
	defer r.skillsMu.Unlock()
	if _, missing := r.Executable(Reasonix); r.skills != nil || missing != nil || r.CheckSandbox() != nil {
		return r.skills, nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	skills, err := r.askForSkills(ctx)
	if err != nil {
		return nil, fault.Unavailable.Wrap(err, "Reasonix did not list its skills. Check it with gatehouse doctor.")
	}
	r.skills = append([]reasonix.Skill{}, skills...)
	return r.skills, nil
}

func (r *Registry) askForSkills(ctx context.Context) ([]reasonix.Skill, error) {
	dir, err := os.MkdirTemp(r.config.DataDir, ".skills-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	spec := Spec{Agent: Reasonix, Home: filepath.Join(dir, "home"), StateDir: dir, Socket: dir} // nothing listens
	s, err := r.newStage(spec)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := r.prepare(ctx, s, spec); err != nil {
		return nil, err
	}
	s.args = append(s.args[:1], reasonix.ListSkills...)
	process, err := s.start()
	if err != nil {
		return nil, err
	}
	defer process.Stop(0)
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	skills, err := reasonix.ParseSkills(process)
	if err != nil {
		return nil, fmt.Errorf("%w; its last output: %q", err, process.Stderr())
	}
	return skills, nil
}
