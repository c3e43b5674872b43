package auth

import "context"

type userAgentKey struct{}

// WithUserAgent returns a context that carries what a client says that it is.
func WithUserAgent(ctx context.Context, userAgent string) context.Context {
	return context.WithValue(ctx, userAgentKey{}, userAgent)
}

// UserAgentFrom returns what WithUserAgent stored, or "". It proves nothing.
func UserAgentFrom(ctx context.Context) string {
	userAgent, _ := ctx.Value(userAgentKey{}).(string)
	return userAgent
}
