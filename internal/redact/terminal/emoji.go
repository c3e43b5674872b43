package terminal

import "github.com/gatehouse-agents/gatehouse/internal/lazy"

const (
	// pictographs stands in for Unicode's Extended_Pictographic, which Go lacks: its whole blocks, less the
	// skin tones, and its few members elsewhere.
	pictographs = `[©®‼⁉™ℹ↔-↙↩↪⌚⌛⌨⏏⏩-⏳⏸-⏺Ⓜ▪▫▶◀◻-◾\x{2600}-\x{27BF}⤴⤵⬅-⬇⬛⬜⭐⭕〰〽㊗㊙\x{1F000}-\x{1F3FA}\x{1F400}-\x{1FAFF}]`
	// A pictograph takes one skin tone and one selector, and the longest emoji joins four of them.
	pictograph = pictographs + `[\x{1F3FB}-\x{1F3FF}]?[\x{FE0E}\x{FE0F}]?`
	joined     = pictograph + `(?:\x{200D}` + pictograph + `){0,3}`
	keycap     = `[0-9#*]\x{FE0F}\x{20E3}`
	// Only England's, Scotland's and Wales's flags are spelt in tag characters. Any other tags are hidden text.
	flag = `\x{1F3F4}\x{E0067}\x{E0062}(?:\x{E0065}\x{E006E}\x{E0067}|\x{E0073}\x{E0063}\x{E0074}|\x{E0077}\x{E006C}\x{E0073})\x{E007F}`
)

// emoji matches what shows as one emoji, though some of its characters are unseen by themselves.
var emoji = lazy.Regexp(flag + "|" + keycap + "|" + joined)
