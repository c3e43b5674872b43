package main

import (
	"context"
	"fmt"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"
)

const (
	bystanders   = 2000
	asksPerRound = 300
)

type subscriber struct {
	socket   *websocket.Conn
	statuses chan string
}

func (g *gatehouse) subscribe(userID, fields string) (*subscriber, error) {
	ctx := context.Background()
	socket, _, err := websocket.Dial(ctx, "http://"+g.address+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}) //nolint:bodyclose // Dial owns it.
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	s := &subscriber{socket, make(chan string, 1)}
	if err := wsjson.Write(ctx, socket, object{"type": "connection_init", "payload": object{"Authorization": "Bearer " + userToken(userID)}}); err != nil {
		return nil, err
	}
	if _, _, err := socket.Read(ctx); err != nil {
		return nil, err
	}
	go s.read(ctx)
	return s, wsjson.Write(ctx, socket, object{"type": "subscribe", "id": "1", "payload": object{"query": `subscription {permissionRequestUpdated {status ` + fields + `}}`}})
}

func (s *subscriber) read(ctx context.Context) {
	defer close(s.statuses)
	for {
		_, message, err := s.socket.Read(ctx)
		if err != nil {
			return
		}
		if gjson.GetBytes(message, "type").Str == "ping" {
			_ = wsjson.Write(ctx, s.socket, object{"type": "pong"}) // A failure shows in the next read.
			continue
		}
		s.statuses <- gjson.GetBytes(message, "payload.data.permissionRequestUpdated.status").Str
	}
}

func (s *subscriber) await(status string) {
	select {
	case got := <-s.statuses:
		if got != status {
			panic(fmt.Sprintf("wanted a %s event, got %q", status, got))
		}
	case <-time.After(time.Minute):
		panic("no event arrived")
	}
}

// askTimer returns a function that times asks, from sending the check to its owner's event.
func askTimer(g *gatehouse) func() []time.Duration {
	curator, inbox := must(g.register("owner", true)), must(g.subscribe("owner", "id resource"))
	return func() (latencies []time.Duration) {
		for range asksPerRound {
			began, asked := time.Now(), make(chan string, 1)
			go func() {
				id, _ := g.ask(curator, "deploy") // A failure shows as a missing event.
				asked <- id
			}()
			inbox.await("PENDING")
			latencies = append(latencies, time.Since(began))
			must(g.do(curator.token, `mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, object{"id": <-asked}))
			inbox.await("CANCELLED")
		}
		return latencies
	}
}

func withSubscribers(l *lab) {
	quiet, crowded := l.gatehouse(1000, 0), l.gatehouse(1000, 0)
	timers := []func() []time.Duration{askTimer(quiet), askTimer(crowded)}
	timers[0]()
	timers[1]()

	before, crowd := crowded.residentMB(), make([]*subscriber, bystanders)
	inParallel(bystanders, func(i int) (err error) {
		crowd[i], err = crowded.subscribe(userOf(i), "id resource")
		return err
	})
	var p99s [2][]time.Duration
	for range *rounds {
		for i, timer := range timers {
			p99s[i] = append(p99s[i], quantile(timer(), 0.99))
		}
	}
	each := (crowded.residentMB() - before) * 1024 / bystanders
	for _, bystander := range crowd {
		select {
		case <-bystander.statuses:
			panic("a bystander was disconnected, or heard of another user's request")
		default:
			check(bystander.socket.CloseNow())
		}
	}
	alone, among := quantile(p99s[0], 0.5), quantile(p99s[1], 0.5)
	judge("Ask to subscriber, p99, with 2,000 others", "2× that with none", among <= 2*alone, "%s against %s (%.2f×)", ms(among), ms(alone), among.Seconds()/alone.Seconds())
	judge("Memory of a subscription, with its socket and user", "64 KB", each <= 64, "%.0f KB", each)
}
