package demo

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/installation"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	notesName     = "notes"
	notesPort     = "3000"
	notesGreeting = "The notes app is at "
	notesPatience = time.Minute
	// The app ends when its input closes, so it does not outlive even a demo that is killed.
	endWithInput = `data:text/javascript,process.stdin.on("end",()=>process.exit()).resume().unref()`
)

// NotesApp is the example app, running beside the demo.
type NotesApp struct {
	// URL is also its origin.
	URL     string
	command *exec.Cmd
}

// StartNotesApp runs the built app in folder, and registers its tools. Browsers and the app reach Gatehouse at gatehouseURL.
func StartNotesApp(ctx context.Context, a *app.App, folder, gatehouseURL string, log io.Writer) (*NotesApp, error) {
	program := filepath.Join(folder, "dist", "server.js")
	if _, err := os.Stat(program); err != nil {
		return nil, fmt.Errorf("build it with `npm ci && npm run build` in %s: %w", folder, err)
	}
	secret, err := os.ReadFile(filepath.Join(a.Config.DataDir, installation.SecretFile))
	if err != nil {
		return nil, err
	}
	bearer := rand.Text()
	notes := &NotesApp{command: exec.CommandContext(ctx, "node", "--import", endWithInput, "--", program)}
	notes.command.Stderr = log
	notes.command.Env = append(
		slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GATEHOUSE_") }),
		"PORT="+freePort(ctx), "NOTES_FILE="+filepath.Join(a.Config.DataDir, "demo-pages.json"),
		"NOTES_TOOL_SERVER="+notesName, "NOTES_BEARER_TOKEN="+bearer,
		"GATEHOUSE_URL="+gatehouseURL, "GATEHOUSE_JWT_SECRET="+string(secret),
		"GATEHOUSE_JWT_ISSUER="+a.Config.JWT.Issuer, "GATEHOUSE_JWT_AUDIENCE="+a.Config.JWT.Audience,
	)
	if err = notes.start(); err == nil {
		err = register(ctx, a, notes.URL+"/mcp", bearer)
	}
	if err != nil {
		notes.Stop()
		return nil, err
	}
	return notes, nil
}

// freePort prefers the port that the docs name, and otherwise leaves the choice to the system.
func freePort(ctx context.Context) string {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+notesPort)
	if err != nil || listener.Close() != nil {
		return "0"
	}
	return notesPort
}

func (n *NotesApp) start() error {
	_, inputErr := n.command.StdinPipe()
	output, err := n.command.StdoutPipe()
	if err = errors.Join(inputErr, err); err != nil {
		return err
	}
	if err := n.command.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(notesPatience, func() { _ = n.command.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), notesGreeting); found {
			n.URL = url
			go func() { _, _ = io.Copy(n.command.Stderr, output) }() // It ends with the app.
			return nil
		}
	}
	return errors.New("it did not start")
}

// Stop ends the app, whose store is whole at every moment.
func (n *NotesApp) Stop() {
	if n.command.Process != nil {
		_ = n.command.Process.Kill()
		_ = n.command.Wait() // It reports the kill.
	}
}

// register points the server of an earlier start at this one. It leaves alone one that somebody else made.
func register(ctx context.Context, a *app.App, url, bearer string) error {
	kept, err := readTokens(a)
	if err != nil {
		return err
	}
	admin := Users()[0].Principal
	if kept.NotesApp != "" {
		_, err := a.ToolServers.Update(ctx, admin, models.ToolServerUpdateInput{ID: kept.NotesApp, URL: &url, BearerToken: &bearer})
		if fault.CodeOf(err) != fault.NotFound {
			return err
		}
	}
	made, err := a.ToolServers.CreateOnce(ctx, admin, "", models.ToolServerCreateInput{
		Name: notesName, URL: url, BearerToken: &bearer, Description: new("Read and change your pages in the example notes app."),
	})
	if err != nil {
		return err
	}
	kept.NotesApp = made.ID
	return client.WritePrivate(tokensPath(a), kept)
}
