package mcpconfig

import (
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// Read is Entry for a file of JSON. For one that cannot be read it returns the error, which no Gateway is.
func Read(file string, keys ...string) any {
	content, err := settings.ReadJSON(file)
	if err != nil {
		return err
	}
	return Entry(content, keys...)
}

// Entry decodes the value under the keys, or returns nil. As in the agents, the last of two equal keys counts.
func Entry(in gjson.Result, keys ...string) (entry any) {
	for _, wanted := range keys {
		var last gjson.Result
		in.ForEach(func(key, value gjson.Result) bool {
			if key.Str == wanted {
				last = value
			}
			return true
		})
		in = last
	}
	if err := json.Unmarshal([]byte(in.Raw), &entry); err != nil && in.Exists() {
		return err
	}
	return entry
}

// Expand fills in the variables in the entries' addresses. The agent may have had other values, so only its own word on the address makes them sure.
func Expand(entries []any) []any {
	for _, entry := range entries {
		fields, _ := entry.(map[string]any)
		for _, key := range addressKeys {
			if address, isText := fields[key].(string); isText {
				fields[key] = settings.Expand(address)
			}
		}
	}
	return entries
}

// Given is Entry for a flag's value, which is JSON, or else names a file from a folder.
func Given(value, folder string, keys ...string) any {
	if gjson.Valid(value) {
		return Entry(gjson.Parse(value), keys...)
	}
	if !filepath.IsAbs(value) {
		value = filepath.Join(folder, value)
	}
	return Read(value, keys...)
}
