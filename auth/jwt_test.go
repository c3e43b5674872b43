package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var testSecret = strings.Repeat("s", minSecretBytes)

// signed returns a good token with some claims changed. A nil leaves its claim out.
func signed(t *testing.T, method jwt.SigningMethod, key any, changes jwt.MapClaims) string {
	all := jwt.MapClaims{"iss": "issuer", "aud": "gatehouse", "sub": "owner", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	token, err := jwt.NewWithClaims(method, all).SignedString(key)
	require.NoError(t, err)
	return token
}

func newVerifier(t *testing.T) (*JWT, *ecdsa.PrivateKey) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	verifier, err := NewJWT(JWTConfig{Secret: testSecret, Issuer: "issuer", Audience: "gatehouse", Company: &Company{
		Issuer: "issuer", Audience: "gatehouse", Key: func(*jwt.Token) (any, error) { return &key.PublicKey, nil },
		RolesClaim: "realm.groups", AdminRole: "ops", AuditorRole: "risk",
	}})
	require.NoError(t, err)
	return verifier, key
}

func TestAShortSecretIsRefused(t *testing.T) {
	_, err := NewJWT(JWTConfig{Secret: testSecret[1:]})
	assert.ErrorContains(t, err, "at least 32 bytes")
}

func TestASignedIdentityComesBack(t *testing.T) {
	signer, _ := newVerifier(t)
	for _, role := range []Role{RoleUser, RoleAuditor, RoleAdmin} {
		who := Identity{
			Principal{UserID: "owner", Role: role, ExpiresAt: time.Unix(time.Now().Unix()+60, 0)},
			"The owner", "owner@example.com", []string{"dev", "sre"}, time.UnixMicro(time.Now().UnixMicro()),
		}
		token, err := signer.Sign(who)
		require.NoError(t, err)
		verified, err := signer.Verify(token)
		require.NoError(t, err)
		assert.Equal(t, who, verified)
	}
}

func TestEveryFlawOfATokenRefusesIt(t *testing.T) {
	verifier, key := newVerifier(t)
	flawed := map[string]string{
		"another secret":    signed(t, jwt.SigningMethodHS256, []byte(testSecret+"!"), nil),
		"another algorithm": signed(t, jwt.SigningMethodHS512, []byte(testSecret), nil),
		"no signature":      signed(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil),
		"not a token":       "a.b",
	}
	for method, signingKey := range map[jwt.SigningMethod]any{jwt.SigningMethodHS256: []byte(testSecret), jwt.SigningMethodES256: key} {
		_, err := verifier.Verify(signed(t, method, signingKey, nil))
		require.NoError(t, err)
		for name, claims := range map[string]jwt.MapClaims{
			"no expiry": {"exp": nil}, "no subject": {"sub": nil}, "a line break": {"sub": "a\nb"},
			"no issuer": {"iss": nil}, "another issuer": {"iss": "x"}, "no audience": {"aud": nil}, "another audience": {"aud": "x"},
		} {
			flawed[name+" with "+method.Alg()] = signed(t, method, signingKey, claims)
		}
	}
	for name, token := range flawed {
		_, err := verifier.Verify(token)
		assert.Equal(t, fault.Unauthenticated, fault.CodeOf(err), name)
	}
}

func TestACompanysRolesComeOnlyFromItsClaimAndNames(t *testing.T) {
	verifier, key := newVerifier(t)
	groups := func(names any) jwt.MapClaims { return jwt.MapClaims{"realm": map[string]any{"groups": names}} }
	for _, c := range []struct {
		claims jwt.MapClaims
		want   Role
	}{
		{groups([]string{"risk", "ops"}), RoleAdmin},
		{groups("risk"), RoleAuditor},
		{jwt.MapClaims{"realm.groups": "ops"}, RoleAdmin},
		{groups([]string{"Ops", "admin"}), RoleUser},
		{jwt.MapClaims{"roles": []string{"admin", "ops"}}, RoleUser},
	} {
		who, err := verifier.Verify(signed(t, jwt.SigningMethodES256, key, c.claims))
		require.NoError(t, err)
		assert.Equal(t, c.want, who.Role, c.claims)
	}
}
