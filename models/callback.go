package models

import "github.com/gatehouse-agents/gatehouse/policy"

// CallbackSpec is all that an admin says of a callback.
type CallbackSpec struct {
	Name string `json:"name"`
	// Condition is a CEL expression. When it is true, the callback answers Result.
	Condition string        `json:"condition"`
	Result    policy.Result `json:"result"`
	Enabled   bool          `json:"enabled"`
}

// Callback is a saved callback.
type Callback struct {
	ID       string `json:"id"`
	Position int64  `json:"-"`
	CallbackSpec
}
