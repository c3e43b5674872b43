package agent

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
)

// systemPath is the part of PATH that every sandbox has.
var systemPath = []string{"/usr/local/bin", "/usr/bin", "/bin"}

// installPaths lists what an executable needs in order to start: itself, its
// interpreter if it is a script, and the Python virtual environment of either.
func installPaths(executable string) []string {
	if paths := virtualEnvironment(executable); paths != nil {
		return paths
	}
	interpreter := interpreterOf(executable)
	actual, err := filepath.EvalSymlinks(interpreter)
	if err != nil || !filepath.IsAbs(interpreter) || slices.Contains(systemPath, filepath.Dir(interpreter)) {
		return []string{executable}
	}
	if paths := virtualEnvironment(interpreter); paths != nil {
		return append(paths, executable)
	}
	paths := append(installation(filepath.Dir(actual)), executable)
	if !holds(paths, interpreter) {
		paths = append(paths, interpreter)
	}
	return paths
}

// interpreterOf returns the program on a script's first line, unless env would find it in any sandbox.
func interpreterOf(script string) string {
	file, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	first, _, _ := bufio.NewReader(file).ReadLine() // What cannot be read is no script.
	line, isScript := strings.CutPrefix(string(first), "#!")
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word[0] == '-' })
	if !isScript || len(words) == 0 {
		return ""
	}
	if filepath.Base(words[0]) != "env" || len(words) == 1 {
		return words[0]
	}
	for _, dir := range systemPath {
		if _, err := exec.LookPath(filepath.Join(dir, words[1])); err == nil {
			return ""
		}
	}
	found, _ := exec.LookPath(words[1]) // If it is missing, the run fails and says so.
	return found
}

// installation returns a bin folder and the libraries beside it. Their parent may be all of ~/.local.
func installation(bin string) []string {
	prefix := filepath.Dir(bin)
	if filepath.Base(bin) != "bin" || !filepath.IsAbs(prefix) || prefix == "/" {
		return nil
	}
	libraries, _ := filepath.Glob(filepath.Join(prefix, "lib*"))
	return append(libraries, bin)
}

// searchPath is a sandbox's PATH: the system's folders, then those of the server's that it sees some of.
func searchPath(installed []string) string {
	dirs := slices.Clone(systemPath)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		holdsProgram := slices.ContainsFunc(installed, func(path string) bool { return filepath.Dir(path) == dir })
		if isSeen := holdsProgram || holds(installed, dir); isSeen && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}

func holds(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return roots.Within(path, folder) })
}
