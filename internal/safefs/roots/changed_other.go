//go:build !linux

package roots

import "io/fs"

func changedAt(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
