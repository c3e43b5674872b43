// Package e2e tests the whole server, through its binary.
package e2e

import (
	"testing"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestMain(m *testing.M) { Main(m) }
