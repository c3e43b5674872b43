// Package demo fills an installation with something to look at, through the same services as any client.
package demo

import (
	"context"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

const (
	askedLine    = "npm test && cp /srv/handbook/release-notes.md /srv/www/news.md && git push origin main"
	askSeconds   = 3600
	project      = "/srv/app"
	trustSeconds = 30 * 24 * 3600
)

// Users returns the demo's people: the admin, the user who owns its caller, and one more.
func Users() []auth.Identity {
	return []auth.Identity{
		{Principal: auth.Principal{UserID: "admin", Role: auth.RoleAdmin}, Name: "Admin"},
		{Principal: auth.Principal{UserID: "user-a", Role: auth.RoleUser}, Name: "User A"},
		{Principal: auth.Principal{UserID: "user-b", Role: auth.RoleUser}, Name: "User B"},
	}
}

// Scene is what a newcomer needs to act in the demo.
type Scene struct {
	// Tokens are those of Users, in order.
	Tokens      []string
	CallerToken string
	Request     *models.PermissionRequest
}

// Stage sets the demo up. On later starts it keeps what is there, and renews only a token or an ask that has ended.
func Stage(ctx context.Context, a *app.App) (*Scene, error) {
	kept, err := readTokens(a)
	if err != nil {
		return nil, err
	}
	scene, people := &Scene{}, []auth.Principal{}
	for _, who := range Users() {
		if err := kept.renewUser(a, who); err != nil {
			return nil, err
		}
		token := kept.Users[who.UserID]
		p, err := signIn(ctx, a, who, token)
		if err != nil {
			return nil, err
		}
		scene.Tokens, people = append(scene.Tokens, token), append(people, p)
	}
	admin, owner := people[0], people[1]
	if err := addRules(ctx, a, admin); err != nil {
		return nil, err
	}
	if err := trustProject(ctx, a, owner); err != nil {
		return nil, err
	}
	if err := kept.renewCaller(ctx, a, owner); err != nil {
		return nil, err
	}
	if err := client.WritePrivate(tokensPath(a), kept); err != nil {
		return nil, err
	}
	scene.CallerToken = kept.Caller
	scene.Request, err = ask(ctx, a, kept.Caller)
	return scene, err
}

// signIn also undoes a disabling from an earlier visit, which would stop the demo from starting.
func signIn(ctx context.Context, a *app.App, who auth.Identity, token string) (auth.Principal, error) {
	isLimited := func(user *snapshot.User) bool { return user.Disabled || !user.CanCreateCurators }
	if view, err := a.Snapshots.Current(ctx, who.UserID); err == nil && isLimited(view.User) {
		update := identity.UserUpdate{UserID: who.UserID, Disabled: new(false), CanCreateCurators: new(true)}
		if _, err := a.Identity.UpdateUser(ctx, Users()[0].Principal, update); err != nil {
			return auth.Principal{}, err
		}
	}
	return a.Identity.Authenticate(ctx, token)
}

func addRules(ctx context.Context, a *app.App, admin auth.Principal) error {
	saved, err := a.Rules.List(ctx, admin, page.Request{First: 1})
	if err != nil || len(saved.Nodes) > 0 {
		return err
	}
	var specs []models.RuleSpec
	for _, rule := range seeds.DemoRules() {
		specs = append(specs, models.SpecOf(rule))
	}
	_, err = a.Rules.Create(ctx, admin, specs)
	return err
}

// trustProject lets the project's tests run unasked, as `gatehouse connect --trust` would.
func trustProject(ctx context.Context, a *app.App, owner auth.Principal) error {
	answers, err := a.Approvals.Remembered(ctx, owner, "", page.Request{First: page.MaxSize})
	isForProject := func(answer *models.RememberedAnswer) bool { return answer.Resource == project }
	if err != nil || slices.ContainsFunc(answers.Nodes, isForProject) {
		return err
	}
	trust := approval.EarlyAnswer{PermissionType: policy.FileAccess, Prefix: project, Result: policy.Allowed, Seconds: trustSeconds}
	_, err = a.Approvals.RememberEarly(ctx, owner, trust)
	return err
}

// ask returns the request that still waits, or a new one, or nil if an answer remembered on an earlier visit settles the check.
func ask(ctx context.Context, a *app.App, callerToken string) (*models.PermissionRequest, error) {
	caller, err := a.Identity.Authenticate(ctx, callerToken)
	if err != nil {
		return nil, err
	}
	pending, err := a.Approvals.Requests(ctx, caller, new(models.RequestPending), page.Request{First: page.MaxSize})
	if err != nil {
		return nil, err
	}
	for _, request := range pending.Nodes {
		if request.Resource == askedLine && request.ExpiresAt.After(time.Now()) {
			return request, nil
		}
	}
	decisions, err := a.Gate.CheckBatch(ctx, caller, []gate.Input{
		{Action: policy.Action{Type: policy.CommandLine, Resource: "git status --short"}},
		{Action: policy.Action{Type: policy.FileAccess, Resource: "/srv/handbook/../payroll/2026.csv", Access: policy.Read}},
		{
			Action:      policy.Action{Type: policy.CommandLine, Resource: askedLine, Cwd: project},
			Description: "Run the tests, post the release notes, then push", TimeoutSeconds: new(askSeconds),
		},
	})
	if err != nil {
		return nil, err
	}
	return decisions[len(decisions)-1].Request, nil
}
