// Package notice tells the person at an agent that a tool call waits. A notice that cannot be shown is dropped.
package notice

import (
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
)

// Descriptor returns a writer to a file that the agent opened for notices, or nil for 0.
func Descriptor(fd uint) io.Writer {
	if fd == 0 {
		return nil
	}
	return descriptor(fd)
}

// descriptor is no os.File, which would close the number when it is collected, even if that is standard error.
type descriptor int

func (d descriptor) Write(text []byte) (int, error) { return syscall.Write(int(d), text) }

// Show takes the best means at hand, and returns what takes the notice away again.
// toAgent is nil unless the agent shows what it reads there in its own interface.
func Show(ctx context.Context, toAgent io.Writer, text string) (hide func()) {
	text = terminal.Line(text)
	if toAgent != nil { // This is Copilot's form of progress, which the plugins read too.
		_ = json.NewEncoder(toAgent).Encode(struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		}{"progress", text})
	}
	s := agentScreen()
	if s == nil {
		notifyDesktop(ctx, text)
		return func() {}
	}
	switch {
	case !s.isDrawnOn:
		s.print(text)
	case toAgent == nil:
		return s.banner(text)
	}
	return s.close
}

func notifyDesktop(ctx context.Context, text string) {
	words := desktopCommand(runtime.GOOS, text)
	_ = exec.CommandContext(ctx, words[0], words[1:]...).Run()
}

// desktopCommand passes the text as data: AppleScript never parses it, and notify-send's markup and escapes are spelt out.
func desktopCommand(system, text string) []string {
	if system == "darwin" {
		return []string{"/usr/bin/osascript", "-e", "on run argv", "-e", `display notification (item 1 of argv) with title "Gatehouse"`, "-e", "end run", "--", text}
	}
	return []string{"notify-send", "--app-name=Gatehouse", "--", "Gatehouse", strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`).Replace(text)}
}
