package toolcall

import (
	"cmp"
	"encoding/json"

	"github.com/aymanbagabas/go-udiff"
)

// Diff shows the edit that a tool's input describes, or is empty. It reads no file.
func Diff(input json.RawMessage) (diff string) {
	args, err := Parse(input)
	if err != nil {
		return ""
	}
	path := cmp.Or(args.Text("path"), args.Text("file_path"), args.Text("notebook_path"))
	edits, _ := args["edits"].([]any)
	for _, edit := range append(edits, map[string]any(args)) {
		fields, _ := edit.(map[string]any)
		diff += udiff.Unified(path, path, Arguments(fields).Text("old_string"), Arguments(fields).Text("new_string"))
	}
	return diff + udiff.Unified(path, path, "", args.Text("content")+args.Text("new_source")) + args.Text("patch")
}
