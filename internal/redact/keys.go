package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

var (
	// secretNames end the keys whose values are secrets, whatever their case and separators.
	secretNames = strings.Fields(`password passwords passwd pwd passphrase passcode secret secrets token jwt bearer auth authorization
		cookie cookies credential credentials mnemonic otp cardnumber cvv cvc apikey apikeys accesstokens accesskey secretkey privatekey
		signingkey encryptionkey masterkey sshkey authkey accountkey licensekey subscriptionkey`)
	// secretForms may follow such a name, as in SecretString.
	secretForms = strings.Fields("value string hash base confirm confirmation")
	// secretEnds need their separator or their case: bypass and sort_key are no secrets.
	secretEnds = strings.Fields("_pass _PASS Pass _KEY")
	// labels say which secret is meant, or what it is for, so they stay readable inside one.
	labels = strings.Fields("name username type role roles scope scopes host domain")
)

func isSecretName(key string) bool {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
	for _, form := range secretForms {
		letters = strings.TrimSuffix(letters, form)
	}
	return letters == "pass" || endsInAny(letters, secretNames) || endsInAny(key, secretEnds)
}

func endsInAny(text string, ends []string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}

func isLabel(key string) bool { return slices.Contains(labels, strings.ToLower(key)) }

// namesASecret finds a pair such as {"name": "API_KEY", "value": "…"}.
func namesASecret(object gjson.Result) (names bool) {
	object.ForEach(func(key, member gjson.Result) bool {
		names = (strings.EqualFold(key.Str, "name") || strings.EqualFold(key.Str, "key")) && isSecretName(member.Str)
		return !names
	})
	return names
}
