package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// listedHosts are the hosts that the default callback allows plain reads of.
type listedHosts struct {
	allowed, excepted prefixList
	// named are the allowed entries that pick something out of an exception, and so outrank it.
	named        prefixList
	controlPorts []int
	controlPaths fileNames
}

func (l *listedHosts) compile(d *Defaults) error {
	l.controlPorts = slices.Clone(d.ControlPorts)
	err := errors.Join(
		l.allowed.add("allowedHosts", NetworkAccess, d.AllowedHosts, false),
		l.excepted.add("exceptedHosts", NetworkAccess, d.ExceptedHosts, true),
		l.controlPaths.add("controlPaths", d.ControlPaths),
	)
	for _, port := range d.ControlPorts {
		if port < 1 || port > 65535 {
			err = errors.Join(err, fmt.Errorf("controlPorts: %d is not a port from 1 to 65535", port))
		}
	}
	for _, text := range d.AllowedHosts {
		entry := networkPart(text).target
		if err == nil && l.excepts(&entry) && !slices.Contains(d.ExceptedHosts, text) {
			err = l.named.add("allowedHosts", NetworkAccess, []string{text}, false)
		}
	}
	return err
}

// find returns the entry that allows s.
func (l *listedHosts) find(t *match.Target, s *Subject) (string, bool) {
	if !isPlainRead(&t.Address, s) {
		return "", false
	}
	if l.excepts(t) {
		return l.named.find(t)
	}
	return l.allowed.find(t)
}

func (l *listedHosts) excepts(t *match.Target) bool {
	if _, excepted := l.excepted.find(t); excepted {
		return true
	}
	a := &t.Address
	if isLocal := a.IP.IsValid() || strings.HasSuffix("."+a.Host, ".localhost"); !isLocal {
		return false
	}
	isControl := func(path []string) bool {
		_, found := l.controlPaths.find(append([]string{resource.UnknownRoot}, path...))
		return found
	}
	return slices.Contains(l.controlPorts, a.Port) || isControl(a.Path) || slices.ContainsFunc(a.LoosePaths, isControl)
}

var readingActions = wordSet("get head fetch read search")

// isPlainRead reports whether a connection is known to be no more than an HTTP GET.
// A tunnel hides its method, and a shell's socket (/dev/tcp) has none.
func isPlainRead(a *resource.Address, s *Subject) bool {
	isWeb := a.Scheme == "" || a.Scheme == "http" || a.Scheme == "https"
	return isWeb && !s.sends && !s.Request.PathUnseen
}

func (r *Request) sends() bool {
	_, action, namesTool := strings.Cut(strings.ToLower(r.Tool), ":")
	return r.Access == Write || namesTool && !readingActions[action]
}
