package agent

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// Skill is a skill that comes with an agent's program.
type Skill struct{ Name, Description string }

// bundle is the result of asking a program for its skills.
type bundle struct {
	skills   []Skill
	failedAt time.Time
}

// BundledSkills lists the skills that come with an agent. It asks the program once, in a sandbox with an
// empty home. If that fails there are none, so that the user's other skills are listed, and a run shows its own fault.
func (r *Registry) BundledSkills(ctx context.Context, id string) []Skill {
	r.skillsMu.Lock()
	defer r.skillsMu.Unlock()
	known := r.skills[id]
	if known.skills != nil || time.Since(known.failedAt) < reprobeAfter || r.Traits(id).BundledSkills == nil {
		return known.skills
	}
	if _, missing := r.Executable(id); missing != nil || r.CheckSandbox() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	skills, err := r.askForSkills(ctx, id)
	if r.skills[id] = (bundle{skills: append([]Skill{}, skills...)}); err != nil {
		slog.WarnContext(ctx, "an agent did not list its skills; check it with gatehouse doctor", "agent", id, "error", err)
		r.skills[id] = bundle{failedAt: time.Now()}
	}
	return r.skills[id].skills
}

func (r *Registry) askForSkills(ctx context.Context, id string) ([]Skill, error) {
	dir, err := os.MkdirTemp(r.config.DataDir, ".skills-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	spec := Spec{Agent: id, Home: filepath.Join(dir, "home"), StateDir: dir, Socket: dir} // nothing listens
	return onStage(ctx, r, spec, Host{}, r.Traits(id).BundledSkills)
}
