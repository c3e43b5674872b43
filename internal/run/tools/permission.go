package tools

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type permissionArgs struct {
	PermissionType string `json:"permissionType" jsonschema:"NETWORK_ACCESS, FILE_ACCESS, COMMAND_LINE, FUNCTION or DATA_ACCESS"`
	Resource       string `json:"resource" jsonschema:"the URL, path, command line or name"`
	Access         string `json:"access,omitempty" jsonschema:"READ or WRITE, for a file or data"`
	Tool           string `json:"tool,omitempty" jsonschema:"a tool:action, such as network:post"`
	Cwd            string `json:"cwd,omitempty" jsonschema:"the folder that relative paths are in"`
}

func (s *Session) evaluate(ctx context.Context, args permissionArgs) (string, error) {
	_, err := s.require(ctx, gate.Input{
		Action:       policy.Action{Type: policy.Function, Resource: "permission.evaluate", Tool: "permission:evaluate"},
		Surroundings: models.Surroundings{Confinement: &models.Confinement{Settled: "an evaluation changes nothing"}},
	})
	if err != nil {
		return "", err
	}
	decision, err := s.Evaluate(ctx, gate.Input{
		Action: policy.Action{Type: policy.Type(strings.ToUpper(args.PermissionType)), Resource: args.Resource, Access: policy.Access(strings.ToUpper(args.Access)), Tool: args.Tool, Cwd: args.Cwd},
	})
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(map[string]any{"result": decision.Result, "decidedBy": decision.DecidedBy, "reason": decision.Reason})
	return string(text), err
}

// ForCallers serves the permission tool to agents that run elsewhere, which show a caller's token.
func ForCallers(identities *identity.Service, checks *gate.Gate) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p, err := identities.Authenticate(r.Context(), auth.BearerToken(r.Header.Get("Authorization")))
		if err == nil && !p.IsCaller() {
			err = fault.Unauthenticated.New("send a caller's token, from callerCreate, not a user's")
		}
		if err != nil {
			shown, status := public.Error(r.Context(), err), http.StatusServiceUnavailable
			if shown.Code == fault.Unauthenticated {
				w.Header().Set("WWW-Authenticate", "Bearer")
				status = http.StatusUnauthorized
			}
			http.Error(w, shown.Message, status)
			return
		}
		sessionOf(p, checks).ServeHTTP(w, r)
	})
}

func sessionOf(p auth.Principal, checks *gate.Gate) *Session {
	return &Session{
		Skills:   []string{"permission"},
		Check:    func(ctx context.Context, in gate.Input) (*models.Decision, error) { return checks.Check(ctx, p, in, 0) },
		Evaluate: func(ctx context.Context, in gate.Input) (*models.Decision, error) { return checks.Evaluate(ctx, p, in) },
	}
}
