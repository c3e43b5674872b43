package auth

import "context"

type tokenKey struct{}

// WithToken returns a context that carries a request's bearer token, not yet verified.
func WithToken(ctx context.Context, token string) context.Context {
	return context.WithValue(ctx, tokenKey{}, token)
}

// TokenFrom returns the bearer token that WithToken stored, or "".
func TokenFrom(ctx context.Context) string {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token
}
