package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARefusalNamesItsCause(t *testing.T) {
	verifier, key := newVerifier(t)
	otherKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	refuses := func(cause, token string) {
		_, err := verifier.Verify(token)
		assert.ErrorContains(t, err, cause)
	}
	for method, keys := range map[jwt.SigningMethod][2]any{
		jwt.SigningMethodHS256: {[]byte(testSecret), []byte(testSecret + "!")}, jwt.SigningMethodES256: {key, otherKey},
	} {
		refuses("key", signed(t, method, keys[1], nil))
		for cause, claims := range map[string]jwt.MapClaims{
			`issuer (iss) is "x"`: {"iss": "x"}, `issuer (iss) is ""`: {"iss": nil}, `audience (aud) is ["x"]`: {"aud": "x"}, "audience (aud) is []": {"aud": nil},
			"expired": {"exp": 1}, "expiry time": {"exp": nil}, "start time": {"nbf": time.Now().Add(time.Hour).Unix()},
		} {
			refuses(cause, signed(t, method, keys[0], claims))
		}
	}
	refuses("issuer (iss)", signed(t, jwt.SigningMethodES256, otherKey, jwt.MapClaims{"iss": "another realm"}))
	refuses("malformed", "a.b")
}

func TestOnlyTheConsolesOwnAccessTokenNeedsNoAudience(t *testing.T) {
	verifier, key := newVerifier(t)
	accepts := func(typ, azp any) bool {
		_, err := verifier.Verify(signed(t, jwt.SigningMethodES256, key, jwt.MapClaims{"aud": "account", "typ": typ, "azp": azp}))
		return err == nil
	}
	assert.False(t, accepts("Bearer", "gatehouse"), "an API's own audience is always required")
	verifier.config.Company.AudienceIsClient = true
	assert.True(t, accepts("Bearer", "gatehouse"))
	assert.False(t, accepts("Bearer", "another"))
	assert.False(t, accepts("Bearer", []string{"gatehouse"}))
	assert.False(t, accepts("Logout", "gatehouse"))
	assert.False(t, accepts(nil, "gatehouse"))
}

func TestAnotherClientsAccessTokenPassesOnlyForAnAPIsAudience(t *testing.T) {
	verifier, key := newVerifier(t)
	token := signed(t, jwt.SigningMethodES256, key, jwt.MapClaims{"aud": []string{"gatehouse", "account"}, "typ": "Bearer", "azp": "wiki"})
	_, err := verifier.Verify(token)
	require.NoError(t, err)
	verifier.config.Company.AudienceIsClient = true
	_, err = verifier.Verify(token)
	assert.ErrorContains(t, err, `issued to the client (azp) "wiki"`)
}

func TestGroupsAreReadAndBounded(t *testing.T) {
	verifier, _ := newVerifier(t)
	verifier.config.GroupsClaim = "org.teams"
	for _, c := range []struct {
		claims jwt.MapClaims
		want   []string
	}{
		{nil, nil},
		{jwt.MapClaims{"groups": []string{}}, []string{}},
		{jwt.MapClaims{"groups": "sre"}, []string{"sre"}},
		{jwt.MapClaims{"groups": []any{"sre", 7, "SRE", "sre", "a\x00", strings.Repeat("x", 256)}}, []string{"SRE", "sre"}},
		{jwt.MapClaims{"groups": "sre", "org": map[string]any{"teams": "dev"}}, []string{"dev"}},
	} {
		who, err := verifier.Verify(signed(t, jwt.SigningMethodHS256, []byte(testSecret), c.claims))
		require.NoError(t, err)
		assert.Equal(t, c.want, who.Groups, c.claims)
	}
	var many []string
	for i := range MaxGroups + 1 {
		many = append(many, strconv.Itoa(i))
	}
	_, err := verifier.Verify(signed(t, jwt.SigningMethodHS256, []byte(testSecret), jwt.MapClaims{"groups": many}))
	assert.ErrorContains(t, err, "1001 groups")
}
