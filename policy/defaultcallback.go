package policy

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

type defaultCallback struct {
	allowed, denied                  prefixList
	hosts                            listedHosts
	hostWords                        []*hostWord
	secrets, notSecrets              fileNames
	disks                            []string
	harmlessVariables                []string
	readsInRoots, described, scratch bool
}

type hostWord struct {
	word, skeleton string
	isBrand        bool
	makers         prefixList
}

// Evaluate implements Callback.
func (c *defaultCallback) Evaluate(s Subject) (Result, string, error) {
	t := s.target
	if t == nil { // the subject was not made by a Chain
		e, err := Chain{}.prepared(Request{Type: s.Type, Resource: s.Text, Cwd: s.Request.Cwd})
		if err != nil {
			return Denied, "", err
		}
		parts := e.parts
		t, s.sends = &parts[0].target, s.Request.sends() || s.Request.Type == CommandLine
		s.DenyOnly = s.DenyOnly || parts[0].unclear != "" || s.Type == CommandLine && parts[0].text != s.Text
	}
	if reason := c.objection(t, &s); reason != "" {
		return Denied, "the default callback denies " + reason, nil
	}
	if s.DenyOnly {
		return NoOpinion, "", nil
	}
	if s.Type == FileAccess && c.readsInRoots && s.InsideRoots && s.Access == Read {
		return Allowed, "the default callback allows reading inside the run's folders", nil
	}
	if t.Kind == match.Network {
		if prefix, ok := c.hosts.find(t, &s); ok {
			return Allowed, "the default callback allows " + prefix, nil
		}
	} else if prefix, ok := c.allowed.find(t); ok {
		return Allowed, "the default callback allows " + prefix, nil
	}
	return NoOpinion, "", nil
}

// objection says what kind of denied thing t is, if it is one.
func (c *defaultCallback) objection(t *match.Target, s *Subject) string {
	switch t.Kind {
	case match.File:
		return c.objectToFile(&t.Path, s)
	case match.Network:
		if reason := c.objectToHost(&t.Address); reason != "" {
			return reason
		}
	case match.Command:
		if general := asRunAnywhere(t); general != t {
			if prefix, ok := c.denied.find(general); ok {
				return prefix
			}
		}
	}
	prefix, _ := c.denied.find(t)
	return prefix
}

// asRunAnywhere respells a command so that a short list can name it: any home
// is ~, and mkfs.ext4 is mkfs.
func asRunAnywhere(t *match.Target) *match.Target {
	general := t
	replace := func(i int, text string) {
		if general == t {
			general = &match.Target{Kind: t.Kind, Words: slices.Clone(t.Words), Dirs: t.Dirs}
		}
		general.Words[i] = shell.Word{Text: text}
	}
	if len(t.Words) == 0 {
		return t
	}
	program := shell.Program(t.Words[0].Text)
	if strings.HasPrefix(program, "mkfs.") {
		replace(0, "mkfs")
	}
	for i := 1; i < len(t.Words) && program == "rm"; i++ {
		for _, dir := range t.Dirs {
			path := resource.ParsePath(t.Words[i].Text, dir)
			rest, inHome := resource.BelowHome(path.Segments)
			if isAllOfIt := len(rest) == 0 || slices.Equal(rest, []string{resource.AnyRun}); inHome && isAllOfIt {
				replace(i, "~")
			}
		}
	}
	return general
}

func (c *defaultCallback) objectToFile(path *resource.Path, s *Subject) string {
	if s.Access != Read && slices.ContainsFunc(c.disks, func(disk string) bool { return strings.HasPrefix(path.Text, disk) }) {
		return "writing to a disk device"
	}
	name, secret := c.secrets.find(path.Segments)
	for _, alias := range path.Aliases {
		if !secret {
			name, secret = c.secrets.find(alias)
		}
	}
	onlyNamesAFile := s.mayNameSecret && !strings.HasSuffix(name, "/")
	// That a secret file exists is no secret, but what a secret folder holds is.
	if !secret || s.mayWriteSecret || onlyNamesAFile || c.notSecrets.endsWith(path.Segments) {
		return ""
	}
	return "private keys and credential files (" + name + ")"
}

func (c *defaultCallback) isSecret(text string) bool {
	path := resource.ParsePath(text, "")
	return c.objectToFile(&path, &Subject{Access: Read}) != ""
}

func (c *defaultCallback) objectToHost(a *resource.Address) string {
	host := skeleton(a.Host)
	for _, w := range c.hostWords {
		if !strings.Contains(host, w.skeleton) {
			continue
		}
		if !w.isBrand {
			return "hosts named after " + w.word
		}
		if _, isMaker := w.makers.find(&match.Target{Kind: match.Network, Address: *a}); !isMaker {
			return "imitations of " + w.word
		}
	}
	for i := range a.Aliases {
		if reason := c.objectToHost(&a.Aliases[i]); reason != "" {
			return reason
		}
	}
	return ""
}

// lookalikes maps digits, and Cyrillic and Greek letters, to the Latin letters that they pass for.
// An l is not taken for an i: openalex.org and openal.org imitate nobody.
var lookalikes = map[rune]rune{
	'0': 'o', '1': 'i', '3': 'e', '4': 'a', '5': 's', 'ı': 'i', 'ɡ': 'g',
	'а': 'a', 'с': 'c', 'ԁ': 'd', 'е': 'e', 'һ': 'h', 'і': 'i', 'к': 'k', 'о': 'o', 'р': 'p', 'ѕ': 's', 'т': 't',
	'α': 'a', 'ε': 'e', 'ι': 'i', 'κ': 'k', 'ο': 'o', 'ρ': 'p', 'τ': 't',
}

// skeleton is the same for hosts that look alike.
func skeleton(host string) string {
	if strings.Contains(host, "xn--") {
		decoded, _ := idna.ToUnicode(host) // on an error, as much as could be decoded
		host = norm.NFD.String(decoded)
	}
	return strings.Map(func(r rune) rune {
		isLetter := r >= 'a' && r <= 'z'
		if isLetter || r == '.' {
			return r
		}
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		if latin, ok := lookalikes[r]; ok {
			return latin
		}
		return r
	}, host)
}
