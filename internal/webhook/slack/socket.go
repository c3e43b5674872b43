package slack

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"golang.org/x/time/rate"
)

const (
	// ackWithin leaves some of Slack's three seconds for the way back.
	ackWithin = 2500 * time.Millisecond
	// refusedWait follows a refusal that the library takes as final, such as a revoked token.
	refusedWait = time.Minute
)

// listen keeps a connection open until ctx ends. Slack gives each envelope to any one replica.
func (s *Service) listen(ctx context.Context) {
	socket := socketmode.New(s.config.client(paced{rate.NewLimiter(rate.Every(5*time.Second), 5)}))
	var work sync.WaitGroup
	defer work.Wait()
	work.Go(func() { stayConnected(ctx, socket) })
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-socket.Events:
			work.Go(func() { s.handle(ctx, socket, event) })
		}
	}
}

func stayConnected(ctx context.Context, socket *socketmode.Client) {
	for {
		err := socket.RunContext(ctx)
		if ctx.Err() != nil {
			return
		}
		slog.ErrorContext(ctx, "Slack refused the connection; check GATEHOUSE_SLACK_APP_TOKEN and --slack-api-url", "error", err)
		select {
		case <-ctx.Done():
		case <-time.After(refusedWait):
		}
	}
}

// paced spaces out attempts to connect. The library reconnects at once, even when Slack closes every new connection.
type paced struct{ limiter *rate.Limiter }

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (s *Service) handle(ctx context.Context, socket *socketmode.Client, event socketmode.Event) {
	acknowledge := func(reply any) {
		if event.Request == nil || event.Request.EnvelopeID == "" {
			return
		}
		if err := socket.AckCtx(ctx, event.Request.EnvelopeID, reply); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "could not acknowledge an envelope from Slack", "error", err)
		}
	}
	switch data := event.Data.(type) {
	case slackapi.SlashCommand:
		ctx, cancel := context.WithTimeout(ctx, ackWithin)
		defer cancel()
		acknowledge(map[string]any{"response_type": slackapi.ResponseTypeEphemeral, "text": "Gatehouse", "blocks": []slackapi.Block{section(s.command(ctx, data))}})
	case slackapi.InteractionCallback:
		acknowledge(nil)
		s.click(ctx, data)
	case *slackapi.ConnectionErrorEvent:
		if ctx.Err() == nil {
			slog.WarnContext(ctx, "could not connect to Slack; trying again", "error", data.ErrorObj)
		}
	default:
		acknowledge(nil)
		if event.Type == socketmode.EventTypeHello {
			slog.InfoContext(ctx, "connected to Slack")
		}
	}
}
