// Package rest keeps the routes that older clients call, over the same services as GraphQL.
package rest

import (
	"net/http"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/rules/toolperm"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

// request is a call whose token holds.
type request struct {
	server.Call
	app *app.App
	who auth.Principal
}

type object = map[string]any

var routes = map[string]func(request) (any, error){
	"GET /api/ai/agent-profiles":                       listProfiles,
	"GET /api/hermes/client/skills":                    listSkills,
	"PUT /api/hermes/client/skills/toggle":             toggleSkill,
	"POST /api/hermes/client/runs":                     startRun,
	"GET /api/permissions/list":                        listRules,
	"POST /api/permissions/save":                       saveRule,
	"GET /api/beings/tool-permissions":                 toolsRoute(toolperm.OfCaller, request.readTools),
	"PUT /api/beings/tool-permissions":                 toolsRoute(toolperm.OfCaller, request.setTools),
	"GET /api/beings/tool-permissions/templates":       listTemplates,
	"POST /api/beings/tool-permissions/apply-template": toolsRoute(toolperm.OfCaller, request.setTemplate),
	"GET /api/projects/{id}/tool-permissions":          toolsRoute(toolperm.OfProject, request.readTools),
	"PUT /api/projects/{id}/tool-permissions":          toolsRoute(toolperm.OfProject, request.setTools),
}

// Mount adds the routes.
func Mount(mux *http.ServeMux, a *app.App) {
	server.Unrouted(mux, "/api/")
	for pattern, route := range routes {
		mux.Handle(pattern, server.JSON(func(call server.Call) (any, error) {
			who, err := a.Identity.Authenticate(call.Context(), call.Token())
			if err != nil {
				return nil, err
			}
			return route(request{call, a, who})
		}))
	}
}

func (r request) query(name string) string { return r.URL.Query().Get(name) }

func missing(field string) error { return fault.InvalidInput.New("%s is required", field) }

// each returns an empty list for no items, never null.
func each[T any](items []T, show func(T) object) []object {
	shown := make([]object, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}
