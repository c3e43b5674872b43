package rules

import (
	"slices"
	"sort"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const namesPerChange = 5

// filePlan is what a file does to the stored policy.
type filePlan struct {
	before, after policyfile.Policy
	rules         []*models.ACLRule
	callbacks     []*models.Callback
	// events are those that the same edits of rules and callbacks leave when they are made one by one.
	events  []change.Event
	changes []*models.PolicyChange
}

func (s stored) plan(file *policyfile.File) *filePlan {
	p := &filePlan{before: s.policy()}
	p.after = file.Over(p.before)
	p.rules, p.callbacks = ruleRows(s.rules, p.after.Rules), callbackRows(s.callbacks, p.after.Callbacks)
	p.compare(models.PartRules, "aclRule", ruleItems(s.rules), ruleItems(p.rules))
	p.compare(models.PartCallbacks, "callback", callbackItems(s.callbacks), callbackItems(p.callbacks))
	if p.before.Programs != p.after.Programs {
		p.note(models.PartPrograms, models.PolicyChanged, "")
	}
	if p.before.DefaultCallback != p.after.DefaultCallback {
		p.note(models.PartDefaultCallback, models.PolicyChanged, "")
	}
	p.compareProjects()
	return p
}

func (p *filePlan) note(part models.PolicyPart, kind models.PolicyChangeKind, name string) {
	i := slices.IndexFunc(p.changes, func(c *models.PolicyChange) bool { return c.Part == part && c.Kind == kind })
	if i < 0 {
		i, p.changes = len(p.changes), append(p.changes, &models.PolicyChange{Part: part, Kind: kind})
	}
	c := p.changes[i]
	if c.Count++; name != "" && len(c.Names) < namesPerChange {
		c.Names = append(c.Names, name)
	}
}

func (p *filePlan) save(tx change.Tx) error {
	if err := writeRules(tx, p.rules); err != nil {
		return err
	}
	if err := replaceRows(tx, p.callbacks); err != nil {
		return err
	}
	if err := tx.RecordAll(p.events); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE policy_state SET programs = ?", p.after.Programs).Error; err != nil {
		return err
	}
	if p.after.DefaultCallback != p.before.DefaultCallback {
		if err := setDefaultCallback(tx, p.after.DefaultCallback, nil); err != nil {
			return err
		}
	}
	return p.saveProjects(tx)
}

// item is a row of an ordered list. Its content can be compared with ==.
type item struct {
	id, name     string
	content, row any
}

func ruleItems(rules []*models.ACLRule) (items []item) {
	for _, rule := range rules {
		items = append(items, item{rule.ID, rule.ResourcePrefix, policyfile.ContentOf(rule.RuleSpec), rule})
	}
	return items
}

func callbackItems(callbacks []*models.Callback) (items []item) {
	for _, callback := range callbacks {
		items = append(items, item{callback.ID, callback.Name, callback.CallbackSpec, callback})
	}
	return items
}

// compare notes what becomes of each item of a list. One that only makes way for others has not moved.
func (p *filePlan) compare(part models.PolicyPart, noun string, before, after []item) {
	record := func(kind models.PolicyChangeKind, verb string, of item, was, is any) {
		p.note(part, kind, of.name)
		p.events = append(p.events, change.Event{Action: noun + "." + verb, Target: of.id, Before: was, After: is})
	}
	wasAt, isAt := indexesOf(before), indexesOf(after)
	var order []int
	for _, is := range after {
		if from, stays := wasAt[is.id]; stays {
			order = append(order, from)
		}
	}
	unmoved := longestRise(order)
	for _, was := range before {
		if _, stays := isAt[was.id]; !stays {
			record(models.PolicyRemoved, "delete", was, was.row, nil)
		}
	}
	for to, is := range after {
		from, stays := wasAt[is.id]
		if !stays {
			record(models.PolicyAdded, "create", is, nil, is.row)
			continue
		}
		if before[from].content != is.content {
			record(models.PolicyChanged, "update", is, before[from].row, is.row)
		}
		if !unmoved[from] {
			record(models.PolicyMoved, "move", is, place{is.name, int64(from) + 1}, place{is.name, int64(to) + 1})
		}
	}
}

func indexesOf(items []item) map[string]int {
	indexes := make(map[string]int, len(items))
	for i, item := range items {
		indexes[item.id] = i
	}
	return indexes
}

// longestRise returns a longest increasing subsequence of distinct numbers, as a set.
func longestRise(numbers []int) map[int]bool {
	var ends []int // the least last number of a rise of each length
	previous := map[int]int{}
	for _, n := range numbers {
		length := sort.SearchInts(ends, n)
		if length > 0 {
			previous[n] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, n)
		}
		ends[length] = n
	}
	rise := map[int]bool{}
	if len(ends) > 0 {
		for n, more := ends[len(ends)-1], true; more; n, more = previous[n] {
			rise[n] = true
		}
	}
	return rise
}
