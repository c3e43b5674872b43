package policy

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// usualHomes are where systems keep homes, in lower case. A * is any one name, and the first is any root.
var usualHomes = [...]string{
	"*/root", "*/home/*", "*/users/*", "*/var/root", "*/private/var/root", "*/var/home/*", "*/usr/home/*", "*/export/home/*",
	"*/system/volumes/data/users/*", "*/mnt/c/users/*",
}

// CoversAHome reports whether a prefix is a whole home folder, or lies above
// one, as / does. It knows the usual places of homes, and no links.
func (p Prefix) CoversAHome() bool {
	pattern, err := p.compile(false)
	if err != nil || p.Type != FileAccess || pattern.All {
		return false
	}
	folder := pattern.Sample().Path.Segments
	if folder[0] == resource.HomeRoot {
		return len(folder) == 1
	}
	return slices.ContainsFunc(usualHomes[:], func(home string) bool {
		names := strings.Split(home, "/")
		return len(folder) <= len(names) && slices.EqualFunc(folder, names[:len(folder)], func(name, usual string) bool {
			return usual == "*" || strings.EqualFold(name, usual)
		})
	})
}
