package tools

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/gate"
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
