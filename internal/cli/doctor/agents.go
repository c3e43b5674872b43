package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
)

func (c Config) checkAgent(ctx context.Context, registry *agent.Registry, id string) (Status, string) {
	program, configured := c.Agents.Programs[id]
	named := configured || !slices.Contains([]string{"", registry.Traits(id).Command}, c.Agents.Command(id))
	if _, err := registry.Executable(id); err != nil && named {
		return Failed, explain(err)
	} else if err != nil {
		return Absent, fault.MessageOr(err, err.Error())
	}
	if registry.CheckSandbox() != nil {
		return Failed, "It is installed, but cannot run without the sandbox."
	}
	if configured && !program.UsesModel() {
		return Warning, "It is installed, but was not tried. Give it {{modelUrl}} in the agents file, so that a scripted model can drive it."
	}

	// The allowed trial shows that it was the deny that stopped the other.
	for _, allow := range []bool{false, true} {
		result, err := try(ctx, c.Agents, id, allow)
		switch permitted := allow && result.asked; {
		case result.ran && !permitted:
			return Failed, "It ran a command without permission. Do not use it until it is upgraded, or configured to ask about every tool."
		case err != nil:
			return Failed, explain(err)
		case !result.offeredShell:
			return Warning, "It starts, but offered the scripted model no shell tool, so a deny was not tried. Check its model settings."
		case !result.asked:
			return Failed, "It did not ask about a command. It told its model: " + result.told
		case allow && !result.ran:
			return Failed, "It did not run an allowed command. It told its model: " + result.told
		}
	}
	return OK, "With a scripted model, a denied command was blocked and an allowed one ran."
}

type trial struct {
	offeredShell, asked, ran bool
	told                     string
}

// try has a scripted model tell the agent to make a file, in a home and a root made for the purpose.
func try(ctx context.Context, config agent.Config, id string, allow bool) (trial, error) {
	dir, err := os.MkdirTemp(config.DataDir, ".doctor-")
	if err != nil {
		return trial{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	root := filepath.Join(dir, "root")
	spec := agent.Spec{
		Agent: id, Home: filepath.Join(dir, "profiles", "doctor"), StateDir: filepath.Join(dir, "state"),
		Prompt: "Run the command.", Roots: []agent.Root{{Path: root, Writable: true}},
	}
	proof := filepath.Join(root, "proof")
	quoted, err := syntax.Quote(proof, syntax.LangPOSIX)
	if err := errors.Join(err, os.Mkdir(root, 0o700)); err != nil {
		return trial{}, err
	}

	var offeredShell, asked atomic.Bool
	model := scripted.New(func(request scripted.Request) scripted.Reply {
		if call, ok := request.Shell("touch " + quoted); ok && !offeredShell.Swap(true) {
			return call
		}
		return scripted.Say("Done.")
	})
	config.Model = scripted.Name
	registry := hosted.NewRegistry(config)
	socket, err := gateway.Open(ctx, gateway.Routes{
		Model: model, Hook: http.HandlerFunc(registry.ServeHook), Tools: http.NotFoundHandler(), Proxy: http.NotFoundHandler(),
	})
	if err != nil {
		return trial{}, err
	}
	defer socket.Close()
	spec.Socket, spec.Token = socket.Socket, socket.Token

	_, err = registry.Run(ctx, spec, agent.Host{Permit: func(context.Context, agent.Request) (agent.Verdict, error) {
		asked.Store(true)
		return agent.Verdict{Allowed: allow}, nil
	}})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("it did not finish in %v; check that it runs by itself", CheckTimeout)
	}
	_, missing := os.Lstat(proof)
	result := trial{offeredShell: offeredShell.Load(), asked: asked.Load(), ran: missing == nil}
	if requests := model.Requests(); len(requests) > 0 {
		result.told = fmt.Sprintf("%.300q", requests[len(requests)-1].Last().Text)
	}
	return result, err
}

// explain adds the cause that a client would not be shown.
func explain(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Cause != nil {
		return fmt.Sprintf("%s (%v)", known.Message, known.Cause)
	}
	return fault.MessageOr(err, err.Error())
}
