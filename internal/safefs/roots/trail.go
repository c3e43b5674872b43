package roots

import (
	"os"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/safefs"
)

// maxHeld bounds the descriptors of one walk. A tree that needs more is too wide to be deep as well.
const maxHeld = 512

// held is an open folder from which the walk reaches those below it.
type held struct {
	path    string
	dir     *os.Root
	waiting int
}

// step is a folder to visit. from is nil for one where the walk starts.
type step struct {
	path string
	from *held
}

// trail keeps folders open while others below them wait, since opening each from the top is quadratic in the depth.
type trail struct {
	queue []step
	open  map[*held]bool
}

func (s step) open() (*os.Root, error) {
	if s.from == nil {
		return safefs.OpenRoot("/", s.path)
	}
	return safefs.OpenBelow(s.from.dir, strings.TrimPrefix(s.path, s.from.path))
}

// enter queues the folders in at, and takes over dir, which is at opened.
func (t *trail) enter(at step, dir *os.Root, folders []string) {
	from := at.from
	if len(folders) > 0 && len(t.open) < maxHeld {
		from = &held{path: at.path, dir: dir}
		t.open[from] = true
	} else {
		_ = dir.Close()
	}
	for _, path := range folders {
		t.queue = append(t.queue, step{path, from})
	}
	if from != nil {
		from.waiting += len(folders)
	}
}

// advance drops the first step, and closes the folder that only it still needed.
func (t *trail) advance() {
	if from := t.queue[0].from; from != nil {
		if from.waiting--; from.waiting == 0 {
			_ = from.dir.Close()
			delete(t.open, from)
		}
	}
	t.queue = t.queue[1:]
}

func (t *trail) close() {
	for folder := range t.open {
		_ = folder.dir.Close()
	}
}
