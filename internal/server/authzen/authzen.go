// Package authzen serves checks as OpenID AuthZEN 1.0 describes them.
package authzen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/server"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	evaluationPath  = "/access/v1/evaluation"
	evaluationsPath = "/access/v1/evaluations"
)

type api struct{ *app.App }

// Mount adds the two evaluation routes and discovery.
func Mount(mux *http.ServeMux, a *app.App) {
	server.Unrouted(mux, "/access/")
	mux.Handle("POST "+evaluationPath, server.JSON(api{a}.evaluation))
	mux.Handle("POST "+evaluationsPath, server.JSON(api{a}.evaluations))
	mux.Handle("GET /.well-known/authzen-configuration", server.JSON(api{a}.discovery))
}

func (a api) evaluation(call server.Call) (any, error) {
	p, body, err := a.read(call)
	if err != nil {
		return nil, err
	}
	return a.checkOne(call.Context(), p, body)
}

func (a api) evaluations(call server.Call) (any, error) {
	p, body, err := a.read(call)
	if err != nil {
		return nil, err
	}
	many, err := decode[batch](body)
	if err != nil {
		return nil, err
	}
	last, known := semantics[many.Options.Semantic]
	if !known {
		return nil, fault.InvalidInput.New("options.evaluations_semantic must be execute_all, deny_on_first_deny or permit_on_first_permit")
	}
	if len(many.Evaluations) == 0 {
		return a.checkOne(call.Context(), p, body)
	}
	defaults, err := decode[question](body)
	if err := cmp.Or(err, input.Batch("the batch", len(many.Evaluations))); err != nil {
		return nil, err
	}
	verdicts, err := a.checkAll(call.Context(), p, many.items(defaults), last)
	return map[string]any{"evaluations": verdicts}, err
}

func (a api) read(call server.Call) (p auth.Principal, body json.RawMessage, err error) {
	if p, err = a.Identity.AuthenticateForCheck(call.Context(), call.Token()); err != nil {
		return p, nil, err
	}
	err = call.Decode(&body)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.InvalidInput {
		err = refusal // Without its own status, a wrong content type is the 400 that AuthZEN lists.
	}
	return p, body, err
}

func (a api) checkOne(ctx context.Context, p auth.Principal, body []byte) (verdict, error) {
	q, err := decode[question](body)
	if err != nil {
		return verdict{}, err
	}
	in, err := q.input(question{})
	if err != nil {
		return verdict{}, err
	}
	return a.check(ctx, p, in)
}

func (a api) check(ctx context.Context, p auth.Principal, in gate.Input) (verdict, error) {
	decision, err := a.Gate.Check(ctx, p, in, 0)
	if err != nil {
		return verdict{}, err
	}
	return verdictOf(decision), nil
}

func (a api) discovery(call server.Call) (any, error) {
	base := "http://" + call.Host
	if call.TLS != nil {
		base = "https://" + call.Host
	}
	base = strings.TrimRight(cmp.Or(a.Config.PublicURL, base), "/")
	return map[string]string{
		"policy_decision_point":       base,
		"access_evaluation_endpoint":  base + evaluationPath,
		"access_evaluations_endpoint": base + evaluationsPath,
	}, nil
}

type verdict struct {
	Decision bool `json:"decision"`
	Context  any  `json:"context"`
}

type grounds struct {
	Result    policy.Result `json:"result"`
	DecidedBy policy.Stage  `json:"decidedBy"`
	Reason    string        `json:"reason"`
	AuditID   int64         `json:"auditId,string"`
	RequestID string        `json:"requestId,omitempty"`
}

func verdictOf(d *models.Decision) verdict {
	why := grounds{Result: d.Result, DecidedBy: d.DecidedBy, Reason: d.Reason, AuditID: d.AuditID}
	if d.Request != nil {
		why.RequestID = d.Request.ID
	}
	return verdict{d.Result == policy.Allowed, why}
}
