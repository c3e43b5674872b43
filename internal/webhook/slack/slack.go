// Package slack puts requests to people as direct messages, and takes their answers over Socket Mode.
// It follows the request clock from behind, so no check waits for Slack.
package slack

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// DefaultAPIURL is that of commercial Slack.
const DefaultAPIURL = slackapi.APIURL

const (
	pollInterval = time.Second
	callTimeout  = 10 * time.Second
	senders      = 4
)

// Config has no tokens where Slack is not used.
type Config struct {
	AppToken, BotToken string
	APIURL             string
}

func (c Config) enabled() bool { return c.AppToken != "" || c.BotToken != "" }

// Check refuses a Config that cannot work. It never quotes a token.
func (c Config) Check() error {
	switch {
	case !c.enabled():
		return nil
	case !strings.HasPrefix(c.AppToken, "xapp-"):
		return errors.New("GATEHOUSE_SLACK_APP_TOKEN must be the app-level token, which starts with xapp-")
	case !strings.HasPrefix(c.BotToken, "xoxb-"):
		return errors.New("GATEHOUSE_SLACK_BOT_TOKEN must be the bot token, which starts with xoxb-")
	case !keepsTokensPrivate(c.APIURL):
		return errors.New("--slack-api-url must start with https://, or with http:// and a loopback address")
	}
	return nil
}

func keepsTokensPrivate(apiURL string) bool {
	parsed, err := url.Parse(apiURL)
	if err != nil || parsed.Host == "" {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname()) // A name gives the zero address.
	isLocal := address.IsLoopback() || parsed.Hostname() == "localhost"
	return parsed.Scheme == "https" || parsed.Scheme == "http" && isLocal
}

func (c Config) client(transport http.RoundTripper) *slackapi.Client {
	return slackapi.New(c.BotToken, slackapi.OptionAppLevelToken(c.AppToken), slackapi.OptionAPIURL(strings.TrimRight(c.APIURL, "/")+"/"),
		slackapi.OptionHTTPClient(&http.Client{
			Transport: transport, Timeout: callTimeout,
			// A redirect would carry the token along.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}))
}

// Service links users to Slack accounts, and keeps their messages true.
type Service struct {
	db        *postgres.DB
	approvals *approval.Service
	config    Config
	api       *slackapi.Client
	publicURL string
	// changed rings when a request has changed, and stale when a message may need sending.
	changed, stale postgres.Alarm
}

// New returns a Service. Messages link to publicURL, if it is not empty.
func New(db *postgres.DB, listener *postgres.Listener, approvals *approval.Service, config Config, publicURL string) *Service {
	s := &Service{
		db: db, approvals: approvals, config: config, api: config.client(http.DefaultTransport), publicURL: publicURL,
		changed: postgres.NewAlarm(), stale: postgres.NewAlarm(),
	}
	listener.Handle(approval.RequestsChannel, s.changed.Ring)
	return s
}

// Run sends messages and takes answers until ctx ends. Without tokens it returns at once.
func (s *Service) Run(ctx context.Context) {
	if !s.config.enabled() {
		return
	}
	var loops sync.WaitGroup
	loops.Go(func() { s.changed.Loop(ctx, pollInterval, "queue Slack messages", s.catchUp) })
	for range senders {
		loops.Go(func() { s.stale.Loop(ctx, time.Minute, "send Slack messages", s.sendStale) })
	}
	s.listen(ctx)
	loops.Wait()
}
