package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
)

// Rule is one line of the access control list.
type Rule struct {
	ID     string
	Type   Type
	Prefix string
	Result Result
	// Enforced makes a DENIED rule outrank remembered answers, callbacks and
	// approvals. IncludeCurators makes the rule decide for curators too.
	Enforced, IncludeCurators bool
	Access                    Access
	// UserID and CallerID, if set, limit whom the rule is for.
	UserID, CallerID, Description string
	ExpiresAt                     time.Time // zero: never
	// Group, if set, limits the rule to callers whose owner is in it.
	Group string
	// Approval takes an ASK_USER rule out of the order: it applies wherever it could match, unless something denies.
	Approval *Approval
}

// Validate reports what is wrong with the rule, if anything.
func (r Rule) Validate() error {
	_, err := r.compile()
	return err
}

func (r *Rule) compile() (*match.Pattern, error) {
	if r.Result != Allowed && r.Result != Denied && r.Result != AskUser {
		return nil, fmt.Errorf("unknown result %q: use ALLOWED, DENIED or ASK_USER", r.Result)
	}
	if r.Access != AnyAccess && !r.Type.hasAccess() && r.Type != NetworkAccess {
		return nil, errors.New("only a FILE_ACCESS, NETWORK_ACCESS or DATA_ACCESS rule can be limited to READ or WRITE: leave the access out")
	}
	if r.isPresetMark() && r.Result != Allowed {
		return nil, fmt.Errorf("%s stands for a preset's programs, and can only allow: name a program instead", r.Prefix)
	}
	if err := r.checkGroups(); err != nil {
		return nil, err
	}
	return Prefix{r.Type, r.Prefix, r.Access}.compile(r.Result != Allowed)
}

func (r *Rule) decidesFor(c Caller) bool { return r.IncludeCurators || !c.Curator }

func (r *Rule) enforcedDeny() bool { return r.Result == Denied && r.Enforced }

func (p Prefix) compile(broad bool) (*match.Pattern, error) {
	kind, err := p.Type.kind()
	if err = errors.Join(err, p.Access.validate()); err != nil {
		return nil, err
	}
	text, err := untag("prefix", p.Type, strings.TrimSpace(p.Prefix), maxPrefixLength)
	if err != nil {
		return nil, err
	}
	pattern, err := match.Compile(kind, strings.TrimSpace(text), broad)
	if err != nil {
		return nil, fmt.Errorf("the prefix %q is not valid: %w", p.Prefix, err)
	}
	return pattern, nil
}

// holds reports whether something with this result and expiry is in force.
func holds(result Result, expiresAt, now time.Time) bool {
	if now.IsZero() {
		return expiresAt.IsZero() || result != Allowed
	}
	return expiresAt.IsZero() || now.Before(expiresAt)
}

// Rules is an ordered, indexed list of rules. It is immutable and safe for
// concurrent use. A nil *Rules holds none.
type Rules struct {
	rules    []Rule
	patterns []*match.Pattern
	vouches  []bool   // by index: the rule is a preset's allow of commands
	reasons  []string // by index, for such a rule, which most commands meet
	// ownCommands means that some rule on commands is not a preset's.
	ownCommands bool
	everyone    match.Index
	scopes      map[scope]*match.Index // of the rules for one user or caller
	approvals   *match.Index           // of the rules with an approval, which are in no other; nil if there are none
}

type scope struct{ userID, callerID string }

// NewRules indexes rules, of which the first that matches counts.
func NewRules(rules []Rule) (*Rules, error) {
	rs := &Rules{rules: slices.Clone(rules), patterns: make([]*match.Pattern, len(rules)), reasons: make([]string, len(rules)), scopes: map[scope]*match.Index{}}
	for i := range rs.rules {
		rule := &rs.rules[i]
		pattern, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		rs.indexFor(rule).Add(i, pattern)
		rs.patterns[i], rs.vouches = pattern, append(rs.vouches, rule.onlyVouches(pattern))
		if rs.vouches[i] {
			rs.reasons[i] = found{rule: rule, sure: true}.reason()
		} else if rule.Type == CommandLine {
			rs.ownCommands = true
		}
	}
	return rs, nil
}

func (rs *Rules) indexFor(rule *Rule) *match.Index {
	if rule.Approval != nil {
		rs.approvals = cmp.Or(rs.approvals, &match.Index{})
		return rs.approvals
	}
	s := scope{rule.UserID, rule.CallerID}
	if s == (scope{}) {
		return &rs.everyone
	}
	if rs.scopes[s] == nil {
		rs.scopes[s] = &match.Index{}
	}
	return rs.scopes[s]
}

func (rs *Rules) visit(s scope, t *match.Target, visit match.Visitor) {
	rs.eachIndex(s, func(index *match.Index) { index.Visit(t, visit) })
}

func (rs *Rules) eachIndex(s scope, use func(*match.Index)) {
	use(&rs.everyone)
	scopes := [...]scope{{}, {userID: s.userID}, {callerID: s.callerID}, s}
	for i := 1; i < len(scopes) && len(rs.scopes) > 0; i++ {
		if index := rs.scopes[scopes[i]]; index != nil && !slices.Contains(scopes[:i], scopes[i]) {
			use(index)
		}
	}
}

// found is the rule for a part. It is not sure when it only could match.
type found struct {
	rule *Rule
	sure bool
	// vouches means that it allows a program and not its effects, as a preset's rules do.
	vouches bool
	said    string // its reason, if that is worked out already
}

// find returns the first rule that matches. Where earlier rules only could
// match, it returns the strictest of them all.
func (rs *Rules) find(r *Request, p *part) found {
	first := rs.findAmong(r, p, nil)
	if p.target.Open && first.rule != nil && first.rule.Result == Allowed {
		// A wide allow of a service, such as a preset's, hides no rule against a part of it.
		width := len(strings.TrimSpace(first.rule.Prefix))
		isNarrower := func(pattern *match.Pattern) bool { return pattern.Broad && !pattern.All && len(pattern.Text) >= width }
		if objection := rs.findAmong(r, p, isNarrower); objection.rule != nil {
			return objection
		}
	}
	if !first.vouches || !rs.ownCommands {
		return first
	}
	// A preset hides no allow that an admin wrote, and its mark no rule that names the command.
	own := rs.findAmong(r, p, (*match.Pattern).Names)
	switch {
	case own.rule == nil:
	case own.rule.Result != Allowed && first.rule.isPresetMark():
		return own
	case own.rule.Result == Allowed && own.rule.decidesFor(r.Caller):
		return own
	}
	return first
}

// findAmong is find among the admins' own rules whose prefix passes only, unless that is nil.
func (rs *Rules) findAmong(r *Request, p *part, only func(*match.Pattern) bool) found {
	if rs == nil {
		return found{}
	}
	none := len(rs.rules)
	first, doubtful := none, [...]int{none, none, none, none} // by strictness
	consider := func(i int, sure bool) {
		rule := &rs.rules[i]
		if i >= first || !p.isCoveredBy(rule.Access, rule.Result) || !holds(rule.Result, rule.ExpiresAt, r.Now) || !p.heeds(rule.Result, rs.patterns[i]) {
			return
		}
		cannotVouch := rs.vouches[i] && (only != nil || !p.canBeVouchedFor(nil))
		if cannotVouch {
			return
		}
		if only != nil && !only(rs.patterns[i]) || !rule.isForGroupOf(&r.Caller) {
			return
		}
		if rule.isStaleFor(&r.Caller) {
			p.missesStaleAllow = true
			return
		}
		if sure {
			first = i
		} else {
			doubtful[rule.strictness()] = min(doubtful[rule.strictness()], i)
		}
	}
	s := scope{r.Caller.UserID, r.Caller.ID}
	rs.visit(s, &p.target, consider)
	if p.command != nil && only == nil {
		for preset := range strings.FieldsSeq(p.command.Preset) {
			if mark := presetTargets[preset]; mark != nil {
				rs.visit(s, mark, func(i int, sure bool) {
					if rs.vouches[i] {
						consider(i, sure)
					}
				})
			}
		}
	}
	if p.resolved != nil {
		rs.visit(s, p.resolved, func(i int, sure bool) {
			if p.private || rs.rules[i].Result != Allowed {
				consider(i, sure)
			}
		})
	}
	for strictness := len(doubtful) - 1; strictness > 0; strictness-- {
		isStricter := first == none || strictness > rs.rules[first].strictness()
		if i := doubtful[strictness]; i < first && isStricter {
			return found{rule: &rs.rules[i]}
		}
	}
	if first == none {
		return found{}
	}
	return found{&rs.rules[first], true, rs.vouches[first], rs.reasons[first]}
}

func (r *Rule) strictness() int {
	switch {
	case r.enforcedDeny():
		return 3
	case r.Result == Denied:
		return 2
	case r.Result == AskUser:
		return 1
	}
	return 0
}

// searchBelow offers stop each rule that denies or asks about something inside the folder p.
func (rs *Rules) searchBelow(r *Request, p *part, stop func(access Access, inForce bool) bool) {
	if rs == nil {
		return
	}
	rs.eachIndex(scope{r.Caller.UserID, r.Caller.ID}, func(index *match.Index) {
		index.SearchBelow(&p.target.Path, func(i int) bool {
			rule := &rs.rules[i]
			return stop(rule.Access, holds(rule.Result, rule.ExpiresAt, r.Now) && rule.isForGroupOf(&r.Caller))
		})
	})
}
