package webhook

import (
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/models"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Thu, 31 Jan 2030 09:05:00 GMT": 5 * time.Minute, "Thu, 31 Jan 2030 08:59:00 GMT": -time.Minute,
		"99999999999999999999": maxPause, "Fri, 31 Dec 9999 23:59:59 GMT": maxPause, "": 0, "-5": 0, "soon": 0,
	} {
		assert.Equal(t, want, retryAfter(header, now), header)
	}
}

func TestSlackTextFitsOnceEscaped(t *testing.T) {
	for _, piece := range []string{"a", "&", "<", "`", "\u202e", "\U000e0041", "😀", "\n"} {
		long := strings.Repeat(piece, 5000)
		text := slackText(models.WebhookMessage{Headline: long, Quote: long}, "https://gatehouse.example/inbox?request="+models.NewID())
		assert.LessOrEqual(t, len(utf16.Encode([]rune(text))), 4000, "%q", piece)
		assert.Equal(t, 2, strings.Count(text, "```"), "%q", piece)
	}
	assert.Equal(t, "h\n```\n"+strings.Repeat("&amp;", 300)+"\n```\n700 more characters are not shown here.",
		slackText(models.WebhookMessage{Headline: "h", Quote: strings.Repeat("&", 1000)}, ""))
}
