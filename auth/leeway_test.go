package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyNotBeforeHasLeeway(t *testing.T) {
	secret := strings.Repeat("s", minSecretBytes)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	verifier, err := NewJWT(JWTConfig{Secret: secret, Company: &Company{
		Issuer: "company", Audience: "console", Key: func(*jwt.Token) (any, error) { return &key.PublicKey, nil },
	}})
	require.NoError(t, err)
	for method, signingKey := range map[jwt.SigningMethod]any{jwt.SigningMethodHS256: []byte(secret), jwt.SigningMethodES256: key} {
		verify := func(notBefore, expires int64) error {
			now := time.Now().Unix()
			token, err := jwt.NewWithClaims(method, jwt.MapClaims{
				"iss": "company", "aud": "console", "sub": "owner", "nbf": now + notBefore, "exp": now + expires,
			}).SignedString(signingKey)
			require.NoError(t, err)
			_, err = verifier.Verify(token)
			return err
		}
		require.NoError(t, verify(59, 3600))
		require.ErrorContains(t, verify(90, 3600), "nbf")
		assert.ErrorContains(t, verify(-3600, -1), "expired")
	}
}
