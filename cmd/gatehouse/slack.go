package main

import (
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gatehouse-agents/gatehouse/internal/webhook/slack"
)

// slackFlags has none for the tokens, since other users can read a command line.
func slackFlags(flags *pflag.FlagSet, config *slack.Config) {
	config.AppToken = strings.TrimSpace(os.Getenv("GATEHOUSE_SLACK_APP_TOKEN"))
	config.BotToken = strings.TrimSpace(os.Getenv("GATEHOUSE_SLACK_BOT_TOKEN"))
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.APIURL, "slack-api-url", slack.DefaultAPIURL, "`URL` of Slack's Web API, used with GATEHOUSE_SLACK_APP_TOKEN and GATEHOUSE_SLACK_BOT_TOKEN")
	})
}
