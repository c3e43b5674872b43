package policy

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// holdIfInherits holds a part that expands a variable from the environment, which may be a secret.
// Like the protection of secret files, it is for the callers that use the default callback.
func (e *evaluation) holdIfInherits(p *part) {
	if len(p.inherited) == 0 || p.role != action || !e.request.Caller.UseDefaultCallback || e.chain.Default == nil || e.isAllowedUnattended(p) {
		return
	}
	var harmless []string
	if lists, ok := e.chain.Default.(*defaultCallback); ok {
		harmless = lists.harmlessVariables
	}
	for _, name := range p.inherited {
		if !slices.ContainsFunc(harmless, func(pattern string) bool { return resource.CouldBe(pattern, name) }) {
			// A rule that asks is heeded, and one that allows names no variable.
			p.holdFor("it expands $"+shorten(name)+" from the environment, where secrets are kept", isBroad)
			return
		}
	}
}

// isAllowedUnattended reports whether an admin allowed p by name, just for callers that have nobody to ask.
// Such a job takes its input from variables. A preset's rules are for curators too, and so do not count.
func (e *evaluation) isAllowedUnattended(p *part) bool {
	rule := p.found.rule
	if rule == nil || rule.Result != Allowed || rule.IncludeCurators || e.request.Caller.Curator {
		return false
	}
	return !strings.HasSuffix(strings.TrimSpace(rule.Prefix), "*") // also with a tag, as cli:*
}
