package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// fileChecks cover the file that Gemini CLI opens for a file_path.
func fileChecks(access policy.Access, cwd, written string) ([]policy.Action, error) {
	file := corrected(cwd, written)
	if file == "" {
		return nil, nil
	}
	if !path.IsAbs(file) && followsEditor(cwd) {
		return nil, fmt.Errorf("with an editor connected, %q may be in any folder of the workspace; give the absolute path", file)
	}
	files, err := readings(cwd, file)
	return toolcall.Files(access, cwd, files...), err
}

// editChecks refuse a relative path that names no file, since Gemini CLI would search the workspace for one to edit.
func editChecks(args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	file := corrected(cwd, args.Text("file_path"))
	if creates := args.Text("old_string") == ""; !creates && !path.IsAbs(file) && !machine.Exists(decoded(resolve(cwd, file))) {
		return nil, fmt.Errorf("there is no %q in the working folder; give the absolute path", file)
	}
	return fileChecks(policy.Write, cwd, args.Text("file_path"))
}

// searchChecks are a read of the folder where a search starts.
func searchChecks(args toolcall.Arguments, cwd, pattern string) ([]policy.Action, error) {
	dir, err := folderOf(args)
	if err != nil {
		return nil, err
	}
	dirs, err := readings(cwd, cmp.Or(dir, "."))
	if err != nil {
		return nil, err
	}
	for i := range dirs {
		if dirs[i], err = globStart(dirs[i], pattern); err != nil {
			return nil, err
		}
	}
	return toolcall.Files(policy.Read, cwd, dirs...), nil
}

// manyFilesChecks are a read of each file that is named, and of the folder where each glob starts.
func manyFilesChecks(args toolcall.Arguments, cwd string) ([]policy.Action, error) {
	patterns, err := args.Texts("include")
	if err != nil {
		return nil, err
	}
	var files []string
	for _, pattern := range patterns {
		file := strings.ReplaceAll(pattern, `\`, "/")
		if strings.ContainsAny(file, "*?[{(") {
			if machine.Exists(resolve(cwd, file)) {
				files = append(files, resolve(cwd, file))
			}
			if file, err = globStart(cmp.Or(cwd, "."), file); err != nil {
				return nil, err
			}
		}
		files = append(files, resolve(cwd, file))
	}
	return toolcall.Files(policy.Read, cwd, files...), nil
}

// globStart keeps a pattern that starts with ~ inside dir, where Gemini CLI looks for it.
func globStart(dir, pattern string) (string, error) {
	if !path.IsAbs(pattern) {
		pattern = "./" + pattern
	}
	start, err := toolcall.GlobStart(dir, pattern)
	return path.Clean(start), err
}

func folderOf(args toolcall.Arguments) (string, error) {
	dir, isText := args["dir_path"].(string)
	if !isText && args["dir_path"] != nil {
		return "", errors.New("the tool's dir_path is not text")
	}
	return dir, nil
}

// corrected drops NULs, and the @ of a mention unless a file's name really starts with it.
func corrected(cwd, file string) string {
	file = strings.ReplaceAll(file, "\x00", "")
	rest, isMention := strings.CutPrefix(file, "@")
	bare := strings.TrimLeft(rest, `/\`)
	if !isMention || bare == "" || machine.Exists(resolve(cwd, file)) {
		return file
	}
	if first := bare[:strings.IndexAny(bare+"/", `/\`)]; bare == rest && machine.Exists(resolve(cwd, "@"+first)) {
		return file
	}
	return bare
}

// maxDecodings is more than any tool makes of one path.
const maxDecodings = 4

// readings are the files that a path may stand for. The tools decode its %-escapes not at all,
// once or several times, following links in between. To them ~ is an ordinary name, but the model means the home.
func readings(cwd, written string) ([]string, error) {
	file := resolve(cwd, written)
	files := []string{file}
	if toolcall.IsAnchored(written) && !path.IsAbs(written) {
		files = append(files, written)
	}
	for range maxDecodings {
		if file = decoded(file); !slices.Contains(files, file) {
			files = append(files, file)
		}
		if !path.IsAbs(file) {
			continue
		}
		var err error
		if file, err = machine.RealPath(file); err != nil || decoded(file) == file {
			return files, err
		}
	}
	return files, nil
}

// decoded leaves a path as it is if any escape in it is not valid, as Gemini CLI does.
func decoded(file string) string {
	if plain, err := url.PathUnescape(file); err == nil && utf8.ValidString(plain) {
		return path.Clean(plain)
	}
	return file
}

// resolve drops "link/.." without looking at the link, as Gemini CLI does.
func resolve(cwd, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(cwd, file)
}

// followsEditor reports whether a relative path starts from wherever the editor's open file is, which no hook is told.
func followsEditor(cwd string) bool {
	folder, _ := Agent{}.Terms().Folder() // Without one there are no settings of the user's.
	return slices.ContainsFunc(readLayers(path.Join(folder, settingsFile), cwd), func(l layer) bool { return l.Get("ide.enabled").Bool() })
}
