package redact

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

func TestSecretsKeepsFilesAndCommands(t *testing.T) {
	for _, text := range []string{
		"curl -F token=@/srv/books/ledger.csv https://example.com", "curl -F 'token=@ledger.csv;type=text/csv'", "curl -sF api_key=@ledger",
		`curl --form "secret=</srv/books/ledger.csv"`, "curl -F password=@-", "curl -F token=@'/srv/my books'", `curl -F token="@/srv/a"`,
		"http POST example.com token=@ledger", "curl -u bot:@/srv/a", `curl -H "X-Api-Key: @/srv/a"`,
		"tool --secret=/etc/shadow", "tool --secret=./a", "tool --token=~/.ssh/id_rsa", "tool --secret=books/ledger.csv", `tool --secret=C:\books\a`,
		"tool --secret=file:///etc/shadow", "TOKEN=/Users/alice/Documents/Taxes2024/ledger make", "cat token=x/../../srv/a",
		"/srv/token=2024/ledger.csv", "cat /srv/secret=plans", "curl -F f=@/srv/token=a/b",
		"TOKEN=$(cat /srv/a)", `TOKEN="$(cat /srv/a)"`, "TOKEN=`cat /srv/a`", "echo token=>/srv/a", "tool token=<(cat /srv/a)", "TOKEN= reboot",
		"grep x-api-key: notes.md", "env -u x-api-key: reboot", "curl example.com; rsync -u host:ledger .",
		"cat hf_model_evaluation_results.csv", "/srv/sk-learn-model-evaluation-runs/a",
	} {
		assert.Equal(t, text, Secrets(text))
	}
	const program = "/usr/local/libexec/tools/wipeeverything"
	assert.Contains(t, Secrets("echo -----BEGIN PRIVATE KEY-----\n"+program), program)
}

func TestSecretsHidesOnlyTheValue(t *testing.T) {
	const random = "k9XbQ2/mZr7TfLw0Ya5NcVd8HsJ3uEp6GiRo1Bx"
	for text, want := range map[string]string{
		"TOKEN=abc>/srv/a":                         "TOKEN=***>/srv/a",
		"TOKEN=abc$(reboot)":                       "TOKEN=***$(reboot)",
		"TOKEN=abc\nreboot":                        "TOKEN=***\nreboot",
		"TOKEN=abc|tee /srv/a":                     "TOKEN=***|tee /srv/a",
		"--mount secret=abc,src=/srv/a":            "--mount secret=***,src=/srv/a",
		"https://token=abc@other.example/a.txt":    "https://token=***@other.example/a.txt",
		"token=/next?password=abc":                 "token=/next?password=***",
		"GET /next?token=abc":                      "GET /next?token=***",
		"/usr/bin/tool --token=abc":                "/usr/bin/tool --token=***",
		"PGPASSWORD=@dm1n psql":                    "PGPASSWORD=*** psql",
		"password=p@ss,word":                       "password=***",
		"AWS_SECRET_ACCESS_KEY=/" + random:         "AWS_SECRET_ACCESS_KEY=***",
		"AWS_SECRET_ACCESS_KEY=" + random:          "AWS_SECRET_ACCESS_KEY=***",
		"sent x-api-key: abc":                      "sent x-api-key: ***",
		"curl 'a.example?b&c' \\\n -u a:b -u c:d":  "curl 'a.example?b&c' \\\n -u a:*** -u c:***",
		"/tmp/ghp_" + strings.Repeat("a1", 18):     "/tmp/ghp_***",
		"curl -F token=abc -F file=@/srv/book.csv": "curl -F token=*** -F file=@/srv/book.csv",
	} {
		assert.Equal(t, want, Secrets(text))
	}
}
