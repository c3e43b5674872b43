package gateway

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func noHeaders(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// dripping sends first at once, and then a line at each pause, so many times.
func dripping(first, line string, pause time.Duration, times int) provider {
	return func(r *http.Request) (*http.Response, error) {
		body, w := io.Pipe()
		go func() {
			_, _ = io.WriteString(w, first)
			for range times {
				select {
				case <-time.After(pause):
					_, _ = io.WriteString(w, line)
				case <-r.Context().Done():
				}
			}
			_ = w.CloseWithError(r.Context().Err())
		}()
		return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
	}
}

func silences(all ...int) (notices []string) {
	for _, seconds := range all {
		notices = append(notices, fmt.Sprintf(`{"kind":"MODEL_SILENT","seconds":%d}`, seconds))
	}
	return notices
}

func TestFiveMinutesOfSilenceEndTheRun(t *testing.T) {
	for name, upstream := range map[string]provider{
		"before the headers": noHeaders,
		"in mid-stream":      dripping("data: {}\n\n", "", time.Hour, 1),
		"with comments":      dripping("", ": keep-alive\r\n\r\n", time.Second, 1000),
		"with empty lines":   dripping("", "\n", time.Second, 1000),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, start := newRig(upstream), time.Now()
				if response := r.post(t.Context(), turn); response != nil {
					assert.Equal(t, http.StatusGatewayTimeout, response.Code)
					assert.Equal(t, "false", response.Header().Get("X-Should-Retry"))
				}
				assert.Equal(t, 5*time.Minute, time.Since(start))
				assert.True(t, r.gaveUp)
				require.ErrorContains(t, r.Failure(), "sent nothing for 300 seconds")
				assert.Equal(t, silences(15, 30, 60, 120, 240), r.told())
				assert.Empty(t, r.StopReason("cancelled"))
			})
		})
	}
}

func TestASlowReplyIsNotASilentOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(dripping("", "data: {}\n\n", 4*time.Minute+time.Second, 50))
		assert.Equal(t, http.StatusOK, r.post(t.Context(), turn).Code)
		time.Sleep(time.Hour)
		require.NoError(t, r.Failure())
		assert.False(t, r.gaveUp)
		assert.Len(t, r.told(), maxNotices)
	})
}

func TestAnAgentsOwnTimeLimitDoesNotRestartTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(noHeaders), time.Now()
		for range 3 {
			ctx, cancel := context.WithTimeout(t.Context(), 110*time.Second)
			r.post(ctx, turn)
			cancel()
			require.ErrorContains(t, r.Failure(), "sent nothing")
		}
		assert.Equal(t, 5*time.Minute, time.Since(start))
		assert.True(t, r.gaveUp)
		assert.Contains(t, r.told(), `{"kind":"MODEL_RETRYING","reason":"The model sent nothing for 220 seconds."}`)
	})
}

func TestASilentSideCallFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(dripping("data: {}\n\n", "", 0, 0))
		r.post(t.Context(), turn)
		r.transport = provider(noHeaders)
		assert.Equal(t, http.StatusGatewayTimeout, r.post(t.Context(), title).Code)
		require.NoError(t, r.Failure())
		assert.False(t, r.gaveUp)
		assert.Empty(t, r.told())
	})
}

func TestTheUserHearsOnceOfEachRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		status := http.StatusServiceUnavailable
		r := newRig(func(*http.Request) (*http.Response, error) { return answer(status, `{"error": {"message": "Busy"}}`) })
		const busy = `{"kind":"MODEL_RETRYING","reason":"The model answered with status 503: \"Busy\".","status":503}`
		r.post(t.Context(), turn)
		assert.Empty(t, r.told(), "the agent may give up")
		r.post(t.Context(), turn)
		assert.Equal(t, []string{busy}, r.told())
		time.Sleep(time.Minute)
		assert.Equal(t, []string{busy, busy}, r.told(), "a long wait to try again is shown too")

		status = http.StatusBadRequest
		r.post(t.Context(), turn)
		r.post(t.Context(), turn)
		time.Sleep(time.Minute)
		assert.Len(t, r.told(), 2)
	})
}

func TestFiveMinutesOfFailuresEndTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, statuses := range [][]int{{503, 503, 503, 200, 429, 503, 503, 503, 503}, {503, 503, 503, 503, 503, 429}} {
			var status int
			r := newRig(func(*http.Request) (*http.Response, error) { return answer(status, "") })
			for _, status = range statuses {
				r.post(t.Context(), turn)
				time.Sleep(time.Minute)
			}
			assert.Equal(t, status == 429, r.gaveUp)
			require.ErrorContains(t, r.Failure(), fmt.Sprint("status ", status))
		}
	})
}

func TestErrorsAfterStatus200EndTheRunToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(func(*http.Request) (*http.Response, error) {
			return answer(http.StatusOK, ": waiting\n\n"+`data: {"error": {"message": "Busy"}}`+"\n\ndata: [DONE]\n\n")
		})
		for range 6 {
			assert.False(t, r.gaveUp)
			r.post(t.Context(), turn)
			time.Sleep(time.Minute)
		}
		assert.True(t, r.gaveUp)
		require.ErrorContains(t, r.Failure(), "Busy")
	})
}

func TestAConnectionThatBreaksAfterAWholeReplyFailsNothing(t *testing.T) {
	for sent, whole := range map[string]bool{"data: {}\n\n": false, "data: {}\n\ndata: [DONE]\n\n": true} {
		r := newRig(func(*http.Request) (*http.Response, error) {
			body := io.MultiReader(strings.NewReader(sent), iotest.ErrReader(io.ErrUnexpectedEOF))
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, nil
		})
		assert.Equal(t, whole, r.post(t.Context(), turn) != nil)
		assert.Equal(t, whole, r.Failure() == nil)
	}
}

func TestTheLatestMainCallGivesTheStopReason(t *testing.T) {
	var reply string
	r := newRig(func(*http.Request) (*http.Response, error) { return answer(http.StatusOK, reply) })
	for _, step := range []struct{ body, reply, want string }{
		{turn, `data: {"choices": [{"finish_reason": "length"}]}` + "\n\ndata: {\"choices\": [{\"finish_reason\": null}]}\n\n", "max_tokens"},
		{title, `{"choices": [{"finish_reason": "stop"}]}`, "max_tokens"},
		{turn, `{"choices": [{"finish_reason": "stop"}]}`, "end_turn"},
		{title, `{"choices": [{"finish_reason": "length"}]}`, "end_turn"},
		{turn, "{\n  \"choices\": [{\n    \"finish_reason\": \"length\"\n  }]\n}\n", "max_tokens"},
		{turn, `data:{"choices": [{"finish_reason": "content_filter"}]}`, "refusal"},
	} {
		reply = step.reply
		r.post(t.Context(), step.body)
		assert.Equal(t, step.want, r.StopReason("end_turn"), step)
		assert.Equal(t, "cancelled", r.StopReason("cancelled"))
	}
}
