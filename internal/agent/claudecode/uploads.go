package claudecode

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// namedFiles gathers the local files that a tool sends away or saves.
type namedFiles struct {
	input         gjson.Result
	reads, writes []string
	err           error
}

// fileChecks returns the checks for the files that a tool names beside what else it does, which its function stands for.
func fileChecks(tool string, input json.RawMessage, cwd string) ([]policy.Action, error) {
	f := namedFiles{input: gjson.ParseBytes(input)}
	switch tool {
	case "Artifact", "ArtifactData":
		f.addArtifact()
	case "SendUserFile", "SendFile":
		f.reads = f.at("files")
	case "SendUserMessage":
		f.reads = f.at("attachments")
	case "Projects":
		f.reads = f.at("local_path")
	case "Workflow":
		f.reads = f.at("scriptPath")
	case "PublishPlugin", "SavePlugin":
		f.reads = f.at("path")
	case "DesignSync": // Its later calls can send any file in the folder that its plan names.
		if f.reads = f.at("localDir"); len(f.reads) == 0 && f.input.Get("method").Str == "finalize_plan" {
			f.reads = []string{"."}
		}
	case "self_hosted_runner_tail_log":
		f.reads = f.at("log_path")
	case "self_hosted_runner_spawn_local":
		f.reads, f.writes = f.at("secret_file_path"), f.at("base_dir", "log_path")
	}
	if f.err != nil {
		return nil, f.err
	}
	return append(toolcall.Files(policy.Read, cwd, spellings(f.reads)...), toolcall.Files(policy.Write, cwd, spellings(f.writes)...)...), nil
}

func (f *namedFiles) addArtifact() {
	f.reads = f.at("file_path", "file_paths", "writes.#.file_path")
	if f.input.Get("edits").Exists() { // They change the local file, which is then published.
		f.writes = f.at("file_path")
	}
	// Supporting files are a list, or a map from each published path to its source.
	root, files := strings.Join(f.at("root"), ""), f.input.Get("files")
	files.ForEach(func(_, source gjson.Result) bool {
		switch {
		case !source.IsObject():
		case source.Get("from").Exists():
			source = source.Get("from")
		case source.Get("artifact").Exists(): // A copy of another artifact's file.
			return true
		case source.Get("path").Exists():
			source = source.Get("path")
		}
		for _, file := range f.texts("files", source) {
			if root != "" && !toolcall.IsAnchored(file) {
				file = root + "/" + file
			}
			f.reads = append(f.reads, file)
		}
		return true
	})
	for _, folder := range f.at("out_dir") {
		f.writes = append(f.writes, folder)
		for _, published := range f.at("path", "paths") {
			f.writes = append(f.writes, folder+"/"+published)
		}
	}
}

// artifactDiff shows the edits that a publish makes to its local file.
func artifactDiff(input json.RawMessage) (diff string) {
	file := gjson.GetBytes(input, "file_path").Str
	for _, edit := range gjson.GetBytes(input, "edits").Array() {
		diff += udiff.Unified(file, file, edit.Get("old_str").Str, edit.Get("new_str").Str)
	}
	return diff
}

// at returns the paths under the keys, each of which may hold one or a list.
func (f *namedFiles) at(keys ...string) (paths []string) {
	for _, key := range keys {
		paths = append(paths, f.texts(key, f.input.Get(key))...)
	}
	return paths
}

func (f *namedFiles) texts(key string, values gjson.Result) (paths []string) {
	for _, value := range values.Array() {
		if value.Type != gjson.String && value.Type != gjson.Null {
			f.err = fmt.Errorf("the tool's %s is not a path", key)
		} else if value.Str != "" {
			paths = append(paths, value.Str)
		}
	}
	return paths
}

// spellings adds each path as Claude Code may tidy it: with no space around it, and with ".." taken out before any link is followed.
func spellings(paths []string) []string {
	for _, file := range slices.Clip(paths) {
		file = strings.TrimFunc(file, func(r rune) bool { return r == '\ufeff' || unicode.IsSpace(r) })
		if rest, inHome := strings.CutPrefix(file, "~/"); inHome && strings.Contains(rest, "..") {
			file = "~/" + path.Clean(rest)
		} else if strings.Contains(file, "..") {
			file = path.Clean(file)
		}
		paths = append(paths, file)
	}
	return paths
}
