package input

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Cut makes text that is only shown pass Text, and says so if some is left out.
// It then adds a digest of the whole, so that a late approval of one long call fits no other that starts alike.
func Cut(text string, limit int) string {
	if text = strings.ReplaceAll(text, "\x00", `\0`); len(text) > limit {
		mark := fmt.Sprintf("\n[%d bytes, digest %.16x]\n[cut short]", len(text), sha256.Sum256([]byte(text)))
		text = text[:max(0, limit-len(mark))] + mark
	}
	return strings.ToValidUTF8(text, "")
}
