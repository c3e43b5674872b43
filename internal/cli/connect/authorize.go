package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
)

// Grant is the caller that a person confirmed for a host. Without a Token, the host keeps the one that it has.
type Grant struct{ Agent, CallerID, Token string }

// wish is what the person is asked to confirm.
type wish struct {
	Machine string        `json:"machine"`
	Agents  []wishedAgent `json:"agents"`
	Trust   []string      `json:"trust"`
	Name    string        `json:"name"`
	Project string        `json:"project"`
}

type wishedAgent struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	TimeoutSeconds int    `json:"timeoutSeconds"`
	// Token proves which caller the agent has, so that running again makes no second one.
	Token string `json:"token,omitempty"`
}

// Authorize gets the hosts their callers, by their ids, with one code that it shows and a person confirms.
// It asks for no host that Add is sure to fail on, and returns the others' grants beside that error.
func Authorize(ctx context.Context, o Options, hosts []agent.Hook, show func(code, link string) error) (grants map[string]*Grant, failed error) {
	folders, err := trustedFolders(o)
	if err != nil {
		return nil, err
	}
	grants = map[string]*Grant{}
	asked := wish{Machine: machineName(), Trust: folders, Name: o.Name, Project: o.Project}
	for _, o.Host = range hosts {
		r, works, err := rehearse(ctx, o)
		wished := wishedAgent{ID: o.Host.ID(), Name: o.Host.Name(), TimeoutSeconds: int(o.Host.Terms().AskTimeout.Seconds())}
		switch {
		case err != nil:
			failed = errors.Join(failed, fmt.Errorf("connect %s: %w", o.Host.Name(), err))
			continue
		case works && len(folders) == 0 && o.Name == "" && o.Project == "": // There is nothing to confirm.
			grants[wished.ID] = &Grant{}
			continue
		case works && r.CallerID != "":
			wished.Token = r.Token
		}
		asked.Agents = append(asked.Agents, wished)
	}
	if len(asked.Agents) == 0 {
		return grants, failed
	}
	confirmed, err := askByCode(ctx, o.Server.URL, asked, show)
	for _, grant := range confirmed {
		grants[grant.Agent] = grant
	}
	return grants, errors.Join(failed, err)
}

// rehearse changes nothing and holds no lock, since the person may take minutes.
func rehearse(ctx context.Context, o Options) (r *record, tokenWorks bool, _ error) {
	path, err := recordPath(o.Host)
	if err != nil {
		return nil, false, err
	}
	if r, err = readRecord(path); err != nil {
		return nil, false, err
	}
	if _, err := r.plan(o, &Connection{TokenFile: path}); err != nil {
		return nil, false, err
	}
	tokenWorks, err = r.tokenWorks(ctx)
	return r, tokenWorks, err
}

// accept stores o's grant. It returns the caller that this replaces, which another run may have registered during the wait.
func (r *record) accept(o Options) (replaced client.Config) {
	if o.Grant.Token == "" {
		return replaced
	}
	if r.CallerID != "" {
		replaced = r.config()
	}
	r.URL, r.Token, r.CallerID = o.Server.URL, o.Grant.Token, o.Grant.CallerID
	return replaced
}

// KnownServer returns the one server that this machine's hooks use, or "". If named is set, it must be that one.
func KnownServer(hosts []agent.Hook, named string) string {
	var urls []string
	for _, host := range hosts {
		path, _ := recordPath(host) // Add reports a record that cannot be read.
		own, _ := readRecord(path)
		machine, _ := readManagedRecord(host)
		for _, r := range []*record{machine, own} {
			if r != nil && r.URL != "" && (named == "" || sameServer(named, r.URL)) {
				urls = append(urls, r.URL)
			}
		}
	}
	if urls = slices.CompactFunc(urls, sameServer); len(urls) != 1 {
		return ""
	}
	return urls[0]
}
