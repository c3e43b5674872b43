package opencode

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// space is what JavaScript takes for white space, which is not quite what Go does.
const space = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// patchedFiles returns all that a patch writes, and those of them whose content it takes to another name.
// It cuts names just as opencode does, where one can hold a carriage return or an arrow.
func patchedFiles(patch string) (written, moved []string) {
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(line, ":")
		switch header {
		case "*** Move to":
			moved = append(moved, written[max(0, len(written)-1):]...)
		case "*** Add File", "*** Update File", "*** Delete File":
		default:
			continue
		}
		written = append(written, path.Clean(strings.Trim(name, space)))
	}
	return written, moved
}

const notInMention = "`,." + space

var mention = lazy.Regexp("(?:^|[^\\w`])@(\\.?[^" + notInMention + "]*(?:\\.[^" + notInMention + "]+)*)")

// mentionedFiles returns what opencode attaches to a prompt for each @NAME. Other names are agents', or just text.
func mentionedFiles(prompt, worktree string) (files []string) {
	for _, match := range mention.FindAllStringSubmatch(prompt, -1) {
		file := path.Clean(resolve(worktree, match[1]))
		if below, inHome := strings.CutPrefix(match[1], "~/"); inHome {
			home, err := os.UserHomeDir()
			if file = path.Join(home, below); err != nil { // opencode still finds one, so the name is checked as it is.
				files = append(files, match[1])
				continue
			}
		}
		if _, err := os.Stat(file); err == nil && match[1] != "" {
			files = append(files, file)
		}
	}
	return files
}

// folderAround returns the folder that grep searches when it is given anything but a folder, or else "".
func folderAround(file string) string {
	file = path.Clean(file)
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return ""
	}
	return path.Dir(file)
}
