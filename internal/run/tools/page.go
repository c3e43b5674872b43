package tools

import (
	"context"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type pageArgs struct {
	Ref string `json:"ref" jsonschema:"the ref, as the prompt lists it"`
}

func (s *Session) readPage(ctx context.Context, args pageArgs) (string, error) {
	var parts []string
	for _, page := range s.Pages {
		if page.Ref == args.Ref { // a page and a selection in it may share a ref
			parts = append(parts, fmt.Sprintf("<%s>\n%s\n</%[1]s>", page.Kind, page.Content))
		}
	}
	if len(parts) == 0 {
		return "", fault.NotFound.New("no page or selection with that ref is attached to this run")
	}
	_, err := s.require(ctx, gate.Input{
		Action:       policy.Action{Type: policy.Function, Resource: "page.read/" + args.Ref, Tool: "page:read"},
		Surroundings: models.Surroundings{Confinement: &models.Confinement{Settled: "the user attached it to this run"}},
	})
	return joined(parts, ""), err
}
