package program

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// entry describes a program or a subcommand, as the table writes it.
type entry struct {
	// Only for a program.
	Preset      string           `yaml:"preset"`
	Style       style            `yaml:"style"`
	SteeredBy   words            `yaml:"steeredBy"`
	ObeysFolder bool             `yaml:"obeysFolder"`
	Spellings   map[string]words `yaml:"spellings"`

	Flags    map[string]words  `yaml:"flags"`
	Shared   map[string]words  `yaml:"shared"`
	Ordered  bool              `yaml:"ordered"`
	Operands words             `yaml:"operands"`
	Does     effectList        `yaml:"does"`
	When     []variant         `yaml:"when"`
	Groups   words             `yaml:"groups"`
	Commands map[string]*entry `yaml:"commands"`
	Examples map[string]string `yaml:"examples"`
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
	Flag       words    `yaml:"flag"`
	And        words    `yaml:"and"`
	NoFlag     words    `yaml:"noFlag"`
	Value      *pattern `yaml:"value"`
	NotValue   *pattern `yaml:"notValue"`
	Operand    *pattern `yaml:"operand"`
	NotOperand *pattern `yaml:"notOperand"`
	First      *pattern `yaml:"first"`
	NotFirst   *pattern `yaml:"notFirst"`
	Command    *pattern `yaml:"command"`
	Word       *pattern `yaml:"word"`
	AtLeast    int      `yaml:"atLeast"`
	AtMost     *int     `yaml:"atMost"`

	Flags    map[string]words `yaml:"flags"`
	Operands *words           `yaml:"operands"`
	Does     *effectList      `yaml:"does"`
	Also     effectList       `yaml:"also"`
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

// pattern is a regular expression for a whole word.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalYAML(node *yaml.Node) (err error) {
	var text string
	if err := node.Decode(&text); err != nil {
		return err
	}
	if p.Regexp, err = regexp.Compile(`^(?s:` + text + `)$`); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}
