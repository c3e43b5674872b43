// Package connect serves the two routes of `gatehouse connect --url`, which take no token.
// Their bodies are JSON, and their answers have the fields and the error names of RFC 8628.
package connect

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/identity/device"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

// maxBodyBytes is small, since anyone can have a body stored.
const maxBodyBytes = 16 << 10

// Mount adds the routes.
func Mount(mux *http.ServeMux, devices *device.Service) {
	mux.Handle("POST /connect/start", route(func(r *http.Request, wish device.Wish) (any, error) {
		started, err := devices.Start(r.Context(), addressOf(r), wish)
		if err != nil {
			return nil, err
		}
		// The links are relative: behind a proxy, the machine knows the server's address better than the server does.
		return map[string]any{
			"device_code": started.DeviceCode, "user_code": started.Request.Code,
			"verification_uri": "/connect", "verification_uri_complete": "/connect?user_code=" + started.Request.Code,
			"expires_in": device.Lifetime.Seconds(), "interval": started.Request.IntervalSeconds,
		}, nil
	}))
	mux.Handle("POST /connect/token", route(func(r *http.Request, body poll) (any, error) {
		grants, err := devices.Poll(r.Context(), body.DeviceCode)
		return map[string]any{"callers": grants}, err
	}))
}

type poll struct {
	DeviceCode string `json:"device_code"`
}

// route is closed to other sites' pages, which could otherwise use up their visitors' starts.
func route[Body any](answer func(*http.Request, Body) (any, error)) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var (
			body  Body
			reply any
		)
		err := fault.InvalidInput.New("send one JSON object of at most %d bytes", maxBodyBytes)
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&body) == nil {
			reply, err = answer(r, body)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		if refusal, ok := errors.AsType[device.Refusal](err); ok {
			w.WriteHeader(http.StatusBadRequest)
			reply = failure{refusal.Name, refusal.Description}
		} else if err != nil {
			shown := public.Error(r.Context(), err)
			w.WriteHeader(server.Status(shown))
			reply = failure{string(shown.Code), shown.Message}
		}
		_ = json.NewEncoder(w).Encode(reply) // Only a broken connection fails.
	}))
}

type failure struct {
	Error       string `json:"error"`
	Description string `json:"error_description"`
}

// addressOf believes the last hop of X-Forwarded-For only from a private address, where a proxy would be.
func addressOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // The server listens on TCP.
	address := peer.Addr().Unmap()
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	forwarded, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if err == nil && (address.IsLoopback() || address.IsPrivate()) {
		address = forwarded.Unmap()
	}
	return address.WithZone("")
}
