package simulate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// listed is how many causes and rules a report has.
const listed = 10

// Cause is what several calls were stopped for.
type Cause struct {
	// Subject is a program, a folder, a host or a function.
	Subject string `json:"subject"`
	Calls   int    `json:"calls"`
	// Reason is that of the first of them.
	Reason string `json:"reason"`
}

type causes map[string]*Cause

func (c causes) add(d policy.Decision) {
	subject, kind := d.Part, ""
	decides := func(p policy.Part) bool { return p.Text == d.Part && p.Result == d.Result }
	if i := slices.IndexFunc(d.Parts, decides); i >= 0 {
		part := d.Parts[i]
		if subject, kind = subjectOf(part), string(part.Access); part.Type == policy.CommandLine {
			kind = part.Effect
		}
	}
	key := kind + " " + subject
	if c[key] == nil {
		c[key] = &Cause{Subject: redact.Secrets(subject), Reason: redact.Secrets(d.Reason)}
	}
	c[key].Calls++
}

func subjectOf(part policy.Part) string {
	switch {
	case len(part.Suggestions) > 0 && part.Type != policy.Function:
		return part.Suggestions[len(part.Suggestions)-1].Prefix
	case part.Type == policy.CommandLine:
		program, _, _ := strings.Cut(part.Text, " ")
		return program
	}
	return part.Text
}

func (c causes) top() []Cause {
	all := []Cause{}
	for _, key := range slices.Sorted(maps.Keys(c)) {
		all = append(all, *c[key])
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(b.Calls, a.Calls) })
	return all[:min(listed, len(all))]
}
