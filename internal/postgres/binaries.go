package postgres

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

const binariesVariable = "GATEHOUSE_POSTGRES_BIN"

// packagedFolders are where package managers put server binaries that are not on PATH.
var packagedFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
}

var majorVersionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries returns a folder with postgres and initdb of the given major version, or of any when that is "".
func findBinaries(ctx context.Context, major string) (string, error) {
	folders := candidateFolders()
	for _, folder := range folders {
		if found := majorVersionIn(ctx, folder); found != "" && found == cmp.Or(major, found) {
			return filepath.Abs(folder)
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	problem, apt, brew := "no Postgres server was found", "postgresql", "postgresql@17"
	if major != "" {
		problem = fmt.Sprintf("the data folder needs Postgres %s, which was not found", major)
		apt, brew = "postgresql-"+major, "postgresql@"+major
	}
	if folder := os.Getenv(binariesVariable); folder != "" {
		problem += fmt.Sprintf(" in %s (%s)", folder, binariesVariable)
	}
	return "", fmt.Errorf("%s: install it with `sudo apt-get install %s` (Debian, Ubuntu) or `brew install %s` (macOS), "+
		"set %s to the folder that holds postgres and initdb, or pass --database-url", problem, apt, brew, binariesVariable)
}

func candidateFolders() []string {
	if folder := os.Getenv(binariesVariable); folder != "" {
		return []string{folder}
	}
	var folders []string
	if program, err := exec.LookPath("postgres"); err == nil {
		folders = append(folders, filepath.Dir(program))
	}
	for _, pattern := range packagedFolders {
		matches, _ := filepath.Glob(pattern) // Glob fails only on a malformed pattern.
		slices.Reverse(matches)              // Newest first.
		folders = append(folders, matches...)
	}
	return folders
}

// majorVersionIn returns "" when folder holds no working server.
func majorVersionIn(ctx context.Context, folder string) string {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return ""
	}
	if _, err := exec.LookPath(filepath.Join(folder, "initdb")); err != nil {
		return ""
	}
	output, err := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output()
	match := majorVersionPattern.FindSubmatch(output)
	if err != nil || match == nil {
		return ""
	}
	return string(match[1])
}
