package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Parse takes text apart.
func Parse(text, cwd string) (Line, error) {
	var line Line
	place := Place{Dirs: []string{cwd}}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return Line{Commands: []Command{{Place: place, Unclear: "it is not valid shell", Hidden: text}}}, nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			command := Command{Place: place}
			for _, arg := range node.Args {
				command.Words = append(command.Words, readWord(arg, text))
			}
			if len(node.Assigns) > 0 || command.Words[0].Dynamic {
				command.Unclear, command.Hidden = "it assigns a variable or its program is an expansion", text
			}
			line.Commands = append(line.Commands, command)
		case *syntax.Redirect:
			line.Redirects = append(line.Redirects, Redirect{Target: readWord(node.Word, text), Place: Place{Dirs: []string{""}}, Read: true, Write: true})
		}
		return true
	})
	return line, nil
}

// Words reads text as the words of one simple command.
func Words(text string) ([]Word, bool) {
	line, err := Parse(text, "")
	if err != nil || len(line.Commands) != 1 || len(line.Redirects) > 0 || line.Commands[0].Unclear != "" {
		return nil, false
	}
	return line.Commands[0].Words, true
}
