package simulate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// tried is how many of the commonest suggestions are tried as rules.
const tried = 40

// Remedy is a rule to add at the end of the policy.
type Remedy struct {
	Rule models.RuleSpec `json:"rule"`
	// Removes counts the asks that it turns into allows, after the remedies before it.
	Removes int `json:"removes"`
}

// candidate is a suggestion, and the asks that made it.
type candidate struct {
	prefix policy.Prefix
	asks   []*ask
}

// remedies picks, one by one, the rule that allows most of the asks that are left.
func remedies(ctx context.Context, o Options, chain policy.Chain, asks []ask) ([]Remedy, error) {
	var rules []policy.Rule
	for _, spec := range o.Policy.Rules {
		rules = append(rules, (&models.ACLRule{RuleSpec: spec}).Policy())
	}
	open, removed, chosen := candidates(chain, asks), map[*ask]bool{}, []Remedy{}
	for round := range listed {
		if o.Progress("Trying rules", round, listed); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var best policy.Rule
		var most []*ask
		for _, c := range open {
			rule := policy.Rule{Type: c.prefix.Type, Prefix: c.prefix.Prefix, Access: c.prefix.Access, Result: policy.Allowed, IncludeCurators: true}
			var err error
			if chain.Rules, err = policy.NewRules(append(slices.Clip(rules), rule)); err != nil {
				return nil, fmt.Errorf("try a rule: %w", err)
			}
			allowed := slices.DeleteFunc(slices.Clone(c.asks), func(a *ask) bool { return removed[a] || !allows(chain, a) })
			if len(allowed) > len(most) {
				best, most = rule, allowed
			}
		}
		if len(most) < 2 {
			break
		}
		for _, a := range most {
			removed[a] = true
		}
		rules, chosen = append(rules, best), append(chosen, Remedy{models.SpecOf(best), len(most)})
	}
	return chosen, nil
}

func allows(chain policy.Chain, a *ask) bool {
	d, _ := chain.Decide(a.request) // It has been decided once already.
	return d.Result == policy.Allowed
}

// candidates returns the commonest suggestions, and among equals the narrower first. It leaves
// out programs of the table, since an admin's rule for one would allow all of its effects.
func candidates(chain policy.Chain, asks []ask) (all []*candidate) {
	known := map[policy.Prefix]*candidate{}
	for i := range asks {
		for _, part := range asks[i].decision.Parts {
			for _, prefix := range part.Suggestions {
				isDescribed := prefix.Type == policy.CommandLine && chain.Programs.Describes(prefix.Prefix)
				if isDescribed || redact.Secrets(prefix.Prefix) != prefix.Prefix {
					continue
				}
				if known[prefix] == nil {
					known[prefix] = &candidate{prefix: prefix}
					all = append(all, known[prefix])
				}
				if c := known[prefix]; len(c.asks) == 0 || c.asks[len(c.asks)-1] != &asks[i] {
					c.asks = append(c.asks, &asks[i])
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(len(b.asks), len(a.asks)) })
	return all[:min(tried, len(all))]
}
