package hermes

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

const maxCopySize = 256 << 20

// copiedNames are all that a copy takes: never memories, sessions, state or gateway files.
var copiedNames = []string{configFile, envFile, soulFile, skillsFolder}

// gateways are the services through which Hermes talks as its owner.
const gateways = `telegram|discord|slack|whatsapp|signal|matrix|mattermost|email|sms|twilio|dingtalk|feishu|wecom|weixin|qq|qqbot|` +
	`bluebubbles|teams|line|irc|google_chat|yuanbao|hass|homeassistant|webhook|api_server|gateway`

var (
	gatewayVariable = lazy.Regexp(`(?i)^(` + gateways + `)_|_BOT_TOKEN$`)
	secretKey       = lazy.Regexp(`(?i)((api|access|secret)[_-]?key|token|secret|password|authorization)$`)
	uncopiedKey     = lazy.Regexp(`^(command_allowlist|platforms|` + gateways + `)$`)
	uncopiedInText  = lazy.Regexp(`(?i)\b(command_allowlist|platforms|` + gateways + `)(_\w+)?["']?\s*:|\x00`)
)

const (
	whyPrivate   = "only config.yaml, .env, SOUL.md and skills/ are copied"
	whyNotPlain  = "a link or a special file"
	whyCache     = "version control, an archive or a cache"
	whyMessaging = "messaging belongs to the profile's first owner"
	whyAllowlist = "it would skip approvals"
)

type copier struct {
	source     fs.FS
	target     *os.Root // nil writes nothing
	withoutEnv bool
	room       int64
	Report
}

func (c *copier) copyAll() error {
	var seen int
	return fs.WalkDir(c.source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if seen++; seen > maxEntries {
			return tooManyEntries()
		}
		if why := whyLeftOut(name, entry); why != "" {
			if !entry.IsDir() {
				c.leaveOut(name, why)
				return nil
			}
			c.leaveOut(name+"/", why)
			return fs.SkipDir
		}
		return c.copy(name, entry)
	})
}

func whyLeftOut(name string, entry fs.DirEntry) string {
	top := !strings.Contains(name, "/")
	isCache := slices.Contains([]string{".git", ".archive", "__pycache__"}, entry.Name()) || strings.HasSuffix(entry.Name(), "_cache")
	switch {
	case top && !slices.Contains(copiedNames, name):
		return whyPrivate
	case !entry.IsDir() && !entry.Type().IsRegular():
		return whyNotPlain
	case top && entry.IsDir() != (name == skillsFolder):
		return whyPrivate
	case entry.IsDir() && isCache:
		return whyCache
	case entry.IsDir() && strings.Count(name, "/") > maxNesting:
		return "it is nested too deeply"
	}
	return ""
}

func (c *copier) leaveOut(what, why string) { c.LeftOut = append(c.LeftOut, Omission{what, why}) }

func (c *copier) copy(name string, entry fs.DirEntry) error {
	switch {
	case entry.IsDir() && c.target == nil:
		return nil
	case entry.IsDir():
		return c.target.Mkdir(name, 0o700)
	case name == configFile:
		return c.copyConfig()
	case name == envFile && c.withoutEnv:
		return nil
	case name == envFile:
		return c.copyEnv()
	}
	file, err := c.source.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return c.write(name, file, 0o600|info.Mode()&0o100) // a skill's scripts stay executable
}

func (c *copier) copyConfig() error {
	data, err := readText(c.source, configFile)
	if err != nil {
		return err
	}
	config, err := yamledit.Parse(data)
	if err != nil {
		if uncopiedInText.Match(data) { // it cannot be taken out of a file that does not parse
			return configError(err)
		}
		c.ConfigProblem = configError(err).Error()
		return c.write(configFile, strings.NewReader(string(data)), 0o600)
	}
	for pair := range slices.Chunk(config.Get().Content, 2) {
		key, why := pair[0].Value, whyMessaging
		if !uncopiedKey.MatchString(key) && !gatewayVariable.MatchString(key) {
			continue
		}
		if err := config.Delete(key); err != nil {
			return configError(err)
		}
		if key == "command_allowlist" {
			why = whyAllowlist
		}
		c.leaveOut(key+" in "+configFile, why)
	}
	c.ConfigSecrets = secretsIn(config.Get(), "")
	return c.write(configFile, strings.NewReader(string(config.Bytes())), 0o600)
}

// secretsIn lists the paths at and below a value that hold a secret itself, not a ${VARIABLE} for one.
func secretsIn(value *yaml.Node, path string) (paths []string) {
	if value.ShortTag() == "!!str" && secretKey.MatchString(path) && value.Value != "" && !strings.Contains(value.Value, "${") {
		return []string{path[1:]}
	}
	for i, item := range value.Content {
		if value.Kind == yaml.SequenceNode {
			paths = append(paths, secretsIn(item, path+"."+strconv.Itoa(i))...)
		} else if i%2 == 1 {
			paths = append(paths, secretsIn(item, path+"."+value.Content[i-1].Value)...)
		}
	}
	return paths
}

func (c *copier) copyEnv() error {
	variables, err := loadEnv(c.source)
	if err != nil {
		return err
	}
	for _, name := range variables.names() {
		if gatewayVariable.MatchString(name) {
			c.leaveOut(name+" in "+envFile, whyMessaging)
		}
	}
	variables = variables.without(gatewayVariable.MatchString)
	c.EnvNames = variables.names()
	return c.write(envFile, strings.NewReader(string(variables)), 0o600)
}

func (c *copier) write(name string, content io.Reader, mode fs.FileMode) (err error) {
	out := io.Discard
	if c.target != nil {
		file, createErr := c.target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		out = file
	}
	size, err := io.Copy(out, io.LimitReader(content, c.room+1))
	if c.room -= size; c.room < 0 {
		return fault.LimitExceeded.New("the profile's skills are larger than %d MiB; remove their large files", maxCopySize>>20)
	}
	c.Copied = append(c.Copied, name)
	return err
}
