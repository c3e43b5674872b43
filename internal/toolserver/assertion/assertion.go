// Package assertion signs what a tool server is told about each call, and publishes the key that verifies it.
package assertion

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// Header carries the assertion. Authorization is taken by the app's own credential.
const Header = "Gatehouse-Assertion"

const (
	issuer    = "gatehouse"
	mediaType = "gatehouse-assertion+jwt"
	lifetime  = time.Minute
)

// Call is one allowed call of a tool.
type Call struct {
	Server, Tool                     string
	UserID, CallerID, ConversationID string
	AuditID                          int64
}

// Signer has the installation's one key, which signs nothing else and verifies no token.
type Signer struct {
	db     *postgres.DB
	loaded atomic.Pointer[key]
}

type key struct {
	*ecdsa.PrivateKey
	id string
}

// NewSigner returns a Signer, which reads or makes the key when it first needs it.
func NewSigner(db *postgres.DB) *Signer { return &Signer{db: db} }

// Sign returns the assertion of a call that is about to be sent.
func (s *Signer) Sign(ctx context.Context, call Call) (_ string, err error) {
	defer fault.While("sign an assertion", &err)
	key, err := s.key(ctx)
	if err != nil {
		return "", err
	}
	now := time.Now()
	claims := jwt.MapClaims{
		"iss": issuer, "aud": call.Server, "tool": call.Tool, "sub": call.UserID, "caller_id": call.CallerID,
		"audit_id": strconv.FormatInt(call.AuditID, 10), "jti": rand.Text(), "iat": now.Unix(), "exp": now.Add(lifetime).Unix(),
	}
	if call.ConversationID != "" {
		claims["conversation_id"] = call.ConversationID
	}
	token := jwt.NewWithClaims(jwt.SigningMethodES256, claims)
	token.Header["typ"], token.Header["kid"] = mediaType, key.id
	return token.SignedString(key.PrivateKey)
}

// Keys returns the public key as a JSON Web Key Set. Anyone may read it.
func (s *Signer) Keys(ctx context.Context) (_ jwkset.JWKSMarshal, err error) {
	defer fault.While("publish the key of assertions", &err)
	key, err := s.key(ctx)
	if err != nil {
		return jwkset.JWKSMarshal{}, err
	}
	public, err := jwkset.NewJWKFromKey(key.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: key.id, ALG: jwkset.AlgES256, USE: jwkset.UseSig}})
	return jwkset.JWKSMarshal{Keys: []jwkset.JWKMarshal{public.Marshal()}}, err
}

// keepFirst returns the stored key to all who race to store one.
const keepFirst = `INSERT INTO assertion_key (private_key) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET only_row = true RETURNING private_key`

func (s *Signer) key(ctx context.Context) (*key, error) {
	if loaded := s.loaded.Load(); loaded != nil {
		return loaded, nil
	}
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	raw, err := private.Bytes()
	if err != nil {
		return nil, err
	}
	if err := s.db.Pool.QueryRow(ctx, keepFirst, raw).Scan(&raw); err != nil {
		return nil, err
	}
	if private, err = ecdsa.ParseRawPrivateKey(elliptic.P256(), raw); err != nil {
		return nil, err
	}
	public, err := private.PublicKey.Bytes()
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(public)
	loaded := &key{private, hex.EncodeToString(digest[:8])}
	s.loaded.Store(loaded)
	return loaded, nil
}
