package broker

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	separator = "__"
	// maxName leaves room, in the 64 letters that providers allow, for an agent's mcp__gatehouse__.
	maxName = 48
	// maxStem is what is kept of a name that gets a digest.
	maxStem = maxName - len("_12345678")
)

// nameOf returns what the agent calls a server's tool.
func (a *Agent) nameOf(server, tool string) string {
	if !a.Prefixed {
		return tool
	}
	name := server + separator + tool
	if len(name) <= maxName && plain(name) == name && strings.Index(name, separator) == len(server) {
		return name
	}
	// The digest keeps apart the names that are now spelled alike.
	digest := sha256.Sum256([]byte(server + "." + tool))
	return stem(name) + "_" + hex.EncodeToString(digest[:4])
}

// couldBeOf spares a call the readings of other servers.
func (a *Agent) couldBeOf(server, name string) bool {
	return !a.Prefixed || strings.HasPrefix(name, stem(server+separator))
}

func stem(name string) string {
	name = plain(name)
	return name[:min(len(name), maxStem)]
}

// plain replaces the characters that providers refuse in a function's name.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
}
