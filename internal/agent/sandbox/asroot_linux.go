package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// When the server is root, bubblewrap runs as strangerID, which has no account
// and owns nothing. Each mount is ID-mapped, so that inside it the stranger
// stands for the folder's owner: nothing on disk is chowned, and new files
// belong to that owner. The mounts are staged in a mount namespace of their
// own, where the stranger reaches them whatever the modes of their parents.
const (
	strangerID = 65533
	stageDir   = "/run"
)

// addStaged returns the detached mounts, which the caller closes after the start.
func (l *launch) addStaged(mounts []mount) ([]*os.File, error) {
	var trees []*os.File
	for i, m := range mounts {
		tree, err := cloneForStranger(m)
		if err != nil {
			return trees, fault.Unavailable.Wrap(err, "As root, the sandbox needs ID-mapped mounts, which this kernel, container or file system refused. Run Gatehouse as an ordinary user.")
		}
		trees = append(trees, tree)
		l.add(m.flag(), stagePath(i), m.at)
	}
	l.credential = &syscall.Credential{Uid: strangerID, Gid: strangerID}
	l.prepare = func() error { return stage(trees) }
	return trees, nil
}

func stagePath(i int) string { return fmt.Sprintf("%s/%d", stageDir, i) }

func cloneForStranger(m mount) (*os.File, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(m.source.Fd()), &stat); err != nil {
		return nil, err
	}
	namespace, err := mappingOf(owner{int(stat.Uid), int(stat.Gid)})
	if err != nil {
		return nil, fmt.Errorf("making a user namespace: %w", err)
	}
	fd, err := unix.OpenTree(int(m.source.Fd()), "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_EMPTY_PATH)
	if err != nil {
		return nil, fmt.Errorf("cloning %s: %w", m.source.Name(), err)
	}
	tree := os.NewFile(uintptr(fd), m.source.Name())
	// A clone shares mount events with its source, and masks must not show on the host.
	err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Propagation: unix.MS_PRIVATE})
	if err == nil {
		err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_IDMAP, Userns_fd: uint64(namespace.Fd())})
		if !m.writable && stat.Mode&0o004 != 0 {
			err = nil // what everyone may read needs no mapping
		}
	}
	if err != nil {
		closeAll(tree)
		return nil, fmt.Errorf("mapping %s: %w", m.source.Name(), err)
	}
	return tree, nil
}

// stage moves the calling thread into a new mount namespace that holds the trees.
func stage(trees []*os.File) error {
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return fmt.Errorf("making a mount namespace: %w", err)
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return fmt.Errorf("detaching from the host's mounts: %w", err)
	}
	if err := unix.Mount("tmpfs", stageDir, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0755"); err != nil {
		return fmt.Errorf("mounting the stage: %w", err)
	}
	for i, tree := range trees {
		info, err := tree.Stat()
		if err != nil {
			return err
		}
		if info.IsDir() {
			err = os.Mkdir(stagePath(i), 0o700)
		} else {
			err = os.WriteFile(stagePath(i), nil, 0o600)
		}
		if err == nil {
			err = unix.MoveMount(int(tree.Fd()), "", unix.AT_FDCWD, stagePath(i), unix.MOVE_MOUNT_F_EMPTY_PATH)
		}
		if err != nil {
			return fmt.Errorf("staging %s: %w", tree.Name(), err)
		}
	}
	return nil
}

type owner struct{ uid, gid int }

var mappings = struct {
	sync.Mutex
	of map[owner]*os.File
}{of: map[owner]*os.File{}}

// mappingOf returns a user namespace that maps the owner to the stranger. It stays open for reuse.
func mappingOf(o owner) (*os.File, error) {
	mappings.Lock()
	defer mappings.Unlock()
	if namespace, ok := mappings.of[o]; ok {
		return namespace, nil
	}
	// Only a process can make a namespace. This one waits for its input to close.
	holder := exec.Command("/bin/sh", "-c", "read _")
	holder.Env = []string{}
	holder.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: o.uid, HostID: strangerID, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: o.gid, HostID: strangerID, Size: 1}},
	}
	input, err := holder.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := holder.Start(); err != nil {
		return nil, err
	}
	namespace, err := os.Open(fmt.Sprintf("/proc/%d/ns/user", holder.Process.Pid))
	_ = input.Close()
	_ = holder.Wait()
	if err == nil {
		mappings.of[o] = namespace
	}
	return namespace, err
}
