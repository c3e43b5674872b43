package toolcall

import (
	"cmp"
	"encoding/json"

	"github.com/aymanbagabas/go-udiff"
)

// Diff shows the edit that a tool's input describes, or is empty. It reads no file.
func Diff(input json.RawMessage) (diff string) {
	args, err := parse(input)
	if err != nil {
		return ""
	}
	path := cmp.Or(args.text("path"), args.text("file_path"), args.text("notebook_path"))
	edits, _ := args["edits"].([]any)
	for _, edit := range append(edits, map[string]any(args)) {
		fields, _ := edit.(map[string]any)
		diff += udiff.Unified(path, path, arguments(fields).text("old_string"), arguments(fields).text("new_string"))
	}
	return diff + udiff.Unified(path, path, "", args.text("content")+args.text("new_source")) + args.text("patch")
}
