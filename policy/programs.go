package policy

import (
	"fmt"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// maxProgramsLength bounds an admin's programs, in bytes of YAML.
const maxProgramsLength = 256 << 10

// Programs describes an admin's own programs, beside the shipped ones. It is
// immutable and safe for concurrent use. The zero Programs holds none.
type Programs struct{ table program.Table }

// ParsePrograms reads programs as YAML, and tries their examples.
func ParsePrograms(document string) (Programs, error) {
	if err := checkText("description of programs", document, maxProgramsLength); err != nil {
		return Programs{}, err
	}
	table, err := program.Parse(document)
	if err != nil {
		return Programs{}, fmt.Errorf("programs: %w", err)
	}
	return Programs{table}, nil
}

// Describes reports whether a command's program is in the table. A remembered prefix for it
// leaves its effects to be judged, so the same prefix as an admin's rule would allow more.
func (p Programs) Describes(command string) bool {
	words, ok := shell.Words(command)
	return ok && p.table.Describe(words, nil) != nil
}
