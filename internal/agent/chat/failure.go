package chat

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// failure is a call of the model that gave no whole reply.
type failure struct {
	what  string
	cause error
	// status is the provider's, or the one that it would have given had its reply not begun. Without one, nothing is tried again.
	status int
	header http.Header
	// said is the provider's error. The relay has hidden the key in it, but it is not for users.
	said string
}

func (f *failure) mentions(words ...string) bool {
	said := strings.ToLower(f.said)
	for _, word := range words {
		if strings.Contains(said, word) {
			return true
		}
	}
	return false
}

// mayPass reports whether the same request may fare better later. The relay sets the header when a quota is used up.
func (f *failure) mayPass() bool {
	return agent.MayPass(f.status) && f.header.Get("X-Should-Retry") != "false" && !f.mentions("insufficient_quota")
}

func (f *failure) pause(retries int) time.Duration {
	asked := f.header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(asked, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 2*maxPause.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(asked); err == nil {
		return time.Until(at)
	}
	pause := firstPause << retries
	return pause - rand.N(pause/4) //nolint:gosec // It only keeps runs from trying again together.
}

// refusesTools knows the 400 of Ollama and vLLM, OpenRouter's 404 and llama.cpp's 500. None has a code for it.
func (f *failure) refusesTools() bool {
	// A model that takes tools names them too: when a request is too long for it, and at Groq when it wrote a call badly.
	if f.mentions("context length", "context_length", "context window", "context size", "too long", "tool_use_failed", "reasoning_content") {
		return false
	}
	switch f.status {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity:
		return f.mentions("tool", "function")
	case http.StatusInternalServerError, http.StatusNotImplemented:
		return f.mentions("tool", "function") && f.mentions("support", "requires")
	}
	return false
}
