package e2e

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestAPIPageExample(t *testing.T) {
	t.Parallel()
	assert.Contains(t, Start(t).RunExamples("docs/api.md"), `{"result":"ALLOWED","reason":"approved by user-a"}`)
}

func TestSignInPageExample(t *testing.T) {
	t.Parallel()
	assert.JSONEq(t, `{"data": {"viewer": {"id": "admin", "role": "ADMIN"}}}`, Start(t).RunExamples("docs/sign-in.md"))
}

func TestAuthZENPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	curator := server.User("owner").Curator()
	answer := gjson.Parse(server.RunExamples("docs/authzen.md", "CALLER_ID="+curator.ID, "CALLER_TOKEN="+curator.Token))
	assert.Equal(t, "PENDING", curator.Request(answer.Get("context.requestId").Str).Get("status").Str)
}

func TestWebhooksPageExample(t *testing.T) {
	t.Parallel()
	server, chat := Start(t), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer chat.Close()
	assert.Contains(t, server.RunExamples("docs/webhooks.md", "ADMIN_TOKEN="+server.Admin().Token, "RECEIVER_URL="+chat.URL), `"secret":"whsec_`)
	server.User("owner").Curator().Ask(Shell("make"))
	awaitDeliveries(t, server.Admin(), `[{"eventType": "request.created", "status": "DELIVERED", "lastError": null}]`)
}

func TestRESTPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	switched := gjson.Parse(server.RunExamples("docs/rest.md", "TOKEN="+server.User("user-a").Token))
	assert.Equal(t, []string{"writer", "false"}, Strings(switched.Get("[name,enabled]")))
}

func TestConfigurationPageNamesEveryFlag(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/configuration.md")
	require.NoError(t, err)
	flags := regexp.MustCompile(`(?m)^ +(--[a-z-]+)`).FindAllStringSubmatch(Finish(t, Command(t.Context(), "serve", "--help")).Stdout, -1)
	require.NotEmpty(t, flags)
	for _, flag := range flags {
		assert.Contains(t, string(page), "`"+flag[1]+"`")
	}
}

func TestDocsLinkToPagesAndNameTestsThatExist(t *testing.T) {
	t.Parallel()
	read := func(patterns ...string) map[string]string {
		files := map[string]string{}
		for _, pattern := range patterns {
			paths, err := filepath.Glob(pattern)
			require.NoError(t, err)
			for _, path := range paths {
				text, err := os.ReadFile(path)
				require.NoError(t, err)
				files[path] = string(text)
			}
		}
		return files
	}
	tests := map[string]bool{}
	for _, code := range read("../*/*_test.go", "../*/*/*_test.go", "../internal/*/*/*_test.go", "../internal/*/*/*/*_test.go") {
		for _, name := range regexp.MustCompile(`func (Test\w+)`).FindAllStringSubmatch(code, -1) {
			tests[name[1]] = true
		}
	}
	pages, anchors := read("../*.md", "../docs/*.md"), map[string]bool{}
	for path, text := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(text), -1) {
			anchors[path+"#"+strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-")] = true
		}
	}
	for path, text := range pages {
		for _, name := range regexp.MustCompile("`(Test\\w+)`").FindAllStringSubmatch(text, -1) {
			assert.True(t, tests[name[1]], "%s names %s", path, name[1])
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			_, err := os.Stat(target)
			require.NoError(t, err, path)
			assert.True(t, link[2] == "" || anchors[target+link[2]], "%s links to %s%s", path, link[1], link[2])
		}
	}
}
