// Package lazy puts work off until its result is needed. The hook starts anew
// for each tool call, so every call pays for what a package does as it loads.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that is compiled when it is first used.
type Pattern struct {
	// Compiled is for the methods of regexp.Regexp that Pattern lacks.
	Compiled func() *regexp.Regexp
}

var declared []*Pattern

// Regexp stands in for regexp.MustCompile in a package's variables. Call it nowhere else.
func Regexp(expression string) *Pattern {
	p := &Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
	declared = append(declared, p)
	return p
}

// Declared returns the program's patterns, so that a test can compile them all.
func Declared() []*Pattern { return declared }

// MatchString and the methods below are those of regexp.Regexp.
func (p *Pattern) MatchString(s string) bool { return p.Compiled().MatchString(s) }

func (p *Pattern) Match(b []byte) bool                  { return p.Compiled().Match(b) }
func (p *Pattern) FindString(s string) string           { return p.Compiled().FindString(s) }
func (p *Pattern) FindStringIndex(s string) []int       { return p.Compiled().FindStringIndex(s) }
func (p *Pattern) FindStringSubmatch(s string) []string { return p.Compiled().FindStringSubmatch(s) }

func (p *Pattern) FindAllString(s string, n int) []string { return p.Compiled().FindAllString(s, n) }

func (p *Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.Compiled().FindAllStringSubmatch(s, n)
}

func (p *Pattern) ReplaceAllString(s, with string) string {
	return p.Compiled().ReplaceAllString(s, with)
}

func (p *Pattern) ReplaceAllStringFunc(s string, with func(string) string) string {
	return p.Compiled().ReplaceAllStringFunc(s, with)
}

func (p *Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.Compiled().FindAllStringIndex(s, n)
}

func (p *Pattern) FindStringSubmatchIndex(s string) []int {
	return p.Compiled().FindStringSubmatchIndex(s)
}
