package program

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// entry describes a program or a subcommand, as the table writes it.
type entry struct {
	// Only for a program.
	Preset      string           `yaml:"preset" json:"preset,omitzero"`
	Style       style            `yaml:"style" json:"style,omitzero"`
	SteeredBy   words            `yaml:"steeredBy" json:"steeredBy,omitzero"`
	ObeysFolder bool             `yaml:"obeysFolder" json:"obeysFolder,omitzero"`
	Spellings   map[string]words `yaml:"spellings" json:"spellings,omitzero"`

	Flags    map[string]words  `yaml:"flags" json:"flags,omitzero"`
	Shared   map[string]words  `yaml:"shared" json:"shared,omitzero"`
	Ordered  bool              `yaml:"ordered" json:"ordered,omitzero"`
	Operands words             `yaml:"operands" json:"operands,omitzero"`
	Does     effectList        `yaml:"does" json:"does,omitzero"`
	When     []variant         `yaml:"when" json:"when,omitzero"`
	Groups   words             `yaml:"groups" json:"groups,omitzero"`
	Commands map[string]*entry `yaml:"commands" json:"commands,omitzero"`
	Examples map[string]string `yaml:"examples" json:"-"`

	// Line stands for all of the above in a shipped subcommand: it is the key of its own line in packed.txt.
	Line string `yaml:"-" json:"line,omitzero"`
}

// style is how a program reads its flags.
type style string

const (
	gnuStyle   style = ""      // -abc is three flags
	wordStyle  style = "words" // -abc is one flag, the same as --abc
	tarStyle   style = "tar"   // as GNU, and the first word may be flags with no dash
	posixStyle style = "posix" // as GNU, but on BSD the flags end at the first operand
	plainStyle style = "plain" // no word is a flag
)

// variant changes an entry when all of its conditions hold.
type variant struct {
	Flag       words    `yaml:"flag" json:"flag,omitzero"`
	And        words    `yaml:"and" json:"and,omitzero"`
	NoFlag     words    `yaml:"noFlag" json:"noFlag,omitzero"`
	Value      *pattern `yaml:"value" json:"value,omitzero"`
	NotValue   *pattern `yaml:"notValue" json:"notValue,omitzero"`
	Operand    *pattern `yaml:"operand" json:"operand,omitzero"`
	NotOperand *pattern `yaml:"notOperand" json:"notOperand,omitzero"`
	First      *pattern `yaml:"first" json:"first,omitzero"`
	NotFirst   *pattern `yaml:"notFirst" json:"notFirst,omitzero"`
	Command    *pattern `yaml:"command" json:"command,omitzero"`
	Word       *pattern `yaml:"word" json:"word,omitzero"`
	AtLeast    int      `yaml:"atLeast" json:"atLeast,omitzero"`
	AtMost     *int     `yaml:"atMost" json:"atMost,omitzero"`

	Flags    map[string]words `yaml:"flags" json:"flags,omitzero"`
	Operands *words           `yaml:"operands" json:"operands,omitzero"`
	Does     *effectList      `yaml:"does" json:"does,omitzero"`
	Also     effectList       `yaml:"also" json:"also,omitzero"`
}

// words is text split at blanks. Lists of such text may nest, so that anchors can share them.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	return flatten(node, 0, func(text string) { *w = append(*w, strings.Fields(text)...) })
}

// effectList is text split at semicolons.
type effectList []string

func (l *effectList) UnmarshalYAML(node *yaml.Node) error {
	return flatten(node, 0, func(text string) {
		for effect := range strings.SplitSeq(text, ";") {
			if effect = strings.Join(strings.Fields(effect), " "); effect != "" && effect != "nothing" {
				*l = append(*l, effect)
			}
		}
	})
}

const maxListDepth = 6

func flatten(node *yaml.Node, depth int, add func(text string)) error {
	switch {
	case node.Kind == yaml.ScalarNode:
		add(node.Value)
	case node.Kind == yaml.MappingNode || depth > maxListDepth:
		return fmt.Errorf("line %d: write text, or a list of texts", node.Line)
	case node.Kind == yaml.AliasNode:
		return flatten(node.Alias, depth+1, add)
	}
	for _, item := range node.Content {
		if err := flatten(item, depth+1, add); err != nil {
			return err
		}
	}
	return nil
}

// pattern is a regular expression for a whole word. A command meets few of them, so each is compiled on first use.
type pattern struct {
	text     string
	once     sync.Once
	compiled *regexp.Regexp
}

func (p *pattern) UnmarshalYAML(node *yaml.Node) error {
	if err := node.Decode(&p.text); err != nil {
		return err
	}
	if _, err := regexp.Compile(p.expression()); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

func (p *pattern) MarshalJSON() ([]byte, error)    { return json.Marshal(p.text) }
func (p *pattern) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &p.text) }

func (p *pattern) expression() string { return `^(?s:` + p.text + `)$` }

func (p *pattern) MatchString(word string) bool {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.expression()) })
	return p.compiled.MatchString(word)
}
