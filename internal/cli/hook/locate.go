package hook

import (
	"context"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// located is what checks mean on this machine, whose files the server cannot see.
type located struct {
	questions []question
	// links has a sentence for each path that leads elsewhere.
	links []string
	home  home
}

// locate gives up when ctx ends, since a file system can hang.
func locate(ctx context.Context, checks []toolcall.Check) (*located, error) {
	return within(ctx, func() (*located, error) {
		home, _ := os.UserHomeDir() // Without one, a path with ~ is left to the server.
		l := &located{home: homeAt(home)}
		for _, check := range checks {
			if err := l.add(check); err != nil {
				return nil, err
			}
		}
		return l, nil
	})
}

func (l *located) add(check toolcall.Check) (err error) {
	q := question{Check: check}
	switch {
	case check.Type == policy.FileAccess:
		err = l.file(&q)
	case check.Type == policy.CommandLine:
		err = l.command(&q)
	case check.Type == policy.Function && len(l.questions) > 0: // It stands for the same call as the check before it.
		last := &l.questions[len(l.questions)-1]
		last.effects = append(last.effects, check)
		return nil
	}
	l.questions = append(l.questions, q)
	return err
}

// file makes the question about the file that is really opened.
func (l *located) file(q *question) error {
	spelt := func(path string) toolcall.Check {
		check := q.Check
		check.Resource = path
		return check
	}
	written, ok := l.absolute(q.Resource, q.Cwd)
	if !ok {
		return nil
	}
	// Some tools drop "link/.." before they open a path, and others leave it to the system.
	cleaned := filepath.Clean(written)
	real, err := l.follow(written)
	realCleaned, errCleaned := l.follow(cleaned)
	if err := errors.Join(err, errCleaned); err != nil {
		return err
	}
	if realCleaned != real {
		q.effects = append(q.effects, spelt(realCleaned))
	}
	for _, alias := range []string{cleaned, l.home.path(cleaned), l.home.path(real)} {
		if alias != "" && alias != real {
			q.addAlias(spelt(alias))
		}
	}
	if q.Access != policy.Read && policy.RunsLater(cleaned) && !policy.RunsLater(real) { // It is run under the link's name.
		q.addEffect(spelt(cleaned))
	}
	q.Resource = real
	q.guardSettings(q.Access, cleaned, real, realCleaned)
	return nil
}

// absolute expands ~ and joins cwd, but keeps "..", whose meaning depends on links.
func (l *located) absolute(path, cwd string) (string, bool) {
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		return l.home.named + "/" + rest, l.home.named != ""
	} else if strings.HasPrefix(first, "~") {
		if account, err := user.Lookup(first[1:]); err == nil {
			return account.HomeDir + "/" + rest, true
		}
	}
	if filepath.IsAbs(path) {
		return path, true
	}
	return cwd + "/" + path, filepath.IsAbs(cwd)
}

// follow resolves an absolute path, and notes it if it leads elsewhere.
func (l *located) follow(path string) (string, error) {
	real, err := RealPath(path)
	if note := filepath.Clean(path) + " leads to " + real + "."; err == nil && real != filepath.Clean(path) && !slices.Contains(l.links, note) {
		l.links = append(l.links, note)
	}
	return real, err
}
