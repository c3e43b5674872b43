// Package authzen serves checks as OpenID AuthZEN 1.0 describes them.
package authzen

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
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
	var single question
	return a.answer(call, &single, func() batch { return batch{question: single} })
}

func (a api) evaluations(call server.Call) (any, error) {
	var many batch
	return a.answer(call, &many, func() batch { return many })
}

// answer decodes the body into body, and checks what read then makes of it.
func (a api) answer(call server.Call, body any, read func() batch) (any, error) {
	ctx := call.Context()
	p, err := a.Identity.AuthenticateForCheck(ctx, call.Token())
	if err != nil {
		return nil, err
	}
	if err := call.Decode(body); err != nil {
		return nil, err
	}
	asked := read()
	last, known := semantics[asked.Options.Semantic]
	if !known {
		return nil, fault.InvalidInput.New("options.evaluations_semantic must be execute_all, deny_on_first_deny or permit_on_first_permit")
	}
	inputs, err := asked.inputs()
	if err != nil {
		return nil, err
	}
	decisions, err := a.Gate.CheckUntil(ctx, p, inputs, last)
	if err != nil {
		return nil, err
	}
	if len(asked.Evaluations) == 0 {
		return verdictOf(decisions[0]), nil
	}
	verdicts := make([]verdict, len(decisions))
	for i, decision := range decisions {
		verdicts[i] = verdictOf(decision)
	}
	return map[string]any{"evaluations": verdicts}, nil
}

// semantics says which decision is the last of a batch.
var semantics = map[string]func(*models.Decision) bool{
	"":                       never,
	"execute_all":            never,
	"deny_on_first_deny":     func(d *models.Decision) bool { return d.Result != policy.Allowed },
	"permit_on_first_permit": func(d *models.Decision) bool { return d.Result == policy.Allowed },
}

func never(*models.Decision) bool { return false }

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

type entity struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

type question struct {
	Subject  *entity `json:"subject"`
	Resource *entity `json:"resource"`
	Action   *struct {
		Name string `json:"name"`
	} `json:"action"`
	Context *circumstances `json:"context"`
}

type circumstances struct {
	Tool           string `json:"tool"`
	Cwd            string `json:"cwd"`
	ProjectID      string `json:"projectId"`
	ConversationID string `json:"conversationId"`
	IdempotencyKey string `json:"idempotencyKey"`
	TimeoutSeconds *int   `json:"timeoutSeconds"`
	Description    string `json:"description"`
}

// batch is evaluations, whose own question holds their defaults.
type batch struct {
	question
	Evaluations []question `json:"evaluations"`
	Options     struct {
		Semantic string `json:"evaluations_semantic"`
	} `json:"options"`
}

func (b batch) inputs() ([]gate.Input, error) {
	questions := b.Evaluations
	if len(questions) == 0 {
		questions = []question{{}}
	}
	inputs := make([]gate.Input, len(questions))
	for i, q := range questions {
		subject, resource, action := cmp.Or(q.Subject, b.Subject), cmp.Or(q.Resource, b.Resource), cmp.Or(q.Action, b.Action)
		switch {
		case subject == nil || subject.Type != "caller" || subject.ID == "":
			return nil, fault.InvalidInput.New(`each evaluation needs a subject {"type": "caller", "id": ...}`)
		case resource == nil || resource.Type == "" || resource.ID == "":
			return nil, fault.InvalidInput.New(`each evaluation needs a resource, such as {"type": "FILE_ACCESS", "id": "/srv/notes.md"}`)
		case action == nil || action.Name == "":
			return nil, fault.InvalidInput.New(`each evaluation needs an action, such as {"name": "read"}`)
		}
		c := cmp.Or(q.Context, b.Context, &circumstances{})
		inputs[i] = gate.Input{
			CallerID: subject.ID, PermissionType: policy.Type(resource.Type), Resource: resource.ID, Access: accessOf[strings.ToLower(action.Name)],
			Tool: c.Tool, Cwd: c.Cwd, ProjectID: c.ProjectID, ConversationID: c.ConversationID,
			IdempotencyKey: c.IdempotencyKey, TimeoutSeconds: c.TimeoutSeconds, Description: c.Description,
		}
	}
	return inputs, nil
}

var accessOf = map[string]policy.Access{"read": policy.Read, "write": policy.Write}

type verdict struct {
	Decision bool    `json:"decision"`
	Context  grounds `json:"context"`
}

type grounds struct {
	Result    policy.Result `json:"result"`
	DecidedBy policy.Stage  `json:"decidedBy"`
	Reason    string        `json:"reason"`
	AuditID   int64         `json:"auditId,string"`
	RequestID string        `json:"requestId,omitempty"`
}

func verdictOf(d *models.Decision) verdict {
	v := verdict{d.Result == policy.Allowed, grounds{Result: d.Result, DecidedBy: d.DecidedBy, Reason: d.Reason, AuditID: d.AuditID}}
	if d.Request != nil {
		v.Context.RequestID = d.Request.ID
	}
	return v
}
