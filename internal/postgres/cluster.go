package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const superuser = "gatehouse"

// cluster is a Postgres data folder and the means to run programs on it.
type cluster struct {
	dir       string
	binaries  string
	account   *syscall.Credential // Nil unless we are root, which Postgres refuses to run as.
	throwaway bool
}

// prepareCluster finds binaries for the cluster in dir, and creates it if there is none.
func prepareCluster(ctx context.Context, dir string, throwaway bool) (*cluster, error) {
	version, err := os.ReadFile(filepath.Join(dir, "PG_VERSION"))
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return nil, fmt.Errorf("read the private database (does it belong to another user?): %w", err)
	}
	c := &cluster{dir: dir, throwaway: throwaway}
	if c.binaries, err = findBinaries(ctx, strings.TrimSpace(string(version))); err != nil {
		return nil, err
	}
	if c.account, err = serviceAccount(dir); err != nil {
		return nil, err
	}
	if missing {
		return c, c.create(ctx)
	}
	return c, c.claim(dir)
}

// create builds the cluster beside its place and renames it, so that an interrupted start leaves no half of one.
func (c *cluster) create(ctx context.Context) error {
	if entries, _ := os.ReadDir(c.dir); len(entries) > 0 {
		return fmt.Errorf("%s is not a Postgres data folder (it has no PG_VERSION): move it away, or choose another --data-dir", c.dir)
	}
	staging := c.dir + ".new"
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return err
	}
	// An initdb whose parent was killed may still be writing there.
	abandoned, err := holdFolder(ctx, staging)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(staging), abandoned.Close(), os.Mkdir(staging, 0o700), c.claim(staging)); err != nil {
		return err
	}
	folder, err := holdFolder(ctx, staging)
	if err != nil {
		return err
	}
	defer folder.Close()

	ctype := "C.UTF-8" // So that lower() and ILIKE know more than ASCII.
	if runtime.GOOS == "darwin" {
		ctype = "en_US.UTF-8"
	}
	// Trust is safe: the only way in is a socket inside this 0700 folder.
	args := []string{"--username", superuser, "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C", "--lc-ctype", ctype}
	if c.throwaway {
		args = append(args, "--no-sync")
	}
	if output, err := c.command(ctx, folder, "initdb", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("create the private database with %s: %w\n%s", filepath.Join(c.binaries, "initdb"), err, output)
	}
	return syscall.Rename(staging, c.dir) // Unlike os.Rename, this replaces an empty folder.
}

// claim closes dir to other users and, as root, hands it to the service account: a restored copy belongs to root.
func (c *cluster) claim(dir string) error {
	if err := os.Chmod(dir, 0o700); err != nil {
		return err
	}
	if c.account == nil || ownerOf(dir) != nil {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	uid, gid := int(c.account.Uid), int(c.account.Gid)
	err = fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		return root.Lchown(name, uid, gid)
	})
	if err != nil {
		return err
	}
	return root.Chown(".", uid, gid) // Last, since it marks the job as done.
}

// command runs a Postgres program on folder, which it inherits as descriptor 3 along with its lock.
func (c *cluster) command(ctx context.Context, folder *os.File, program string, args ...string) *exec.Cmd {
	path := folder.Name()
	if c.account != nil && runtime.GOOS == "linux" {
		// The descriptor reaches the folder even where the account may not cross its parents, such as root's home.
		path = "/proc/self/fd/3"
	}
	cmd := exec.CommandContext(ctx, filepath.Join(c.binaries, program), append([]string{"-D", path}, args...)...)
	cmd.Dir = "/"
	cmd.ExtraFiles = []*os.File{folder}
	// Neither our secrets nor the user's PG* settings reach it.
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	// Its own group keeps Ctrl-C from stopping the database under requests that are still draining.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: c.account}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // Postgres's fast, clean shutdown.
	cmd.WaitDelay = patience
	return cmd
}

// holdFolder opens and locks dir. Every Postgres process inherits the lock, so getting it proves that the last of them is gone.
func holdFolder(ctx context.Context, dir string) (*os.File, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return folder, nil
		}
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = pause(ctx, pollInterval)
		}
		if err != nil {
			_ = folder.Close()
			return nil, fmt.Errorf("wait for an earlier Postgres to leave %s (its process id is in postmaster.pid there): %w", dir, err)
		}
	}
}

// serviceAccount chooses whom root runs Postgres as: the cluster's owner, or else a stock account.
func serviceAccount(dir string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	if owner := ownerOf(dir); owner != nil {
		return owner, nil
	}
	for _, name := range []string{"postgres", "daemon"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
	}
	return nil, errors.New("the private database cannot run as root: add an account with `useradd --system postgres`, or run gatehouse as another user")
}

// ownerOf returns nil when dir is missing or belongs to root.
func ownerOf(dir string) *syscall.Credential {
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil || stat.Uid == 0 {
		return nil
	}
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
}
