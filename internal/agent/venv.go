package agent

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxLinks = 40

// virtualEnvironment returns the one that holds a program, the Python that it was made from, and its editable packages.
func virtualEnvironment(program string) []string {
	venv := filepath.Dir(filepath.Dir(program))
	settings, err := os.ReadFile(filepath.Join(venv, "pyvenv.cfg"))
	if err != nil {
		return nil
	}
	paths := slices.Concat([]string{venv}, linkedInstallations(filepath.Join(venv, "bin", "python")), editableSources(venv))
	for line := range strings.Lines(string(settings)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			paths = append(paths, installation(strings.TrimSpace(value))...)
		}
	}
	return paths
}

// linkedInstallations follows a link to a program step by step, since each step must be there in the sandbox.
func linkedInstallations(link string) (paths []string) {
	for range maxLinks {
		target, err := os.Readlink(link)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
		link = target
		paths = append(paths, installation(filepath.Dir(link))...)
	}
	return paths
}

// editableSources lists the source of a virtual environment's editable packages.
// It leaves out a checkout's hidden files, since .env and .git can hold keys.
func editableSources(venv string) (paths []string) {
	records, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages", "*.dist-info", "direct_url.json"))
	for _, record := range records {
		var origin struct {
			URL string
			Dir struct{ Editable bool } `json:"dir_info"`
		}
		data, _ := os.ReadFile(record)
		if json.Unmarshal(data, &origin) != nil || !origin.Dir.Editable {
			continue
		}
		source, err := url.Parse(origin.URL)
		if err != nil {
			continue
		}
		entries, _ := os.ReadDir(source.Path) // If it is gone, the run fails and says so.
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && (entry.IsDir() || entry.Type().IsRegular()) {
				paths = append(paths, filepath.Join(source.Path, entry.Name()))
			}
		}
	}
	return paths
}
