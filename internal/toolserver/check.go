package toolserver

import (
	"cmp"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

const (
	maxServers = 50
	maxName    = 40
	maxToken   = 8 << 10
)

// A name has no __, which agents put between a server's name and a tool's.
var serverName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_][a-z0-9]+)*$`)

func checkName(name string) error {
	if len(name) > maxName || !serverName.MatchString(name) {
		return fault.InvalidInput.New("%.60q cannot name a tool server: use up to %d lower-case letters and digits, starting with a letter, with a single - or _ between words, such as my-notes", name, maxName)
	}
	if name == "gatehouse" {
		return fault.InvalidInput.New("gatehouse is the name of the MCP server that hosted runs get; choose another")
	}
	for _, skill := range seeds.BuiltinSkills() {
		if plain(skill.Name) == plain(name) {
			return fault.InvalidInput.New("%s is the name of a built-in skill; choose another", skill.Name)
		}
	}
	return nil
}

var underscores = strings.NewReplacer("-", "_", ".", "_")

// plain is what is left of a name when agents have respelled it, and a deny has taken it in any letter case.
func plain(name string) string { return underscores.Replace(strings.ToLower(name)) }

func checkRoom(db *gorm.DB, name string) error {
	var taken []string
	if err := db.Model(&models.ToolServer{}).Pluck("name", &taken).Error; err != nil {
		return err
	}
	for _, other := range taken {
		if plain(other) == plain(name) {
			return fault.Conflict.New("there is already a tool server %s; change that one, or choose another name", other)
		}
	}
	if len(taken) >= maxServers {
		return fault.LimitExceeded.New("there can be %d tool servers; delete one first", maxServers)
	}
	return nil
}

// tidy drops the spaces and line ends that come with pasted text, and checks the rest. Its errors quote no secret.
func tidy(server *models.ToolServer) error {
	server.URL, server.BearerToken, server.Description = strings.TrimSpace(server.URL), strings.TrimSpace(server.BearerToken), strings.TrimSpace(server.Description)
	err := cmp.Or(input.Text("url", server.URL, input.MaxNote), input.Text("bearerToken", server.BearerToken, maxToken), input.Text("description", server.Description, input.MaxNote))
	switch {
	case err != nil:
		return err
	case !input.IsWebURL(server.URL):
		return fault.InvalidInput.New("url must start with https:// or http://, and name a host")
	case !input.IsServerURL(server.URL):
		return fault.InvalidInput.New("url cannot hold a user or a password; give the credential as bearerToken")
	case strings.ContainsFunc(server.BearerToken, func(r rune) bool { return r <= ' ' || r > '~' }):
		return fault.InvalidInput.New("bearerToken must be the token alone, in ASCII with no spaces; leave out the word Bearer")
	}
	return nil
}
