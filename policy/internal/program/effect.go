// Package program says what a command does, from a table that describes programs.
// docs/programs.md explains the table's form.
package program

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// Kind is a kind of effect. The table names it as the role of a word, or under "does".
type Kind string

// Effects on files.
const (
	Name     Kind = "name"     // learns no more of it than ls does
	Pathspec Kind = "pathspec" // may read it, within a tree that is read anyway
	Read     Kind = "read"
	List     Kind = "list"    // reads the names in a tree
	Tree     Kind = "tree"    // reads a tree, less its hidden or ignored files
	All      Kind = "all"     // reads all of a tree
	Select   Kind = "select"  // a pattern that picks the files of a tree read
	Write    Kind = "write"   // writes one file, or makes a folder
	MayWrite Kind = "touches" // may write it, within a folder that is written anyway
	Rewrite  Kind = "rewrite" // writes files anywhere in a tree
	Move     Kind = "move"    // takes the place of a file or of a whole folder, or empties it
	Wipe     Kind = "wipe"    // deletes a tree
	Unpack   Kind = "unpack"  // fills a folder with files that cannot be listed
	Restore  Kind = "restore" // names a revision, or a file whose changes are lost
	Code     Kind = "code"    // runs the code that is there
)

// Effects on hosts and services.
const (
	Fetch   Kind = "fetch"
	Send    Kind = "send"
	Reads   Kind = "reads"
	Changes Kind = "changes"
)

// Effects that only a person can allow. They have no target.
const (
	Loses      Kind = "loses"
	Publishes  Kind = "publishes"
	SkipsCheck Kind = "skips-check"
	Foreign    Kind = "foreign-code"
	Secrets    Kind = "secrets"
	Reconfig   Kind = "reconfigures"
)

// Task is the name of a task that is not routine.
const Task Kind = "task"

var (
	fileKinds = []Kind{Name, Pathspec, Read, List, Tree, All, Write, MayWrite, Rewrite, Move, Wipe, Unpack, Restore, Code}
	heldKinds = []Kind{Loses, Publishes, SkipsCheck, Foreign, Secrets, Reconfig}
)

// Unknown stands in a service's name for what the line leaves out.
const Unknown = "?"

// Effect is one thing that a command does.
type Effect struct {
	Kind Kind
	// Target is a path, which may be relative or hold a glob, an address, or a name.
	Target string
}

// Held reports whether only a person can allow the effect.
func (e Effect) Held() bool { return slices.Contains(heldKinds, e.Kind) }

// OnFile reports whether the target is a path.
func (e Effect) OnFile() bool { return slices.Contains(fileKinds, e.Kind) }

// Description is what the table says of a command.
type Description struct {
	// Preset names the presets that vouch for the program, with blanks between them.
	Preset string
	// Words are the program, its subcommands and its tasks, with no flags.
	Words []string
	// Depth is how many of Words are the program and its subcommands.
	Depth   int
	Effects []Effect
	// Undescribed says why Effects may be incomplete, if they may.
	Undescribed string
	// Loose are the words that could name any file or host.
	Loose []string
	// Mentions are texts that look like a path or an address.
	Mentions []string
	// Addresses are the words that no fetch or send names, and that could name a host, as a:b does.
	Addresses []string
	// Destinations are the targets of the effects that receive a copy, a move or a link.
	Destinations map[string]bool
	// Obeyed is the target that stands for the folder where it runs, if it obeys settings there that can start programs.
	Obeyed string
	// Printed are texts that it only prints.
	Printed []string
}

// Does reports whether the command has an effect of one of the kinds.
func (d *Description) Does(kinds ...Kind) bool {
	return slices.ContainsFunc(d.Effects, func(e Effect) bool { return slices.Contains(kinds, e.Kind) })
}

// OnlyUsesFiles reports whether all that the command does is known, and is to read and write files.
// Its other words are then patterns and messages.
func (d *Description) OnlyUsesFiles() bool {
	return d.Undescribed == "" && !slices.ContainsFunc(d.Effects, func(e Effect) bool { return e.Kind == Code || e.Kind != Select && !e.OnFile() })
}

// String spells the description as the table's examples do, which leave out the effects that need no allow.
func (d *Description) String() string {
	if d.Undescribed != "" {
		return "undescribed"
	}
	var effects []string
	for _, e := range d.Effects {
		if e.OnFile() {
			e.Target = path.Clean(e.Target)
		}
		if !slices.Contains([]Kind{Name, Pathspec, MayWrite, Restore}, e.Kind) {
			effects = append(effects, strings.TrimSpace(string(e.Kind)+" "+resource.Readable(e.Target)))
		}
	}
	return joinEffects(effects)
}

func joinEffects(effects []string) string {
	if len(effects) == 0 {
		return "nothing"
	}
	slices.Sort(effects)
	return strings.Join(slices.Compact(effects), "; ")
}
