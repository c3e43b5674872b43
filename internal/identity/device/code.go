package device

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// These are the figures of RFC 8628, sections 5.1 and 6.1: with no vowel a code spells no word, and five tries have one chance in 2^32.
const (
	alphabet   = "BCDFGHJKLMNPQRSTVWXZ"
	codeLength = 8
	maxMisses  = 5
)

func newCode() string {
	var letters []byte
	for random := make([]byte, 1); len(letters) < codeLength; {
		rand.Read(random)
		if i := int(random[0] % 32); i < len(alphabet) { // Wrapping the others round would favour some letters.
			letters = append(letters, alphabet[i])
		}
	}
	return dashed(string(letters))
}

func dashed(letters string) string { return letters[:codeLength/2] + "-" + letters[codeLength/2:] }

// readCode takes a code as a person types it: in any case or width, with any punctuation.
func readCode(typed string) (string, error) {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, width.Fold.String(typed))
	if len(letters) != codeLength || strings.Trim(letters, alphabet) != "" {
		return "", fault.InvalidInput.New("a code is eight letters with no vowel, such as WDJB-MJHT; type it as the terminal shows it")
	}
	return dashed(letters), nil
}

// hashOf needs no salt: a device code is random.
func hashOf(deviceCode string) []byte {
	sum := sha256.Sum256([]byte(deviceCode))
	return sum[:]
}

// find is the only way from a typed code to its request. It counts p's wrong codes, on all replicas and one at a time.
func (s *Service) find(ctx context.Context, p auth.Principal, typed string) (*models.ConnectRequest, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	code, err := readCode(typed)
	if err != nil {
		return nil, err
	}
	request, now := &models.ConnectRequest{}, time.Now()
	err = s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		var misses int
		err := tx.Raw(`
			INSERT INTO connect_guesses AS tried VALUES (@user, @now, 0) ON CONFLICT (user_id) DO UPDATE
			SET misses = CASE WHEN tried.missed_at > @forgiven THEN tried.misses ELSE 0 END RETURNING misses`,
			map[string]any{"user": p.UserID, "now": now, "forgiven": now.Add(-Lifetime)}).Scan(&misses).Error
		if err != nil {
			return err
		}
		if misses >= maxMisses {
			return fault.Busy("you have tried %d wrong codes; wait ten minutes, and run `gatehouse connect` again", maxMisses)
		}
		if err := tx.Limit(1).Find(request, "code = ? AND user_id IN ('', ?)", code, p.UserID).Error; err != nil || request.Code != "" {
			return err
		}
		// A page that reloads asks again, and learns nothing new.
		return tx.Exec("UPDATE connect_guesses SET misses = misses + 1, missed_at = ?, last_code = ? WHERE user_id = ? AND last_code <> ?", now, code, p.UserID, code).Error
	})
	if err == nil && request.Code == "" {
		err = fault.NotFound.New("no machine is waiting with the code %s; check it, or run `gatehouse connect` again for a new one", code)
	}
	request.Status = request.StatusAt(now)
	return request, err
}
