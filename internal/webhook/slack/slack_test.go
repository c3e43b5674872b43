package slack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckNamesWhatIsWrongAndQuotesNoToken(t *testing.T) {
	const app, bot = "xapp-secret", "xoxb-secret"
	for _, config := range []Config{{}, {app, bot, DefaultAPIURL}, {app, bot, "http://127.0.0.1:9/api"}, {app, bot, "http://[::1]/"}} {
		require.NoError(t, config.Check())
	}
	for config, cause := range map[Config]string{
		{app, "", DefaultAPIURL}:                "GATEHOUSE_SLACK_BOT_TOKEN",
		{"", bot, DefaultAPIURL}:                "GATEHOUSE_SLACK_APP_TOKEN",
		{bot, app, DefaultAPIURL}:               "GATEHOUSE_SLACK_APP_TOKEN",
		{app, bot, "http://slack.example/api/"}: "--slack-api-url",
		{app, bot, "slack.example"}:             "--slack-api-url",
	} {
		err := config.Check()
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "secret")
	}
}
