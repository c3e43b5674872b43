package agent

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
)

// ReasonixSkills lists the skills that come with Reasonix. It asks the program once, in a sandbox with an
// empty home. If that fails there are none, so that the user's other skills are listed, and a run shows its own fault.
func (r *Registry) ReasonixSkills(ctx context.Context) []reasonix.Skill {
	r.skillsMu.Lock()
	defer r.skillsMu.Unlock()
	if _, missing := r.Executable(Reasonix); r.skills != nil || time.Since(r.skillsFailedAt) < reprobeAfter || missing != nil || r.CheckSandbox() != nil {
		return r.skills
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	skills, err := r.askForSkills(ctx)
	if err != nil {
		slog.WarnContext(ctx, "Reasonix did not list its skills; check it with gatehouse doctor", "error", err)
		r.skillsFailedAt = time.Now()
		return nil
	}
	r.skills = append([]reasonix.Skill{}, skills...)
	return r.skills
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
	process.CloseInput()
	defer context.AfterFunc(ctx, func() { process.Stop(0) })()
	skills, err := reasonix.ParseSkills(process)
	if err != nil {
		process.Stop(0)
		return nil, fmt.Errorf("%w; its last output: %q", err, process.Stderr())
	}
	return skills, nil
}
