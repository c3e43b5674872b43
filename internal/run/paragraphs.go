package run

import "strings"

// paragraphs keeps an empty line between what an agent said before and after something else, such as a tool call.
type paragraphs struct {
	begun, interrupted bool
	// newlines counts those since the last word.
	newlines int
}

func (p *paragraphs) interrupt() { p.interrupted = p.begun }

// next returns the next piece of the reply, with any line ends that it needs before it.
func (p *paragraphs) next(piece string) string {
	const blank = " \t\r\n"
	words := strings.TrimLeft(piece, blank)
	if p.newlines += strings.Count(piece[:len(piece)-len(words)], "\n"); words == "" {
		return piece
	}
	if p.interrupted {
		piece = strings.Repeat("\n", max(0, 2-p.newlines)) + piece
	}
	*p = paragraphs{begun: true, newlines: strings.Count(words[len(strings.TrimRight(words, blank)):], "\n")}
	return piece
}
