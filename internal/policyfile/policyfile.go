// Package policyfile reads and writes the policy as a file, and tests one against cases. It does no I/O.
package policyfile

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	formatVersion = 1
	// MaxBytes bounds a file.
	MaxBytes = 16 << 20
	maxRules = 50_000
	// shipped stands for the default callback that comes with the server.
	shipped = "shipped"
)

var (
	permissionTypes = []policy.Type{policy.NetworkAccess, policy.FileAccess, policy.CommandLine, policy.Function, policy.DataAccess}
	results         = []policy.Result{policy.Allowed, policy.Denied, policy.AskUser}
	accesses        = []policy.Access{policy.Read, policy.Write}
)

// Policy is what admins set for everyone.
type Policy struct {
	Rules     []models.RuleSpec
	Callbacks []models.CallbackSpec
	// Programs is YAML for policy.ParsePrograms.
	Programs string
	// DefaultCallback is a YAML document, or nil for the one that ships with the server.
	DefaultCallback *string
	Projects        []Project
	Bound           Bound
}

// File is a policy as someone wrote it, which may leave sections out.
type File struct {
	Policy
	// RuleLines holds the line that each rule starts on.
	RuleLines []int
	// ProjectEntries is nil if the file has no such section. Over finds a saved project by an entry's ID.
	ProjectEntries []ProjectEntry

	boundUsers, boundGroups                                 *[]string
	hasRules, hasCallbacks, hasPrograms, hasDefaultCallback bool
}

// Over returns base with the sections that the file has.
func (f *File) Over(base Policy) Policy {
	if f.hasRules {
		base.Rules = f.Rules
	}
	if f.hasCallbacks {
		base.Callbacks = f.Callbacks
	}
	if f.hasPrograms {
		base.Programs = f.Programs
	}
	same := f.DefaultCallback != nil && base.DefaultCallback != nil && *f.DefaultCallback == *base.DefaultCallback
	if f.hasDefaultCallback && !same {
		base.DefaultCallback = defaults.Edited(f.DefaultCallback)
	}
	base.Projects = projectsOver(base.Projects, f.ProjectEntries)
	setIfGiven(&base.Bound.Users, f.boundUsers)
	setIfGiven(&base.Bound.Groups, f.boundGroups)
	return base
}

// Parse reads YAML or JSON. Its error is a fault that names the line of each problem.
func Parse(document string) (*File, error) {
	r, root, err := open(document, false)
	if err != nil {
		return nil, err
	}
	if err := r.checkVersion(root); err != nil {
		return nil, err
	}
	if presets := valueOf(root, "presets"); presets != nil {
		r.fail(presets, "a preset stands among the rules, since their order counts: write \"- preset: coding\" in that list")
		return nil, r.err()
	}
	f := &File{}
	r.mapping(root, "a policy",
		field{"version", optional, func(*yaml.Node) {}},
		field{"rules", section, func(list *yaml.Node) {
			f.hasRules = true
			f.Rules, f.RuleLines = r.rules(list)
		}},
		field{"callbacks", section, func(list *yaml.Node) {
			f.hasCallbacks = true
			for _, node := range r.list(list, condition.MaxCallbacks) {
				f.Callbacks = append(f.Callbacks, r.callback(node))
			}
		}},
		field{"programs", keyedSection, func(node *yaml.Node) { f.hasPrograms, f.Programs = true, r.programs(node) }},
		field{"defaultCallback", optional, func(node *yaml.Node) { f.hasDefaultCallback, f.DefaultCallback = true, r.defaultCallback(node) }},
		field{"projects", section, func(list *yaml.Node) { f.ProjectEntries = r.projects(list) }},
		field{"requireProject", narrowing, func(node *yaml.Node) { r.requireProject(node, f) }},
	)
	if len(r.problems) == 0 && f.isEmpty() {
		r.fail(root, "the file has no rules, callbacks, programs or defaultCallback, and no projects or requireProject")
	}
	alone := f.Over(Policy{})
	f.Projects, f.Bound = alone.Projects, alone.Bound
	return f, r.err()
}

func (f *File) isEmpty() bool {
	hasProjects := f.ProjectEntries != nil || f.boundUsers != nil || f.boundGroups != nil
	return !f.hasRules && !f.hasCallbacks && !f.hasPrograms && !f.hasDefaultCallback && !hasProjects
}

// checkVersion comes first, since a newer format's keys would otherwise be called misspelt.
func (r *reader) checkVersion(root *yaml.Node) error {
	node := valueOf(root, "version")
	if node == nil {
		return nil
	}
	switch version, err := strconv.ParseFloat(node.Value, 64); {
	case err == nil && version > formatVersion:
		r.fail(node, "the file has format version %.20s, and this gatehouse reads version %d; upgrade gatehouse", node.Value, formatVersion)
	case version != formatVersion:
		r.fail(node, "the version must be %d", formatVersion)
	}
	return r.err()
}

func (r *reader) callback(node *yaml.Node) models.CallbackSpec {
	spec := models.CallbackSpec{Enabled: true}
	expression := node
	read := r.mapping(node, "a callback",
		field{"name", required, r.name(&spec.Name)},
		field{"condition", required, func(value *yaml.Node) { expression, spec.Condition = value, r.scalar(value) }},
		field{"result", required, oneOf(r, &spec.Result, results)},
		field{"enabled", optional, r.flag(&spec.Enabled)},
	)
	if read {
		r.check(expression, condition.Check(spec))
	}
	return spec
}

// defaultCallback takes the document as text, which keeps its comments.
func (r *reader) defaultCallback(node *yaml.Node) *string {
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "write the lists as text, indented below \"defaultCallback: |\", or write %q", shipped)
		return nil
	}
	document := r.scalar(node)
	if strings.EqualFold(strings.TrimSpace(document), shipped) {
		return nil
	}
	_, err := defaults.Compile(&document)
	if err = cmp.Or(defaults.CheckText(document), err); err != nil {
		r.fail(node, "in the default callback's own text: %v", err)
	}
	return &document
}
