package oidc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"

	"github.com/MicahParks/jwkset"
)

// keySieve fetches a key set and passes on only its usable keys, since the library discards a whole set for one flaw.
type keySieve struct{}

func (keySieve) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	var published struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(&published); err != nil {
		return nil, fmt.Errorf("read the issuer's keys: %w", err)
	}
	var usable jwkset.JWKSMarshal
	for i, raw := range published.Keys {
		switch key, err := publicKey(raw); {
		case err != nil:
			slog.WarnContext(request.Context(), "one of the issuer's keys cannot be used; the others can", "position", i+1, "error", err)
		case key.USE != jwkset.UseEnc:
			usable.Keys = append(usable.Keys, key)
		}
	}
	body, err := json.Marshal(usable)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: request}, nil
}

// publicKey leaves out certificates and their thumbprints, which no signature needs and Auth0 can get wrong.
func publicKey(raw json.RawMessage) (jwkset.JWKMarshal, error) {
	var fields struct{ Kty, Kid, Alg, Use, Crv, N, E, X, Y string }
	if err := json.Unmarshal(raw, &fields); err != nil {
		return jwkset.JWKMarshal{}, err
	}
	key := jwkset.JWKMarshal{
		KTY: jwkset.KTY(fields.Kty), KID: fields.Kid, ALG: jwkset.ALG(fields.Alg), USE: jwkset.USE(fields.Use),
		CRV: jwkset.CRV(fields.Crv), N: fields.N, E: fields.E, X: fields.X, Y: fields.Y,
	}
	_, err := jwkset.NewJWKFromMarshal(key, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
	return key, err
}
