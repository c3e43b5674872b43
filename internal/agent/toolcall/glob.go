package toolcall

import (
	"errors"
	"path"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// wandering matches the wildcard end of a glob that can leave the folder where it starts.
var wandering = lazy.Regexp(`(^|[/\\{,])\.\.([/\\,}]|$)|^\{(.*,)?[/\\~]`)

// GlobStart returns the folder that holds all that a pattern can match, when it is looked for in dir.
func GlobStart(dir, pattern string) (string, error) {
	start, _ := path.Split(pattern[:strings.IndexAny(pattern+"*", "*?[{")])
	switch {
	case wandering.MatchString(pattern[len(start):]):
		return "", errors.New("the pattern may leave its folder; give the folder as the path")
	case start == "":
		return dir, nil
	case IsAnchored(start) || strings.Contains(start, ":/") && !strings.HasPrefix(start, "./"):
		return start, nil
	}
	return dir + "/" + start, nil
}
