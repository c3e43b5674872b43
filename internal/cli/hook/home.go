package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// home is the user's home folder, as it is named and as it really is. The server
// cannot know where that is, so a rule on ~/work allows only what is spelt with ~.
type home struct{ named, real string }

func homeAt(named string) home {
	real, _ := filepath.EvalSymlinks(named)
	return home{named, real}
}

// path spells a path in the home folder with ~. Any other is "".
func (h home) path(path string) string {
	for _, folder := range []string{h.named, h.real} {
		if rest, err := filepath.Rel(folder, path); err == nil && filepath.IsAbs(folder) && filepath.IsLocal(rest) {
			return "~/" + filepath.ToSlash(rest)
		}
	}
	return ""
}

// respell returns the same check, with ~ for the home folder.
func (h home) respell(check toolcall.Check) toolcall.Check {
	switch check.Type {
	case policy.FileAccess:
		if path := h.path(check.Resource); path != "" {
			check.Resource = path
		}
	case policy.CommandLine:
		if cwd := h.path(check.Cwd); cwd != "" {
			check.Cwd = cwd
		}
		check.Resource = h.line(check.Resource)
	default:
	}
	return check
}

// line respells each word that starts with the home folder, quoted or not.
func (h home) line(text string) string {
	if !filepath.IsAbs(h.real) || len(text) > maxLine || nestsTooDeep(text) {
		return text
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return text
	}
	var line strings.Builder
	var done uint
	for node := range syntax.Preorder(file) {
		word, isWord := node.(*syntax.Word)
		if !isWord || word.Pos().Offset() < done {
			continue
		}
		start := word.Pos().Offset()
		for _, quote := range []string{"", `"`, "'"} {
			for _, folder := range []string{h.named, h.real} {
				if opening := quote + folder + "/"; done <= start && strings.HasPrefix(text[start:word.End().Offset()], opening) {
					line.WriteString(text[done:start] + "~/" + quote)
					done = start + uint(len(opening))
				}
			}
		}
	}
	return line.String() + text[done:]
}

// evaluate decides a reading as it is spelt or, if it only lacks an allow that it has with ~, so.
func (c call) evaluate(ctx context.Context, server *client.Client, h home, reading toolcall.Check) (policy.Action, *client.Decision, error) {
	respelt := h.respell(reading)
	decision, err := server.Evaluate(ctx, c.check(reading))
	if err != nil || decision.Result == policy.Allowed || respelt == reading || singlesOut(decision) {
		return reading, decision, err
	}
	other, err := server.Evaluate(ctx, c.check(respelt))
	// A callback compares text, so one that allows all but a folder would be misled by ~.
	if err == nil && other.Result == policy.Allowed && allowedByCallbacks(other) <= allowedByCallbacks(decision) {
		return respelt, other, nil
	}
	return reading, decision, err
}

// singlesOut reports whether anything in a trace is against this spelling in particular.
func singlesOut(decision *client.Decision) bool {
	return slices.ContainsFunc(decision.Trace, func(step client.Step) bool {
		hasSay := step.Result != policy.NoOpinion || step.RuleID != ""
		return hasSay && step.Result != policy.Allowed && !policy.WantsOnlyAnAllow(step.Reason)
	})
}

func allowedByCallbacks(decision *client.Decision) (parts int) {
	for _, step := range decision.Trace {
		if step.Stage == policy.StageCallback && step.Result == policy.Allowed {
			parts++
		}
	}
	return parts
}
