package rest

import (
	"cmp"
	"net/http"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/rules/toolperm"
)

var verdicts = map[bool]string{true: "allowed", false: "denied"}

// idFields names a subject's id in these routes, where a caller is a being.
var idFields = map[toolperm.Kind]string{toolperm.OfCaller: "beingId", toolperm.OfProject: "projectId"}

type toolsBody struct {
	BeingID string `json:"beingId"`
	// A null unlists the action.
	Permissions  map[string]*string `json:"permissions"`
	Default      *string            `json:"default"`
	Template     string             `json:"template"`
	TemplateName string             `json:"templateName"`
}

// toolsRoute finds a request's subject, acts on it, and shows its permissions afterwards.
func toolsRoute(kind toolperm.Kind, act func(request, toolperm.Subject, toolsBody) (*toolperm.Permissions, error)) func(request) (any, error) {
	return func(r request) (any, error) {
		var body toolsBody
		if r.Method == http.MethodPut || r.Method == http.MethodPost {
			if err := r.Decode(&body); err != nil {
				return nil, err
			}
		}
		// Only a project's routes have an id in their path.
		subject := toolperm.Subject{Kind: kind, ID: cmp.Or(r.PathValue("id"), body.BeingID, r.query("beingId"))}
		if subject.ID == "" {
			return nil, missing(idFields[kind])
		}
		permissions, err := act(r, subject, body)
		if err != nil {
			return nil, err
		}
		shown := showTools(permissions)
		shown[idFields[kind]] = subject.ID
		return shown, nil
	}
}

func (r request) readTools(subject toolperm.Subject, _ toolsBody) (*toolperm.Permissions, error) {
	return r.app.ToolPermissions.Get(r.Context(), r.who, subject)
}

func (r request) setTools(subject toolperm.Subject, body toolsBody) (*toolperm.Permissions, error) {
	if body.Permissions == nil && body.Default == nil {
		return nil, missing("permissions")
	}
	update := toolperm.Update{Subject: subject}
	var err error
	if update.AllowUnlisted, err = isAllowed("default", body.Default); err != nil {
		return nil, err
	}
	for name, verdict := range body.Permissions {
		allowed, err := isAllowed("a permission", verdict)
		if err != nil {
			return nil, err
		}
		update.Actions = append(update.Actions, &toolperm.ActionUpdate{Name: name, Allowed: allowed})
	}
	return r.app.ToolPermissions.Set(r.Context(), r.who, update)
}

func (r request) setTemplate(subject toolperm.Subject, body toolsBody) (*toolperm.Permissions, error) {
	name := cmp.Or(body.Template, body.TemplateName)
	if name == "" {
		return nil, missing("template")
	}
	return r.app.ToolPermissions.ApplyTemplate(r.Context(), r.who, subject, name)
}

func isAllowed(field string, verdict *string) (*bool, error) {
	if verdict == nil {
		return nil, nil
	}
	chosen, err := input.Choice(field, *verdict, verdicts[true], verdicts[false])
	return new(chosen == verdicts[true]), err
}

func listTemplates(r request) (any, error) {
	templates, err := r.app.ToolPermissions.Templates(r.who)
	return object{"templates": each(templates, func(template *toolperm.Template) object {
		shown := showTools(&template.Permissions)
		shown["name"], shown["description"] = template.Name, template.Description
		return shown
	})}, err
}

func showTools(permissions *toolperm.Permissions) object {
	actions := object{}
	for _, action := range permissions.Actions {
		actions[action.Name] = verdicts[action.Allowed]
	}
	return object{"permissions": actions, "default": verdicts[permissions.AllowUnlisted]}
}
