package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// Defaults is the default callback as data. Its denies are tested before its allows.
type Defaults struct {
	// AllowedHosts and DeniedHosts are network prefixes: hosts, suffixes or CIDRs. Only plain reads are allowed.
	AllowedHosts []string `json:"allowedHosts" yaml:"allowedHosts"`
	DeniedHosts  []string `json:"deniedHosts" yaml:"deniedHosts"`
	// ExceptedHosts are network prefixes that AllowedHosts does not cover, except with an entry that lies inside one.
	ExceptedHosts []string `json:"exceptedHosts" yaml:"exceptedHosts"`
	// ControlPorts and ControlPaths are excepted likewise, on localhost and on IP addresses. Paths are written as SecretFiles are.
	ControlPorts []int    `json:"controlPorts" yaml:"controlPorts"`
	ControlPaths []string `json:"controlPaths" yaml:"controlPaths"`
	// DeniedHostWords deny any host that holds one of them.
	DeniedHostWords []string `json:"deniedHostWords" yaml:"deniedHostWords"`
	Brands          []Brand  `json:"brands" yaml:"brands"`

	// SecretFiles are denied in any folder, with all that is below them, unless
	// NotSecretFiles lists them too. Each is one or more names, in which * is any text.
	SecretFiles    []string `json:"secretFiles" yaml:"secretFiles"`
	NotSecretFiles []string `json:"notSecretFiles" yaml:"notSecretFiles"`
	// AllowReadsInRoots allows a hosted run to read inside its roots.
	AllowReadsInRoots bool `json:"allowReadsInRoots" yaml:"allowReadsInRoots"`
	// AllowScratch allows a curator what its Machine says is scratch space or the agent's notes.
	AllowScratch bool `json:"allowScratch" yaml:"allowScratch"`

	// AllowDescribedCommands allows a curator's command that the program table describes, if its effects are allowed.
	AllowDescribedCommands bool `json:"allowDescribedCommands" yaml:"allowDescribedCommands"`
	// AllowedCommands and DeniedCommands are command prefixes.
	AllowedCommands []string `json:"allowedCommands" yaml:"allowedCommands"`
	DeniedCommands  []string `json:"deniedCommands" yaml:"deniedCommands"`
	// HarmlessVariables may be expanded from the environment, besides PATH and its kin. In a name, * is any text.
	HarmlessVariables []string `json:"harmlessVariables" yaml:"harmlessVariables"`
	// DiskDevices start the names of devices that nothing may write to.
	DiskDevices []string `json:"diskDevices" yaml:"diskDevices"`
}

// Brand denies a host that holds Word, or a lookalike of it, and is not one of Hosts.
type Brand struct {
	Word  string   `json:"word" yaml:"word"`
	Hosts []string `json:"hosts" yaml:"hosts"`
}

var variableName = lazy.Regexp(`^\*?\w[\w*]*$`)

// Compile checks the data and returns its callback.
func (d Defaults) Compile() (Callback, error) {
	c := &defaultCallback{readsInRoots: d.AllowReadsInRoots, described: d.AllowDescribedCommands, scratch: d.AllowScratch, disks: slices.Clone(d.DiskDevices)}
	err := errors.Join(
		c.hosts.compile(&d),
		c.denied.add("deniedHosts", NetworkAccess, d.DeniedHosts, true),
		c.allowed.add("allowedCommands", CommandLine, d.AllowedCommands, false),
		c.denied.add("deniedCommands", CommandLine, d.DeniedCommands, true),
		c.secrets.add("secretFiles", d.SecretFiles),
		c.notSecrets.add("notSecretFiles", d.NotSecretFiles),
	)
	for _, word := range d.DeniedHostWords {
		err = errors.Join(err, c.addBrand("deniedHostWords", Brand{Word: word}))
	}
	for _, brand := range d.Brands {
		err = errors.Join(err, c.addBrand("brands", brand))
	}
	for _, name := range d.HarmlessVariables {
		if !variableName.MatchString(name) {
			err = errors.Join(err, fmt.Errorf("harmlessVariables: %q is not a variable's name, such as BUILD_ID or BUILD_*", name))
		}
		c.harmlessVariables = append(c.harmlessVariables, strings.ReplaceAll(name, "*", resource.Expansion))
	}
	for _, disk := range d.DiskDevices {
		if !strings.HasPrefix(disk, "/dev/") || disk == "/dev/" {
			err = errors.Join(err, fmt.Errorf("diskDevices: %q is not the start of a name in /dev/", disk))
		}
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *defaultCallback) addBrand(field string, brand Brand) error {
	word := strings.ToLower(strings.TrimSpace(brand.Word))
	if len(word) < 3 || strings.ContainsAny(word, " */:") {
		return fmt.Errorf("%s: %q is not a part of a host name, of at least 3 letters", field, brand.Word)
	}
	compiled := &hostWord{word: word, skeleton: skeleton(word), isBrand: len(brand.Hosts) > 0}
	c.hostWords = append(c.hostWords, compiled)
	return compiled.makers.add(field, NetworkAccess, brand.Hosts, false)
}

// prefixList is an unordered set of prefixes.
type prefixList struct {
	index match.Index
	texts []string
}

func (l *prefixList) add(field string, t Type, texts []string, broad bool) error {
	for _, text := range texts {
		pattern, err := Prefix{Type: t, Prefix: text}.compile(broad)
		if err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
		l.index.Add(len(l.texts), pattern)
		l.texts = append(l.texts, text)
	}
	return nil
}

// find returns the first prefix that surely covers t.
func (l *prefixList) find(t *match.Target) (string, bool) {
	first := len(l.texts)
	l.index.Visit(t, func(i int, sure bool) {
		if sure {
			first = min(first, i)
		}
	})
	if first == len(l.texts) {
		return "", false
	}
	return l.texts[first], true
}
