package match

import (
	"slices"
	"strings"
)

// What a deny needs to know of common programs. For any other program it
// assumes whichever reading denies more.

// synonyms lists the flags that mean the same, by program or subcommand.
var synonyms = map[string][][]string{
	"":           {{"-f", "--force"}, {"-r", "--recursive"}, {"-R", "--recursive"}},
	"rm":         {{"-r", "-R", "--recursive"}},
	"cp":         {{"-r", "-R", "--recursive"}},
	"sed":        {{"-i", "--in-place"}},
	"make":       {{"-f", "--file", "--makefile"}, {"-E", "--eval"}},
	"sort":       {{"-o", "--output"}},
	"curl":       {{"-X", "--request"}, {"-d", "--data"}, {"-k", "--insecure"}, {"-T", "--upload-file"}, {"-o", "--output"}, {"-F", "--form"}},
	"npm":        {{"-g", "--global"}},
	"kubectl":    {{"-f", "--filename"}, {"-n", "--namespace"}, {"-A", "--all-namespaces"}},
	"docker":     {{"-v", "--volume"}},
	"git push":   {{"-f", "--force", "+"}, {"-d", "--delete", ":"}},
	"git fetch":  {{"-f", "--force", "+"}},
	"git commit": {{"-n", "--no-verify"}},
	"git branch": {{"-d", "--delete"}, {"-m", "--move"}},
	"git tag":    {{"-d", "--delete"}},
}

func spellingsOf(command []string, flag string) []string {
	for depth := min(len(command), 2); depth >= 0; depth-- {
		for _, group := range synonyms[strings.Join(command[:depth], " ")] {
			if slices.Contains(group, flag) {
				return slices.Clip(group)
			}
		}
	}
	return []string{flag}
}

var subcommandAliases = map[string]map[string]string{
	"npm":   {"i": "install", "in": "install", "add": "install", "un": "uninstall", "rm": "uninstall", "remove": "uninstall", "x": "exec", "t": "test", "run-script": "run", "pub": "publish", "publ": "publish", "publi": "publish", "publis": "publish"},
	"pnpm":  {"i": "install", "rm": "remove"},
	"cargo": {"b": "build", "r": "run", "t": "test"},
}

func subcommand(program, word string) string {
	if name, ok := subcommandAliases[program][word]; ok {
		return name
	}
	return word
}

// hasWordFlags reports whether -abc is one flag to the program, not three.
func hasWordFlags(program string) bool {
	switch program {
	case "find", "go", "gofmt", "terraform", "tofu", "java", "openssl", "powershell", "pwsh":
		return true
	}
	return false
}

// takesTargets reports whether the program's words are a list in any order, not subcommands.
func takesTargets(program string) bool {
	switch program {
	case "make", "rm", "mvn", "gradle", "gradlew":
		return true
	}
	return false
}

// takesValue reports whether the word after an option belongs to it.
func takesValue(program, option string, beforeSubcommand bool) certainty {
	switch {
	case option == "--" || option[0] == '+' || strings.Contains(option, "="):
		return no
	case program != "git" || !beforeSubcommand:
		return maybe
	}
	switch option {
	case "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env":
		return yes
	case "-p", "-P", "--paginate", "--no-pager", "--bare", "--no-optional-locks":
		return no
	}
	return maybe
}

// takesText reports whether the word after an option is surely its value, and
// so is no flag whatever it holds.
func takesText(program, option string) bool {
	switch program {
	case "git":
		return option == "--message" || option == "--grep" || option == "--author" || option == "-m" || option == "-am"
	case "find":
		return option == "-name" || option == "-iname" || option == "-path" || option == "-regex"
	case "go":
		return option == "-run" || option == "-bench"
	case "rg", "grep":
		return option == "-e" || option == "--regexp"
	}
	return false
}
