package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	slackAppToken = "xapp-1-A1-of-the-mock"
	slackBotToken = "xoxb-of-the-mock"
	// slackAckWithin is how long Slack waits before it sends an envelope again.
	slackAckWithin = 3 * time.Second
)

// mockSlack is Slack's Web API and Socket Mode for one workspace, T1.
type mockSlack struct {
	t   testing.TB
	url string

	mu      sync.Mutex
	serial  int
	sockets []*websocket.Conn
	acks    map[string]chan gjson.Result
	posts   []*slackPost
	// ephemeral has, for each member, what only they were told.
	ephemeral map[string][]string
	// intercept may answer a call in Slack's place.
	intercept func(method string, w http.ResponseWriter) bool
}

type slackPost struct {
	member, timestamp string
	blocks            gjson.Result
	updates           int
}

func (p slackPost) text() string { return strings.Join(Strings(p.blocks.Get("#.text.text")), "\n") }

func (p slackPost) buttons() gjson.Result { return p.blocks.Get(`#(type=="actions").elements`) }

func (p slackPost) labels() []string { return Strings(p.buttons().Get("#.text.text")) }

func newMockSlack(t testing.TB) *mockSlack {
	m := &mockSlack{t: t, acks: map[string]chan gjson.Result{}, ephemeral: map[string][]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", m.serveAPI)
	mux.HandleFunc("GET /link", m.serveSocket)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *mockSlack) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

// await waits until the condition, which sees the mock locked, holds.
func (m *mockSlack) await(what string, holds func() bool) {
	m.t.Helper()
	require.Eventually(m.t, func() (held bool) {
		m.locked(func() { held = holds() })
		return held
	}, Patience, 20*time.Millisecond, what)
}

func (m *mockSlack) nextTimestamp() string {
	m.serial++
	return fmt.Sprintf("1700000000.%06d", m.serial)
}

func (m *mockSlack) serveAPI(w http.ResponseWriter, r *http.Request) {
	method, token := r.PathValue("method"), cmp.Or(r.FormValue("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	var intercept func(string, http.ResponseWriter) bool
	if m.locked(func() { intercept = m.intercept }); intercept != nil && intercept(method, w) {
		return
	}
	var reply Vars
	switch {
	case method == "apps.connections.open" && token == slackAppToken:
		reply = Vars{"url": "ws" + strings.TrimPrefix(m.url, "http") + "/link"}
	case token != slackBotToken:
		reply = Vars{"error": "invalid_auth"}
	default:
		m.locked(func() { reply = m.chat(method, r) })
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(With(reply, Vars{"ok": reply["error"] == nil})) // A killed server reads nothing.
}

func (m *mockSlack) chat(method string, r *http.Request) Vars {
	channel, blocks := r.FormValue("channel"), gjson.Parse(r.FormValue("blocks"))
	if !assert.True(m.t, arePlainAndWithinLimits(blocks), blocks.Raw) {
		return Vars{"error": "invalid_blocks"}
	}
	switch method {
	case "chat.postMessage":
		assert.Equal(m.t, "false false", r.FormValue("unfurl_links")+" "+r.FormValue("unfurl_media"))
		post := &slackPost{member: channel, timestamp: m.nextTimestamp(), blocks: blocks}
		m.posts = append(m.posts, post)
		return Vars{"channel": "D" + channel, "ts": post.timestamp}
	case "chat.update":
		for _, post := range m.posts {
			if "D"+post.member == channel && post.timestamp == r.FormValue("ts") {
				post.blocks, post.updates = blocks, post.updates+1
				return Vars{"channel": channel, "ts": post.timestamp}
			}
		}
		return Vars{"error": "message_not_found"}
	case "chat.postEphemeral":
		m.ephemeral[r.FormValue("user")] = append(m.ephemeral[r.FormValue("user")], slackPost{blocks: blocks}.text())
		return Vars{"message_ts": m.nextTimestamp()}
	}
	return Vars{"error": "missing_scope"}
}

func arePlainAndWithinLimits(blocks gjson.Result) bool {
	for _, section := range blocks.Get(`#(type=="section")#.text`).Array() {
		if length := utf8.RuneCountInString(section.Get("text").Str); length == 0 || length > 3000 || section.Get("type").Str != "plain_text" {
			return false
		}
	}
	return blocks.Get("#").Int() <= 50 && blocks.Get(`#(type=="actions").elements.#`).Raw != "0"
}

func (m *mockSlack) serveSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{"api.slack.com"}})
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer m.drop(socket)
	_ = wsjson.Write(ctx, socket, Vars{"type": "hello", "num_connections": 1}) // If it fails, so does the read.
	m.locked(func() { m.sockets = append(m.sockets, socket) })
	go func() {
		for socket.Ping(ctx) == nil {
			time.Sleep(time.Second)
		}
	}()
	for {
		_, frame, err := socket.Read(ctx)
		if err != nil {
			return
		}
		ack := gjson.ParseBytes(frame)
		m.locked(func() {
			select {
			case m.acks[ack.Get("envelope_id").Str] <- ack.Get("payload"):
			default:
			}
		})
	}
}

func (m *mockSlack) drop(socket *websocket.Conn) {
	m.locked(func() { m.sockets = slices.DeleteFunc(m.sockets, func(s *websocket.Conn) bool { return s == socket }) })
	_ = socket.CloseNow() // It may be closed already.
}

// socket takes the open connections in turn.
func (m *mockSlack) socket() (socket *websocket.Conn) {
	m.await("a connection", func() bool {
		if len(m.sockets) > 0 {
			socket = m.sockets[0]
			m.sockets = append(m.sockets[1:], socket)
		}
		return socket != nil
	})
	return socket
}

// deliver sends an envelope, again after each three seconds without its acknowledgement, whose payload it returns.
func (m *mockSlack) deliver(kind string, payload Vars) gjson.Result {
	m.t.Helper()
	id, acked := "", make(chan gjson.Result, 1)
	m.locked(func() {
		id = "envelope-" + m.nextTimestamp()
		m.acks[id] = acked
	})
	for attempt := range 4 {
		envelope := Vars{"type": kind, "envelope_id": id, "payload": payload, "accepts_response_payload": kind == "slash_commands", "retry_attempt": attempt}
		_ = wsjson.Write(m.t.Context(), m.socket(), envelope) // Then no acknowledgement comes.
		select {
		case reply := <-acked:
			return reply
		case <-time.After(slackAckWithin):
		}
	}
	require.FailNow(m.t, "an envelope was never acknowledged")
	return gjson.Result{}
}

// command sends a line such as "/gatehouse unlink" as a member, and returns the reply.
func (m *mockSlack) command(member, line string) string {
	name, text, _ := strings.Cut(line, " ")
	return slackPost{blocks: m.deliver("slash_commands", Vars{
		"command": name, "text": text, "user_id": member, "user_name": strings.ToLower(member), "team_id": "T1", "team_domain": "acme",
	}).Get("blocks")}.text()
}

// click presses a button of a post, and returns the payload.
func (m *mockSlack) click(post slackPost, label string, more ...Vars) Vars {
	m.t.Helper()
	button := post.buttons().Get(fmt.Sprintf("#(text.text==%q)", label))
	require.True(m.t, button.Exists(), post.blocks.Raw)
	action := Vars{"type": "button", "block_id": "b1", "action_id": button.Get("action_id").Str, "value": button.Get("value").Str}
	m.locked(func() { action["action_ts"] = m.nextTimestamp() })
	payload := With(Vars{
		"type": "block_actions", "user": Vars{"id": post.member}, "team": Vars{"id": "T1"}, "channel": Vars{"id": "D" + post.member}, "actions": []Vars{action},
	}, more...)
	m.deliver("interactive", payload)
	return payload
}

// shows waits until a member has a message with all of these texts.
func (m *mockSlack) shows(member string, texts ...string) (found slackPost) {
	m.t.Helper()
	m.await(fmt.Sprintf("a message to %s with %q", member, texts), func() bool {
		for _, post := range m.posts {
			if post.member == member && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(post.text(), text) }) {
				found = *post
			}
		}
		return found.member != ""
	})
	return found
}

// told waits for the next thing that only this member is told.
func (m *mockSlack) told(member string) (text string) {
	m.t.Helper()
	m.await("a reason for "+member, func() bool { return len(m.ephemeral[member]) > 0 })
	m.locked(func() { text, m.ephemeral[member] = m.ephemeral[member][0], m.ephemeral[member][1:] })
	return text
}

func (m *mockSlack) recipients() (members []string) {
	m.locked(func() {
		for _, post := range m.posts {
			members = append(members, post.member)
		}
	})
	return members
}
