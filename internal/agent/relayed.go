package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"
)

const maxHookBody = 10 << 20

// ServeHook serves POST /hook/AGENT for every live run that has a hook, which it knows by the bearer token.
func (r *Registry) ServeHook(w http.ResponseWriter, request *http.Request) {
	hook, ok := Find(r.drivers, path.Base(request.URL.Path)).(Hook)
	if !ok {
		http.NotFound(w, request)
		return
	}
	// Only once the body has been read to its end does the context follow the connection.
	input, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxHookBody))
	call, unreadable := hook.Parse(input)
	verdict := Verdict{Reason: "The run has ended."}
	switch live, ok := r.gates.Load(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")); {
	case err != nil || unreadable != nil:
		verdict.Reason = "The tool call is not JSON of at most 10 MiB."
	case ok && live.(*gate).enterHook():
		verdict = live.(*gate).hook(request.Context(), call)
	}
	verdict.Reason = cmp.Or(verdict.Reason, "Gatehouse denied this.")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(hook.Reply(call, &verdict))
}

// enterHook is false once the run has ended. Otherwise the run's end waits for hook.
func (g *gate) enterHook() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.hooks.Add(1)
	return true
}

func (g *gate) hook(ctx context.Context, call Call) Verdict {
	defer g.hooks.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(g.ctx, cancel)()
	return g.dialect.Hook(ctx, call)
}
