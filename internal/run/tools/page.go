package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type pageArgs struct {
	Ref    string `json:"ref" jsonschema:"the ref, as the prompt lists it"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many characters of the whole to skip, to read on after a result that was cut"`
}

func (s *Session) readPage(ctx context.Context, args pageArgs) (string, error) {
	var parts []string
	// A page and a selection in it may share a ref. The selection comes first, since agents cut a long result.
	for _, kind := range []models.ContextKind{models.ContextSelection, models.ContextPage} {
		for _, page := range s.Pages {
			if page.Ref == args.Ref && page.Kind == kind {
				parts = append(parts, fmt.Sprintf("<%s>\n%s\n</%[1]s>", page.Kind, page.Content))
			}
		}
	}
	if len(parts) == 0 {
		return "", fault.NotFound.New("no page or selection with that ref is attached to this run")
	}
	_, err := s.require(ctx, gate.Input{
		Action:       policy.Action{Type: policy.Function, Resource: "page.read/" + args.Ref, Tool: "page:read"},
		Surroundings: models.Surroundings{Confinement: &models.Confinement{Settled: "the user attached it to this run"}},
	})
	text := []rune(joined(parts, ""))
	return cmp.Or(string(text[min(max(args.Offset, 0), len(text)):]), "Nothing follows that offset."), err
}
