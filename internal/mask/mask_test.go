package mask

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSecrets(t *testing.T) {
	filler := strings.Repeat("A1b2", 9)
	for text, want := range map[string]string{
		"https://bot:p@ss@git.example/a@b":                    "https://bot:***@git.example/a@b",
		"redis://:pass@cache.example":                         "redis://:***@cache.example",
		"login ghp_" + filler + " && make":                    "login ghp_*** && make",
		"use sk-ant-" + filler:                                "use sk-***",
		"AKIA" + strings.Repeat("A1", 8):                      "AKIA***",
		"eyJ" + filler + "." + filler + ".sig":                "eyJ***",
		`curl -H "Authorization: Bearer abc" example.com`:     `curl -H "Authorization: Bearer ***" example.com`,
		"curl -u bot:pass example.com":                        "curl -u bot:*** example.com",
		"https://example.com/?access_token=abc&page=2":        "https://example.com/?access_token=***&page=2",
		"PGPASSWORD='abc' psql":                               "PGPASSWORD='***' psql",
		"-----BEGIN RSA PRIVATE KEY-----\n" + filler + "\n--": "-----BEGIN RSA PRIVATE KEY-----***--",
	} {
		assert.Equal(t, want, Secrets(text))
	}
}

// An agent must not be able to hide what it did by dressing it as a secret.
func TestSecretsLeavesActionsVisible(t *testing.T) {
	for _, text := range []string{
		"https://example.com:8080/@team/widget",
		"https://example.com:8080?to=a@other.example",
		"https://example.com:8080#@other.example",
		"echo a://b:c;rm x;echo @",
		"TOKEN=$(rm x) make",
		"task-runner-with-a-rather-long-name",
	} {
		assert.Equal(t, text, Secrets(text))
	}
	for _, text := range []string{"TOKEN=x;reboot", "echo a://b:&reboot&@c", "echo a://b:$(reboot)@c", "-----BEGIN PRIVATE KEY-----\nreboot\n"} {
		assert.Contains(t, Secrets(text), "reboot")
	}
}
