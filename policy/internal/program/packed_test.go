package program

import (
	"crypto/sha256"
	"encoding/json"
	flags "flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var refresh = flags.Bool("refresh", false, "rewrite packed.txt from table/*.yaml")

func TestThePackedTableIsCurrent(t *testing.T) {
	programs, subcommands := map[string]string{}, map[string]string{}
	for _, text := range tableFiles(t) {
		_, err := parse(text)
		require.NoError(t, err)
		entries, err := decode(text)
		require.NoError(t, err)
		for key, e := range entries {
			programs[key] = pack(t, e, subcommands)
		}
	}
	want := sortedLines(programs) + "\n" + sortedLines(subcommands)
	if *refresh {
		require.NoError(t, os.WriteFile("packed.txt", []byte(want), 0o644))
	} else if want != packed {
		t.Fatal("packed.txt does not say what table/*.yaml says: run make generate")
	}
}

// pack returns an entry's JSON, and adds that of each subcommand below it.
func pack(t *testing.T, e *entry, subcommands map[string]string) string {
	if e == nil {
		e = &entry{}
	}
	e.Examples = nil
	for spellings, below := range e.Commands {
		text := pack(t, below, subcommands)
		key := fmt.Sprintf("%.5x", sha256.Sum256([]byte(text)))
		require.Contains(t, []string{"", text}, subcommands[key], "two subcommands have one key")
		subcommands[key], e.Commands[spellings] = text, &entry{Line: key}
	}
	for _, v := range e.When { // A list that is given but empty must not become null, which means that it is not given.
		if v.Operands != nil {
			*v.Operands = append(words{}, *v.Operands...)
		}
		if v.Does != nil {
			*v.Does = append(effectList{}, *v.Does...)
		}
	}
	text, err := json.Marshal(e)
	require.NoError(t, err)
	require.Equal(t, e, unpack(string(text)), "packing loses something")
	return string(text)
}

func sortedLines(texts map[string]string) string {
	var lines strings.Builder
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		lines.WriteString(key + "\t" + texts[key] + "\n")
	}
	return lines.String()
}

func TestEveryShippedSubcommandLoads(t *testing.T) {
	var load func(*node)
	load = func(n *node) {
		for _, command := range n.commands.exact {
			load(command())
		}
	}
	for name, program := range shipped() {
		require.NotPanics(t, func() { load(program().node) }, name)
	}
}
