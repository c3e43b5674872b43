package shell

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// maxDirs bounds the directories that a command is judged in.
const maxDirs = 6

// Place is where a command may run.
type Place struct {
	Dirs   []string // every directory that it may be; "" is an unknown one
	Former []string // others that denies test: where it would be had a cd failed, or where -C leads
}

var unknownPlace = Place{Dirs: []string{""}}

// outcome is where the shell is after a command succeeds, and after it fails.
type outcome struct{ ok, failed Place }

func stay(at Place) outcome { return outcome{at, at} }

func (o outcome) either() Place { return o.ok.or(o.failed) }

func (p Place) or(other Place) Place {
	return Place{Dirs: union(p.Dirs, other.Dirs), Former: union(p.Former, other.Former)}
}

func (p Place) same(other Place) bool { return slices.Equal(p.Dirs, other.Dirs) }

// entered is p for a command that does run, even if only after a failed cd.
func (p Place) entered() Place {
	switch {
	case len(p.Dirs) > 0:
		return p
	case len(p.Former) > 0:
		return Place{Dirs: p.Former}
	}
	return unknownPlace
}

func union(a, b []string) []string {
	for _, dir := range b {
		if !slices.Contains(a, dir) {
			a = append(slices.Clip(a), dir)
		}
	}
	if len(a) > maxDirs {
		return union([]string{""}, a[len(a)-maxDirs+1:])
	}
	return a
}

// move is the place after changing to target.
func (p Place) move(target Word) Place {
	resolve := func(from []string) (dirs []string) {
		for _, dir := range from {
			if path := resource.ParsePath(target.Text, dir); path.Unclear == "" && len(path.Text) <= MaxPath {
				dirs = union(dirs, []string{path.Text})
			} else {
				dirs = union(dirs, unknownPlace.Dirs)
			}
		}
		return dirs
	}
	moved := Place{Dirs: resolve(p.Dirs)}
	if !resource.IsAbsolute(target.Text) {
		moved.Former = resolve(p.Former)
	}
	return moved
}

// forArguments adds the directories that a program's -C option moves to.
func (p Place) forArguments(program string, args []Word) Place {
	if program != "git" && program != "make" && program != "tar" && program != "go" {
		return p
	}
	moved, moves := p, 0
	for i := 1; i < len(args) && moves < maxDirs; i++ {
		if option := args[i-1].Text; option == "-C" || option == "--directory" {
			moved, moves = moved.move(args[i]), moves+1
			p.Former = union(p.Former, moved.Dirs)
		}
	}
	return p
}

// changeDirectory is the outcome of cd, pushd or popd.
func changeDirectory(words []Word, at Place) outcome {
	lost := Place{Dirs: unknownPlace.Dirs, Former: union(at.Dirs, at.Former)}
	args := words[1:]
	for len(args) > 0 && slices.Contains([]string{"-L", "-P", "-e", "--"}, args[0].Text) {
		args = args[1:]
	}
	switch {
	case len(args) == 0 && words[0].Text == "cd":
		args = []Word{{Text: "~"}}
	case len(args) != 1 || words[0].Text == "popd" || args[0].Splits || strings.HasPrefix(args[0].Text, "-") || strings.HasPrefix(args[0].Text, "+"):
		return stay(lost)
	}
	return outcome{ok: at.move(args[0]), failed: Place{Former: lost.Former}}
}
