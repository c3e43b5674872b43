package settings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// MakeList sees to it that there is a list at path, and notes what it had to add.
func (f *JSON) MakeList(path string, u Undo) error { return f.ensure(path, "[]", u) }

// ensure sees to it that path holds a value of the same form as empty.
func (f *JSON) ensure(path, empty string, u Undo) error {
	parent, key := parentOf(path)
	if path != "" {
		if err := f.ensureParent(path, u); err != nil {
			return err
		}
	}
	switch value := f.Get(path); {
	case !value.Exists():
		u.Note(path, "")
		f.Insert(parent, strconv.Quote(key)+": ", empty)
	case value.Type == gjson.Null:
		u.Note(path, value.Raw)
		f.replace(value, empty)
	case value.Raw[0] != empty[0]:
		return fmt.Errorf("%q must have the form %s", path, empty)
	case f.isBlank(value) && value.Raw != empty:
		u.Note(path, value.Raw)
	}
	return nil
}

func (f *JSON) ensureParent(path string, u Undo) error {
	parent, key := parentOf(path)
	if err := f.ensure(parent, "{}", u); err != nil {
		return err
	}
	// Programs disagree on which of two counts.
	names := f.Get(parent).Get("@keys").Array()
	if len(slices.DeleteFunc(names, func(name gjson.Result) bool { return name.Str != key })) > 1 {
		return fmt.Errorf("%q is there twice; merge the two", path)
	}
	return nil
}

// UnmakeList takes away what MakeList added, as far as it is still empty.
func (f *JSON) UnmakeList(path string, u Undo) {
	if f.isBlank(f.Get(path)) {
		f.restore(path, u)
	}
	if parent, _ := parentOf(path); path != "" {
		f.UnmakeList(parent, u)
	}
}

func (f *JSON) restore(path string, u Undo) {
	if u.Added(path) {
		f.Remove(path)
	} else if before, noted := u[path]; noted {
		f.replace(f.Get(path), before)
	}
}

// Set puts a value, as JSON with no spaces, at path, and notes what was there.
func (f *JSON) Set(path, value string, u Undo) error {
	if err := f.ensureParent(path, u); err != nil {
		return err
	}
	switch now := f.Get(path); {
	case !now.Exists():
		parent, key := parentOf(path)
		u.Note(path, "")
		f.Insert(parent, strconv.Quote(key)+": ", value)
	case !holds(now, value):
		u.Note(path, f.written(now))
		f.replace(now, value)
	}
	return nil
}

// Unset takes back a Set, unless the user has changed the value since.
func (f *JSON) Unset(path, value string, u Undo) {
	if holds(f.Get(path), value) {
		f.restore(path, u)
	}
	parent, _ := parentOf(path)
	f.UnmakeList(parent, u)
}

func holds(value gjson.Result, compact string) bool { return value.Get("@ugly").Raw == compact }

// PutHook makes group, as JSON with no spaces, the one place in the list at path that runs the hook.
// The list has the form that several agents share: [{"matcher": ..., "hooks": [{"command": ...}]}].
func (f *JSON) PutHook(path, group string, u Undo) error {
	if err := f.MakeList(path, u); err != nil {
		return err
	}
	if !slices.ContainsFunc(f.Get(path).Array(), func(g gjson.Result) bool { return holds(g, group) }) {
		f.dropHooks(path)
		f.Insert(path, "", group)
	}
	return nil
}

// DropHook takes back a PutHook.
func (f *JSON) DropHook(path string, u Undo) {
	if f.Get(path).IsArray() {
		f.dropHooks(path)
		f.UnmakeList(path, u)
	}
}

// dropHooks keeps a group to which the user has added hooks of their own.
func (f *JSON) dropHooks(path string) {
	for i, group := range slices.Backward(f.Get(path).Array()) {
		for j, handler := range slices.Backward(group.Get("hooks").Array()) {
			if !IsHook(handler.Get("command").Str) {
				continue
			}
			ours := fmt.Sprintf("%s.%d", path, i)
			if f.Get(ours+".hooks.#").Int() > 1 {
				ours += fmt.Sprintf(".hooks.%d", j)
			}
			f.Remove(ours)
		}
	}
}

// OtherHooks returns the handlers in such a list that are not the hook.
func OtherHooks(list gjson.Result) []gjson.Result {
	return slices.DeleteFunc(list.Get("#.hooks|@flatten").Array(), func(handler gjson.Result) bool { return IsHook(handler.Get("command").Str) })
}
