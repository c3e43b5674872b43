package policy

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// ToolPolicy is one owner's tool permissions.
type ToolPolicy struct {
	Owner        string          // for the reason: "the caller", "the project"
	Actions      map[string]bool // lower-case tool:action to whether it is allowed
	DenyUnlisted bool
}

// Root is a folder that a hosted run may use. An Access of Read makes it read-only.
type Root struct {
	Path   string
	Access Access
}

func impliedTool(p *part, named string) string {
	sends := named == "network:post" || p.effect == program.Send
	switch {
	case p.of == CommandLine:
		return "shell:execute"
	case p.of == FileAccess && p.access == Read:
		return "disk:read"
	case p.of == FileAccess:
		return "disk:write"
	case p.of == NetworkAccess && sends:
		return "network:post"
	case p.of == NetworkAccess:
		return "network:get"
	case p.of == DataAccess && p.access == Read:
		return "database:query"
	case p.of == DataAccess:
		return "database:write"
	}
	return ""
}

func (e *evaluation) refusedTool(p *part) (reason string) {
	if len(e.chain.Tools) == 0 {
		return ""
	}
	named := strings.ToLower(e.request.Tool)
	tools := [...]string{named, impliedTool(p, named), ""}
	if e.request.Type == CommandLine {
		tools[2] = "shell:execute" // also for a line that only redirects
	}
	for _, tool := range tools {
		for _, policy := range e.chain.Tools {
			allowed, listed := policy.Actions[tool]
			hasASay := listed || policy.DenyUnlisted && tool != LoadSkill
			if tool != "" && !allowed && hasASay {
				return tool + " is not allowed by " + policy.Owner
			}
		}
	}
	return ""
}

func (e *evaluation) refusedByRoots(p *part) (reason string) {
	root, inside := e.rootOf(p)
	if !inside && e.request.Type == CommandLine {
		root, inside = innermost(e.chain.Mounts, p)
	}
	switch {
	case !inside && p.unclear != "" && e.request.Type == CommandLine:
		return "" // never allowed without a person, and then the sandbox confines it
	case !inside:
		return "it is outside the run's folders"
	case p.access == Write && p.effect != program.Code && root.Access == Read:
		return "it is in a folder that the run may only read"
	}
	return ""
}

func (e *evaluation) rootOf(p *part) (Root, bool) { return innermost(e.chain.Roots, p) }

// isInMounts reports whether a command's file is the sandbox's own. A folder or a glob that takes in one of the run's roots is not.
func (c *Chain) isInMounts(r *Request, p *part) bool {
	if !c.Confined || r.Type != CommandLine {
		return false
	}
	own := p.target.Path.Segments
	meets := func(root Root) bool {
		theirs := resource.ParsePath(root.Path, "").Segments
		shared := min(len(own), len(theirs))
		return slices.EqualFunc(own[:shared], theirs[:shared], resource.CouldBe)
	}
	_, inMounts := innermost(c.Mounts, p)
	return inMounts && !slices.ContainsFunc(c.Roots, meets)
}

// isScratch reports whether nobody's work lies at p.
func (s *splitter) isScratch(p *part) bool {
	return s.seen.isScratch(&p.target.Path) || s.chain.isInMounts(s.Request, p)
}

// innermost returns the deepest of the roots that hold the file.
func innermost(roots []Root, p *part) (deepest Root, inside bool) {
	depth := 0
	for _, root := range roots {
		dir := resource.ParsePath(root.Path, "")
		if p.unclear != "" || dir.Unclear != "" || !p.target.Path.Within(dir) {
			continue
		}
		isStricterTwin := len(dir.Segments) == depth && root.Access == Read
		if len(dir.Segments) > depth || isStricterTwin {
			deepest, depth = root, len(dir.Segments)
		}
	}
	return deepest, depth > 0
}
