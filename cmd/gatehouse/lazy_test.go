package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// It is here because this program loads every package.
func TestEveryLazyPatternCompiles(t *testing.T) {
	require.NotEmpty(t, lazy.Declared())
	for _, pattern := range lazy.Declared() {
		require.NotPanics(t, func() { pattern.Compiled() })
	}
}
