package gemini

import (
	"errors"
	"path"
	"strings"
	"unicode"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func commandCheck(args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	line := strings.TrimFunc(args.Text("command"), isSpace)
	if !runsAsWritten(line) {
		return nil, errors.New("this line's wrapper would be dropped, and the rest run in another sense; give the command without the wrapper")
	}
	dir, err := folderOf(args)
	if err != nil {
		return nil, err
	}
	if dir != "" && !path.IsAbs(dir) && !path.IsAbs(cwd) {
		return nil, errors.New("the tool's dir_path cannot be resolved; give an absolute path")
	}
	return toolcall.Command(toolcall.Arguments{"command": line}, resolve(cwd, dir))
}

// isSpace is JavaScript's idea of one.
func isSpace(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' || r == '\ufeff' }

var (
	// wrapper matches each start of a line that Gemini CLI may cut off. It looks only at how the first word ends.
	wrapper = lazy.Regexp(`(?i)^(?:(?:\S*/)?(?:ba|z)?sh -c |` +
		`(?:["'].*|\S*[/\\])?(?:cmd|powershell|pwsh)(?:\.exe)?["']?(?: [-/]\w+)* (?:/c|-c|-command) )`)
	// quotedScript is the form that means the same with the wrapper or without.
	quotedScript = lazy.Regexp(`(?s)^(?:/usr(?:/local)?|/opt/homebrew)?(?:/bin/)?(?:ba|z)?sh[ \t]+-c[ \t]+(["'].*)$`)
	unquoted     = strings.NewReplacer(`"`, "", `'`, "", `\`, "")
)

// runsAsWritten reports whether a line does what a shell would read in it. Gemini CLI cuts off a leading
// "sh -c", "cmd /c" or "pwsh -c" and gives the rest to bash, so `sh -c cat key` reads the key.
func runsAsWritten(line string) bool {
	if !isWrapped(line) {
		return true
	}
	script := quotedScript.FindStringSubmatch(line)
	if script == nil || len(script[1]) < 2 {
		return false
	}
	// It does the same to the script, and trims spaces there that a shell would keep.
	inner := strings.Trim(unquoted.Replace(script[1]), " \t\n")
	return inner == strings.TrimFunc(inner, isSpace) && !isWrapped(inner)
}

func isWrapped(line string) bool {
	return wrapper.MatchString(strings.Join(strings.FieldsFunc(line, isSpace), " "))
}
