package hermes

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

// valueForm is what a setting accepts. None admits $, since Hermes would expand ${A_SECRET}.
type valueForm struct {
	pattern *lazy.Pattern
	wanted  string
	node    func(string) *yaml.Node
}

// admits counts the length itself: a bounded repeat of \pL takes 15 ms to compile, at each start of a hook or a sandbox.
func (f valueForm) admits(value string) bool {
	return utf8.RuneCountInString(value) <= 200 && f.pattern.MatchString(value)
}

var (
	nameForm     = valueForm{lazy.Regexp(`^[\pL\pN@][\pL\pN ._:/@+-]*$`), "a name of letters, digits and . _ : / @ + -", yamledit.String}
	countForm    = valueForm{lazy.Regexp(`^[1-9]\d{0,8}$`), "a whole number above 0", yamledit.Bare}
	fractionForm = valueForm{lazy.Regexp(`^0\.\d{1,4}$`), "a fraction such as 0.5", yamledit.Bare}
	switchForm   = valueForm{lazy.Regexp(`^(true|false|True|False|TRUE|FALSE)$`), "true or false", yamledit.Bare}
)

// safeKeys start no program, skip no approval and send a key to no address of the editor's choosing.
var safeKeys = map[string]valueForm{
	"model.default":          nameForm,
	"model.provider":         nameForm,
	"model.context_length":   countForm,
	"model.max_tokens":       countForm,
	"agent.max_turns":        countForm,
	"agent.reasoning_effort": nameForm,
	"compression.enabled":    switchForm,
	"compression.threshold":  fractionForm,
	"display.personality":    nameForm,
	"terminal.timeout":       countForm,
	"timezone":               nameForm,
}

// Setting is a key of config.yaml or a name in .env. A nil Value is unset.
type Setting struct {
	Key   string
	Value *string
}

// Config is what can be edited in a profile, without any secret.
type Config struct {
	Soul        string
	Settings    []Setting
	APIKeyNames []string
}

// ConfigChange leaves alone what it does not name.
type ConfigChange struct {
	Soul     *string
	Settings []Setting
	APIKeys  []Setting
}

// Config reads SOUL.md, the safe keys and the names of the API keys.
// A file that cannot be read counts as empty, so that the others can still be edited.
func (h Home) Config() (Config, error) {
	return view(h, func(files fs.FS) (Config, error) { return readConfig(files, nil), nil })
}

// readConfig prefers the pending texts, by file name, to those on disk.
func readConfig(files fs.FS, pending map[string][]byte) Config {
	text := func(name string) []byte {
		if data, ok := pending[name]; ok {
			return data
		}
		if data, err := readText(files, name); err == nil {
			return data
		}
		return nil
	}
	config := Config{Soul: displayText(text(soulFile))}
	variables, _ := parseEnv(text(envFile))
	config.APIKeyNames = slices.DeleteFunc(variables.names(), func(name string) bool { return !apiKeyName.MatchString(name) })
	document, err := yamledit.Parse(text(configFile))
	for _, key := range slices.Sorted(maps.Keys(safeKeys)) {
		setting := Setting{Key: key}
		if err == nil {
			setting.Value = settingValue(document, key)
		}
		config.Settings = append(config.Settings, setting)
	}
	return config
}

func settingValue(document *yamledit.Document, key string) *string {
	value := document.Get(strings.Split(key, ".")...)
	if key == "model.default" && value == nil {
		value = document.Get("model") // "model: NAME" is short for it
	}
	if yamledit.IsNull(value) || value.Kind != yaml.ScalarNode {
		return nil
	}
	return new(displayText([]byte(value.Value)))
}

// UpdateConfig applies a change. It writes nothing when any part of it is refused.
func (h Home) UpdateConfig(ctx context.Context, change ConfigChange, commit Commit[Config]) (after Config, err error) {
	if err := change.check(); err != nil {
		return Config{}, err
	}
	err = h.edit(ctx, func(files plainFS) error {
		texts, err := change.render(files)
		if err != nil {
			return err
		}
		for name, text := range texts {
			if err := checkSize(name, len(text)); err != nil {
				return err
			}
		}
		after = readConfig(files, texts)
		return commit(readConfig(files, nil), after, func() (err error) {
			for name, text := range texts {
				err = errors.Join(err, files.writeText(name, text))
			}
			return err
		})
	})
	return after, err
}

const maxChanges = 32

func (c ConfigChange) check() error {
	if len(c.Settings)+len(c.APIKeys) > maxChanges {
		return fault.LimitExceeded.New("a change can name at most %d keys; send fewer", maxChanges)
	}
	for _, setting := range c.Settings {
		form, safe := safeKeys[setting.Key]
		if !safe {
			return fault.InvalidInput.New("%.60q cannot be edited here; the keys that can are %s", setting.Key, strings.Join(slices.Sorted(maps.Keys(safeKeys)), ", "))
		}
		if setting.Value != nil && !form.admits(strings.TrimSpace(*setting.Value)) {
			return fault.InvalidInput.New("%s must be %s, or null to remove it", setting.Key, form.wanted)
		}
	}
	for _, key := range c.APIKeys {
		if err := checkAPIKey(key); err != nil {
			return err
		}
	}
	if c.Soul != nil {
		return checkText(soulFile, *c.Soul)
	}
	return nil
}

// render returns the new text of each file that the change touches.
func (c ConfigChange) render(files fs.FS) (map[string][]byte, error) {
	texts := map[string][]byte{}
	if c.Soul != nil {
		texts[soulFile] = []byte(*c.Soul)
	}
	if len(c.Settings) > 0 {
		document, err := loadConfig(files)
		if err != nil {
			return nil, err
		}
		for _, setting := range c.Settings {
			if err := applySetting(document, setting); err != nil {
				return nil, configError(err)
			}
		}
		texts[configFile] = document.Bytes()
	}
	if len(c.APIKeys) > 0 {
		variables, err := loadEnv(files)
		if err != nil {
			return nil, err
		}
		for _, key := range c.APIKeys {
			variables = variables.with(key.Key, key.Value)
		}
		texts[envFile] = []byte(variables)
	}
	return texts, nil
}

func applySetting(document *yamledit.Document, setting Setting) error {
	path := strings.Split(setting.Key, ".")
	if model := document.Get("model"); path[0] == "model" && !yamledit.IsNull(model) && model.Kind == yaml.ScalarNode {
		if err := document.Set(path[:1], yamledit.Pair("default", model)); err != nil {
			return err
		}
	}
	if setting.Value == nil {
		return document.Delete(path...)
	}
	return document.Set(path, safeKeys[setting.Key].node(strings.TrimSpace(*setting.Value)))
}
