package program

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// packed is table/*.yaml, as `make generate` writes it for a hook, which starts anew for each call and has no
// time to parse YAML. A line is a key, a tab and an entry in JSON. Programs come first, under their
// spellings. After an empty line come the subcommands, each under a hash.
//
//go:embed packed.txt
var packed string

// shipped reads a program's line only when it is needed.
var shipped = sync.OnceValue(func() map[string]func() *root {
	index := map[string]func() *root{}
	for line := range strings.Lines(packed) {
		key, text, isProgram := strings.Cut(line, "\t")
		if !isProgram {
			break
		}
		spellings := strings.Fields(key)
		load := sync.OnceValue(func() *root { return sound(compileProgram(spellings[0], unpack(text))) })
		for _, name := range spellings {
			index[name] = load
		}
	}
	return index
})

func unpackLine(key string) *entry {
	_, rest, _ := strings.Cut(packed, "\n"+key+"\t")
	text, _, _ := strings.Cut(rest, "\n")
	return unpack(text)
}

func unpack(text string) *entry {
	e := &entry{}
	return sound(e, json.Unmarshal([]byte(text), e))
}

// sound is for what is compiled in, all of which a test loads.
func sound[T any](value T, err error) T {
	if err != nil {
		panic("policy: the program table is broken: " + err.Error())
	}
	return value
}
