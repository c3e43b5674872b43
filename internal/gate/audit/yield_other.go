//go:build !linux

package audit

func yieldToPostgres() {}
