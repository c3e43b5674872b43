// Package connect puts the hook into an agent's settings, gives it a caller, and takes both away again.
package connect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
)

// Options describe a connection.
type Options struct {
	Host agent.Hook
	// Server has a user's token, which is used and not kept, or a caller's.
	Server client.Config
	// Executable is this program, and Settings the host's file, if not its usual one.
	Executable, Settings string
	// Name and Project are a new caller's.
	Name, Project string
	// Trust lists folders in which the caller may read and write.
	Trust []string
}

// settingsPath returns the file that was named, or else the user's own.
func (o Options) settingsPath() (string, error) {
	terms := o.Host.Terms()
	if o.Settings != "" {
		return filepath.Abs(o.Settings)
	}
	folder, err := terms.Folder()
	if err != nil {
		return "", fmt.Errorf("%w; name the file with --settings", err)
	}
	return filepath.Join(folder, terms.SettingsFile), nil
}

// Connection says what Add did.
type Connection struct {
	Settings, TokenFile, CallerID string
	Trusted                       []string
}

// Add connects a host, or brings its connection up to date. If it fails, it leaves no new caller and no edit behind.
func Add(ctx context.Context, o Options) (_ *Connection, err error) {
	server, err := client.New(o.Server)
	if err != nil {
		return nil, err
	}
	done := &Connection{}
	if done.Trusted, err = trustedFolders(o); err != nil {
		return nil, err
	}
	if done.Settings, err = o.settingsPath(); err != nil {
		return nil, err
	}
	var unlock func()
	if done.TokenFile, unlock, err = lockRecord(ctx, o.Host); err != nil {
		return nil, fmt.Errorf("lock the hook's token file: %w", err)
	}
	defer unlock()
	r, err := readRecord(done.TokenFile)
	if err != nil {
		return nil, err
	}
	files, err := r.planAdd(o, done)
	if err != nil {
		return nil, err
	}

	var reverts []func() error
	defer func() {
		for i := len(reverts) - 1; err != nil && i >= 0; i-- {
			err = errors.Join(err, reverts[i]())
		}
	}()
	created, err := r.findCaller(ctx, server, o)
	if err != nil {
		return nil, err
	}
	if done.CallerID = r.CallerID; created {
		reverts = append(reverts, func() error { return revoke(context.WithoutCancel(ctx), server, r.CallerID) })
	}
	if err := trust(ctx, server, r.CallerID, done.Trusted); err != nil {
		return nil, err
	}
	for _, f := range files {
		if err := f.write(); err != nil {
			return nil, fmt.Errorf("add the hook: %w", err)
		}
		reverts = append(reverts, f.revert)
	}
	if err := o.Host.InForce(done.Settings); err != nil {
		return nil, fmt.Errorf("check the hook: %w", err)
	}
	return done, client.WritePrivate(done.TokenFile, r)
}

// lockRecord keeps two commands from each registering a caller.
func lockRecord(ctx context.Context, host agent.Hook) (path string, unlock func(), err error) {
	if path, err = recordPath(host); err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), ".lock"))
	_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	return path, func() { _ = lock.Close() }, err
}

// planAdd works out every edit before anything is registered or written.
func (r *record) planAdd(o Options, done *Connection) (files []*file, err error) {
	// With --config the hook heeds no variable, which a project's own settings could set.
	words := []string{o.Executable, "hook", o.Host.ID(), "--config", done.TokenFile}
	for i, word := range words {
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return nil, fmt.Errorf("%q cannot be written in a command line: %w", word, err)
		}
	}
	command := fmt.Sprintf(o.Host.Terms().Command, strings.Join(words, " "))
	if r.Settings[done.Settings] == nil {
		r.Settings[done.Settings] = settings.Undo{}
	}
	u := r.Settings[done.Settings]
	for _, c := range o.Host.Edits(done.Settings) {
		f, err := edit(c.Path, func(text string) (string, error) { return c.Add(text, command, u) })
		if err != nil {
			return nil, err
		}
		if !f.exists {
			u.Note(c.Path, "")
		}
		files = append(files, f)
	}
	return files, nil
}

// Removal says what Remove did.
type Removal struct {
	Settings []string
	// Revoked is the caller's id. KeptCaller is set for a caller that Add did not register.
	Revoked    string
	KeptCaller bool
}

// Remove takes the hook out of every file that Add put it in, and then revokes its caller.
// The first part needs no server, so that an agent can be freed from one that is gone.
func Remove(ctx context.Context, o Options) (done Removal, err error) {
	path, unlock, err := lockRecord(ctx, o.Host)
	if err != nil {
		return done, fmt.Errorf("lock the hook's token file: %w", err)
	}
	defer unlock()
	r, err := readRecord(path)
	if err != nil {
		return done, err
	}
	if o.Settings != "" || r.Token == "" { // The record may be lost.
		file, err := o.settingsPath()
		if err != nil {
			return done, err
		}
		if r.Settings[file] == nil {
			r.Settings[file] = settings.Undo{}
		}
	}
	if done.Settings, err = r.unhook(o.Host); err != nil || r.Token == "" {
		return done, err
	}
	if err := r.revokeCaller(ctx, o.Server); err != nil {
		r.Settings = nil
		return done, errors.Join(client.WritePrivate(path, r), fmt.Errorf(
			"the hook is gone, but its caller %s is not revoked: %w\nRun this again with its owner's token for %s, or revoke it in the console and delete %s",
			r.CallerID, err, r.URL, path))
	}
	done.Revoked, done.KeptCaller = r.CallerID, r.CallerID == ""
	return done, os.Remove(path)
}

func (r *record) unhook(host agent.Hook) (changed []string, err error) {
	var writes []func() error
	for _, file := range slices.Sorted(maps.Keys(r.Settings)) {
		u := r.Settings[file]
		for _, c := range slices.Backward(host.Edits(file)) {
			f, err := edit(c.Path, func(text string) (string, error) { return c.Remove(text, u) })
			if err != nil {
				return nil, err
			}
			if f.after == f.before {
				continue
			}
			write := f.write
			if u.Added(c.Path) && strings.Trim(f.after, "{} \t\r\n") == "" {
				write = func() error { return os.Remove(f.path) }
			}
			changed, writes = append(changed, c.Path), append(writes, write)
		}
	}
	for _, write := range writes {
		if err := write(); err != nil {
			return nil, fmt.Errorf("remove the hook: %w", err)
		}
	}
	return changed, nil
}
