package notice

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// screen is the terminal that an agent writes its errors to.
type screen struct {
	file          *os.File
	rows, columns int
	// isDrawnOn is set while an interface has the terminal, which a printed line would throw out of step.
	isDrawnOn bool
}

// write gives up on a terminal whose output is stopped.
func (s *screen) write(text string) {
	_ = s.file.SetWriteDeadline(time.Now().Add(100 * time.Millisecond))
	_, _ = s.file.WriteString(text)
}

func (s *screen) close() { _ = s.file.Close() }

func (s *screen) print(text string) { s.write(text + "\n") }

// banner shows the text in the top rows, and leaves the cursor where the interface put it.
func (s *screen) banner(text string) (hide func()) {
	height := min(max(2, 1+cells(text)/s.columns), s.rows/2) // A region that scrolls has two rows at least.
	for runes := []rune(text); cells(text) >= height*s.columns; text = string(runes) {
		runes = runes[:len(runes)-1]
	}
	s.write(inTopRows(height, reversed+text))
	return func() {
		s.write(inTopRows(height, ""))
		s.close()
	}
}

const saveCursor, restoreCursor, plain, reversed = "\x1b7", "\x1b8", "\x1b[0m", "\x1b[7m"

// inTopRows scrolls what those rows hold into the terminal's history, where erasing would lose it, and writes text there.
func inTopRows(height int, text string) string {
	scroll := fmt.Sprintf("\x1b[1;%[1]dr\x1b[%[1]dH%s\x1b[r", height, strings.Repeat("\n", height))
	return saveCursor + plain + scroll + "\x1b[H" + text + plain + restoreCursor
}

// cells is the most that text can take, since no letter before Hangul is wide.
func cells(text string) (count int) {
	for _, r := range text {
		if count++; r >= 0x1100 {
			count++
		}
	}
	return count
}
