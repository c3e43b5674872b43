// Package connect puts the hook into an agent's settings, gives it a caller, and takes both away again.
package connect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
)

// Options describe a connection.
type Options struct {
	Host agent.Hook
	// Server has a user's token, which is used and not kept, or a caller's, or none if there is a Grant.
	Server client.Config
	// Grant is what Authorize got for the host.
	Grant *Grant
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
	var stray client.Config // A caller that nothing will use.
	if o.Grant != nil {
		stray = client.Config{URL: o.Server.URL, Token: o.Grant.Token}
	}
	defer func() {
		_, failed := disconnect(context.WithoutCancel(ctx), stray)
		err = errors.Join(err, failed)
	}()
	path, unlock, err := lockRecord(ctx, o.Host)
	if err != nil {
		return nil, fmt.Errorf("lock the hook's token file: %w", err)
	}
	defer unlock()
	r, err := readRecord(path)
	if err != nil {
		return nil, err
	}
	done := &Connection{TokenFile: path}
	files, err := r.plan(o, done)
	if err != nil {
		return nil, err
	}

	var replaced client.Config
	if o.Grant != nil {
		replaced = r.accept(o)
	} else if stray, err = r.register(ctx, o, done.Trusted); err != nil {
		return nil, err
	}
	if err := writeAll(files); err != nil {
		return nil, fmt.Errorf("add the hook: %w", err)
	}
	if err := client.WritePrivate(path, r); err != nil {
		return nil, errors.Join(err, revertAll(files))
	}
	stray, done.CallerID = replaced, r.CallerID
	return done, nil
}

// plan works out every edit before anything is registered or written.
func (r *record) plan(o Options, done *Connection) (_ []*file, err error) {
	if r.Token != "" && !sameServer(r.URL, o.Server.URL) {
		return nil, fmt.Errorf("%s is connected to %s; %s", o.Host.Name(), r.URL, removeFirst(o.Host))
	}
	if done.Trusted, err = trustedFolders(o); err != nil {
		return nil, err
	}
	if done.Settings, err = o.settingsPath(); err != nil {
		return nil, err
	}
	machine, err := readManagedRecord(o.Host)
	if err != nil {
		return nil, err
	}
	if machine != nil && !sameServer(machine.URL, o.Server.URL) {
		return nil, fmt.Errorf("this machine's settings put %s behind %s; connect to that server", o.Host.Name(), machine.URL)
	}
	program, config := o.Executable, done.TokenFile
	if machine != nil && !Stops(machine.checkManaged(o.Host)) {
		if !o.Host.Terms().NeedsUsersCopy { // A second hook would ask twice.
			return r.planRemoval(o.Host.Edits)
		}
		program, config = machine.Program, managedRecordPath(o.Host)
	}
	r.Program = program
	command, err := hookCommand(o.Host, program, config)
	if err != nil {
		return nil, err
	}
	return planEdits(o.Host.Edits(done.Settings), command, r.undoOf(done.Settings), private)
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

// Removal says what Remove did.
type Removal struct {
	Settings []string
	// Revoked is the caller's id, and so is Lapsed if its token had stopped working. KeptCaller is set for a caller that Add did not register.
	Revoked, Lapsed string
	KeptCaller      bool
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
		r.undoOf(file)
	}
	if done.Settings, err = r.unhook(o.Host.Edits); err != nil || r.Token == "" {
		return done, err
	}
	revoked, err := r.revokeCaller(ctx, o.Server)
	if err != nil {
		return done, errors.Join(client.WritePrivate(path, r), fmt.Errorf(
			"the hook is gone, but its caller %s is not revoked: %w\nRun this again when %s answers, or revoke it in the console and delete %s",
			r.CallerID, err, r.URL, path))
	}
	if done.KeptCaller = r.CallerID == ""; revoked {
		done.Revoked = r.CallerID
	} else {
		done.Lapsed = r.CallerID
	}
	return done, os.Remove(path)
}
