package roots

import (
	"io/fs"
	"syscall"
)

// changedAt is the inode's time, which a program cannot set back as it can the file's.
func changedAt(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
