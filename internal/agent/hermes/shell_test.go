package hermes

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func shellIn(folders ...string) Shell {
	return Shell{Folders: folders, Home: "/h", Resolve: func(file string) (string, bool) {
		file = strings.Replace(path.Clean(file), "/w/link", "/x", 1)
		return file, slices.Contains([]string{"/", "/w", "/w/a", "/w/a b", "/x", "/h", "/h/p"}, file)
	}}
}

func TestShellFollowsCd(t *testing.T) {
	const anywhere = ""
	for line, want := range map[string]string{
		"ls": "/w", "[ -f a ] && $VENV/bin/python a": "/w", "(cd /x; ls)": "/w", "echo $(cd /x) cd": "/w", "sh -c 'cd /x'": "/w", ". .venv/bin/activate": "/w",
		"cd /x": "/x", "cd a": "/w/a", `c\d -- "a b"`: "/w/a b", "cd ..": "/", "cd": "/h", "cd ~/p": "/h/p", `cd "$HOME/p"`: "/h/p", "cd link": "/x", "pushd /x": "/x",
		"cd /x && make": "/x,/w", "cd /x; exit": "/x,/w", "false && cd /x": "/x,/w", "cd /x &": "/x,/w", "cd none": "/w,/w/none", "mkdir n && cd n": "/w,/w/n",
		"cd $X": anywhere, "cd -": anywhere, "popd": anywhere, "cd a*": anywhere, "cd $(mktemp -d)": anywhere, "$GO /x": anywhere, "eval 'cd /x'": anywhere,
		"builtin cd /x": anywhere, "for i in 1 2; do cd ..; done": anywhere, "f() { cd /x; }": anywhere, "CDPATH=/x cd a": anywhere, "cd ~nobody-at-all": anywhere,
		"cd 1; cd 2; cd 3; cd 4": anywhere,
	} {
		input, err := json.Marshal(map[string]string{"command": line})
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(shellIn("/w").After("terminal", input), ","), line)
	}
	assert.Equal(t, []string{"/x", "/w"}, shellIn("/w").After("terminal", []byte(`{"command":"ls","workdir":"/x"}`)))
	assert.Equal(t, []string{"/x", "/w"}, shellIn("/w").After("terminal", []byte(`{"command":"cd /x","background":true}`)))
	assert.Equal(t, []string{"/x"}, shellIn().After("terminal", []byte(`{"command":"cd /x"}`)))
	assert.Empty(t, shellIn().After("terminal", []byte(`{"command":"cd /x && ls"}`)))
}

func TestShellChecksEachFolder(t *testing.T) {
	for _, test := range []struct{ tool, input, unsure, lost string }{
		{"terminal", `{"command":"ls"}`, "COMMAND_LINE shell:execute ls /x; COMMAND_LINE shell:execute ls /w", "error"},
		{"terminal", `{"command":"cd /h; ls"}`, "COMMAND_LINE shell:execute cd /h; ls /x; COMMAND_LINE shell:execute cd /h; ls /w", "error"},
		{"terminal", `{"command":"cd /h && ls"}`, "COMMAND_LINE shell:execute cd /h && ls /x", "COMMAND_LINE shell:execute cd /h && ls"},
		{"terminal", `{"command":"ls","workdir":"/h"}`, "COMMAND_LINE shell:execute ls /h", "COMMAND_LINE shell:execute ls /h"},
		{"read_file", `{"path":"a"}`, "FILE_ACCESS READ disk:read a /x; FILE_ACCESS READ disk:read a /w", "error"},
		{"read_file", `{"path":"/a"}`, "FILE_ACCESS READ disk:read /a /x", "FILE_ACCESS READ disk:read /a"},
		{"search_files", `{}`, "FILE_ACCESS READ disk:read /x /x; FILE_ACCESS READ disk:read /w /w", "error"},
		{"search_files", `{"path":"/w/a b"}`, "FILE_ACCESS READ disk:read /w/a b /x", "FILE_ACCESS READ disk:read /w/a b"},
		{"web_search", `{}`, "FUNCTION network:get hermes.web_search", "FUNCTION network:get hermes.web_search"},
	} {
		assert.Equal(t, test.unsure, show(shellIn("/x", "/w").Checks(test.tool, []byte(test.input))), test.input)
		assert.Equal(t, test.lost, show(shellIn().Checks(test.tool, []byte(test.input))), test.input)
	}
}
