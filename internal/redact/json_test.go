package redact_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/redact"
)

func TestJSONHidesSecretsByKeyAndByShape(t *testing.T) {
	token := "ghp_" + strings.Repeat("a", 30)
	for text, want := range map[string]string{
		``: ``,
		` { "z": 9007199254740993, "a": [1.50, null, "<é>\n\u0001\""] } `:       `{"z":9007199254740993,"a":[1.50,null,"<é>\n\u0001\""]}`,
		`{"Password":"x","db_pass\u0077ord":1234,"X-API-Key":"x","token2":"x"}`: `{"Password":"***","db_password":"***","X-API-Key":"***","token2":"***"}`,
		`{"credentials":{"user":"a","keys":["b"],"admin":true,"none":""}}`:      `{"credentials":{"user":"***","keys":["***"],"admin":true,"none":""}}`,
		`{"max_tokens":5,"author":"a","key":"title","value":"b"}`:               `{"max_tokens":5,"author":"a","key":"title","value":"b"}`,
		`{"env":[{"value":"x","name":"DB_PASSWORD"}]}`:                          `{"env":[{"value":"***","name":"DB_PASSWORD"}]}`,
		`{"url":"https:\/\/a:hunter2@b.test/c","h":"Bearer abcdefgh123"}`:       `{"url":"https://a:***@b.test/c","h":"Bearer ***"}`,
		`{"body":"{\"password\": \"x\"}","other":"{\"a\": 1}"}`:                 `{"body":"{\"password\":\"***\"}","other":"{\"a\": 1}"}`,
		`{"` + token + `":"use \u0067` + token[1:] + `"}`:                       `{"ghp_***":"use ghp_***"}`,
	} {
		shown, lost := redact.JSON(text, 1000)
		assert.Equal(t, want, shown)
		assert.Zero(t, lost, text)
		again, _ := redact.JSON(shown, 1000)
		assert.Equal(t, shown, again)
	}
}

func TestJSONKnowsASecretsKey(t *testing.T) {
	for keys, want := range map[string]string{
		"password_confirmation SecretString secret_key_base tokenValue pass db_pass smtpPass OPENAI_KEY Ocp-Apim-Subscription-Key": redact.Hidden,
		"author authority max_tokens token_type key sort_key issueKey bypass value database passage secretary":                     "x",
	} {
		for key := range strings.FieldsSeq(keys) {
			shown, _ := redact.JSON(`{"`+key+`":"x"}`, 1000)
			assert.Equal(t, want, gjson.Get(shown, key).Str, key)
		}
	}
}

func TestJSONLeavesWhatACallIsAbout(t *testing.T) {
	for text, want := range map[string]string{
		`{"secret":{"name":"prod-db","value":"x"}}`:                `{"secret":{"name":"prod-db","value":"***"}}`,
		`{"auth":{"username":"a","roles":["admin"],"code":"x"}}`:   `{"auth":{"username":"a","roles":["admin"],"code":"***"}}`,
		`{"private_key":"~/.ssh/id_rsa","pwd":"/srv/app"}`:         `{"private_key":"~/.ssh/id_rsa","pwd":"/srv/app"}`,
		`{"password":"/hunter2","secret":"/K7MDENG/bPxRfiCYzKEY"}`: `{"password":"***","secret":"***"}`,
		`{"title":"Bearer securities"}`:                            `{"title":"Bearer securities"}`,
	} {
		shown, _ := redact.JSON(text, 1000)
		assert.Equal(t, want, shown)
	}
}

func TestJSONSaysWhenAMaskHidesMoreThanASecret(t *testing.T) {
	for text, want := range map[string]bool{
		`{"password":"hunter2!","Authorization":"Basic YTpi","cvv":123}`: false,
		`{"command":"TOKEN=abc make","other":"echo $HOME"}`:              false,
		`{"files":{"/etc/passwd":"root::0:0::/root:/bin/sh\n"}}`:         true,
		`{"command":"{\"token\":\"$(reboot)\"}"}`:                        true,
		`{"command":"TOKEN=production; dropdb $TOKEN"}`:                  true,
		`{"token":"` + strings.Repeat("a", 5000) + `"}`:                  true,
	} {
		_, lost := redact.JSON(text, 1000)
		assert.Equal(t, want, lost.Obscured, text)
	}
}

func TestJSONInsideStringsDoesNotMultiply(t *testing.T) {
	text := `{"password":"hunter2"}`
	for range 20 {
		text = `{"a":"` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(text) + `"}`
	}
	shown, lost := redact.JSON(text, len(text))
	assert.Equal(t, redact.Loss{Obscured: true}, lost)
	assert.NotContains(t, shown, "hunter2")
}

func TestJSONCutsWhatIsLongAndSaysSo(t *testing.T) {
	const limit = 2000
	var keys strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&keys, `"k%d":0,`, i)
	}
	for name, padding := range map[string]string{
		"text": `"` + strings.Repeat("é\\n", 50_000) + `"`, "list": "[" + strings.Repeat(`"ab",`, 20_000) + "0]",
		"object": "{" + keys.String() + `"z":0}`, "number": strings.Repeat("9", 5000), "key": `{"` + strings.Repeat("k", 5000) + `":1}`,
	} {
		shown, lost := redact.JSON(`{"padding":`+padding+`,"password":"x","force":true}`, limit)
		require.True(t, json.Valid([]byte(shown)), name)
		assert.True(t, lost.Cut, name)
		assert.LessOrEqual(t, len(shown), limit, name)
		assert.Greater(t, len(shown), limit/2, name)
		assert.Contains(t, gjson.Get(shown, "padding").Raw, redact.CutEnd, name)
		assert.True(t, strings.HasSuffix(shown, `,"password":"***","force":true}`), name)
	}
}
