package agent

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// prepare sets the stage for the spec's agent.
func (r *Registry) prepare(ctx context.Context, s *stage, spec Spec) error {
	executable, err := r.Executable(spec.Agent)
	if err != nil {
		return err
	}
	s.install(installPaths(executable)...)
	s.install(r.config.Paths...)
	s.args = []string{executable, "acp"}

	home := hermes.Home{Store: filepath.Dir(spec.Home), Path: filepath.Base(spec.Home)}
	if spec.Shared {
		home = hermes.Home{Store: spec.StateDir, Path: "profiles/" + home.Path}
		if err := home.CopyFrom(ctx, spec.Home, spec.Agent == Hermes && !spec.WithoutEnv); err != nil {
			return err
		}
	}
	at := "/home"
	if spec.Agent == Hermes { // under any other parent, a file can redirect its home
		at += "/profiles/" + filepath.Base(spec.Home)
	}
	if err := s.mountHome(home.Dir(), at); err != nil {
		return err
	}
	switch spec.Agent {
	case Hermes:
		return r.prepareHermes(s, spec, home)
	case Reasonix:
		return r.prepareReasonix(s, spec)
	default:
		r.prepareProgram(s, spec)
		return nil
	}
}

func (r *Registry) prepareHermes(s *stage, spec Spec, home hermes.Home) error {
	env, unsafe, err := home.RunEnv()
	if err != nil {
		return err
	}
	if !s.box.Confined() && len(unsafe) > 0 {
		return fault.Conflict.New("The profile's .env sets %s, which could turn its checks off. Remove that.", strings.Join(unsafe, ", "))
	}
	s.mask(".env", env)
	s.hide("plugins/", "hooks/", ".op.env") // code and variables that Hermes would load
	if !spec.Memory {
		s.hide("memories/")
	}
	for _, name := range []string{"config.yaml", "SOUL.md"} {
		if s.box.Confined() {
			s.ensure(name, false)
			s.box.ReadOnly(filepath.Join(home.Dir(), name), s.homePath+"/"+name)
		}
	}

	overlay := filepath.Join(s.dir, "overlay")
	s.note(os.Mkdir(overlay, 0o700))
	launch := hermes.Launch{
		URL: s.url(), Token: spec.Token, Model: r.config.Model, ContextWindow: r.config.ContextWindow,
		Memory: spec.Memory, OverlayDir: s.box.ReadOnly(overlay, sandbox.Dir+"/overlay"),
	}
	if launch.Gatehouse, err = s.box.Self(); err != nil {
		return err
	}
	files, err := launch.Overlay()
	for name, content := range files {
		s.note(os.WriteFile(filepath.Join(overlay, name), []byte(content), 0o600))
	}
	s.setEnv(append(launch.Env(), "HERMES_HOME="+s.homePath)...)
	return err
}

func (r *Registry) prepareReasonix(s *stage, spec Spec) error {
	launch := reasonix.Launch{
		Home: s.homePath, URL: s.url(), Token: spec.Token, Model: r.config.Model, ContextWindow: r.config.ContextWindow,
		Memory: spec.Memory,
	}
	for _, root := range spec.Roots {
		if root.Writable || s.box.Confined() { // where a read-only root is mounted so
			launch.WritableRoots = append(launch.WritableRoots, root.Path)
		}
	}
	files, err := launch.Files()
	for name, content := range files {
		s.pin(name, content)
	}
	s.hide(launch.Hidden()...)
	s.setEnv(launch.Env()...)
	return err
}

func (r *Registry) prepareProgram(s *stage, spec Spec) {
	program := r.config.Programs[spec.Agent]
	fill := strings.NewReplacer("{{modelUrl}}", s.url()+"/v1", "{{model}}", r.config.Model, "{{token}}", spec.Token, "{{home}}", s.homePath)
	s.args = s.args[:1]
	for _, arg := range program.Args {
		s.args = append(s.args, fill.Replace(arg))
	}
	s.bypassProxy("localhost", "127.0.0.1") // some programs are clients of their own server
	s.install(program.Paths...)
	for name, value := range program.Env {
		s.setEnv(name + "=" + fill.Replace(value))
	}
}
