package hermes

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// sessionKey stands for what a session began with. Hermes restores a session's
// system prompt and model, so a conversation gets a new one when these change.
type sessionKey string

func sessionKeyOf(s *agent.Stage) (sessionKey, error) {
	return view(runHome(s), func(files fs.FS) (sessionKey, error) {
		skills, err := scanSkills(files)
		names := []string{configFile, soulFile}
		for _, skill := range skills {
			if skill.Enabled {
				names = append(names, skill.file())
			}
		}
		sum := sha256.New()
		_, _ = fmt.Fprintf(sum, "%q %q\n", s.Config.Model, s.ModelURL())
		for _, name := range names {
			text, _ := read(files, name, maxTextSize) // What cannot be read counts as empty.
			_, _ = fmt.Fprintf(sum, "%q %d\n%s", name, len(text), text)
		}
		return sessionKey(fmt.Sprintf(" %x", sum.Sum(nil)[:16])), err
	})
}

// seal returns what the server keeps for a session's id.
func (k sessionKey) seal(id string) string {
	if id == "" {
		return ""
	}
	return id + string(k)
}

// open returns the id of a session that may go on, or "".
func (k sessionKey) open(kept string) string {
	if id, same := strings.CutSuffix(kept, string(k)); same {
		return id
	}
	return ""
}
