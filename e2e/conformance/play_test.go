package conformance

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// step is one thing that the model tries.
type step struct {
	name  string
	moves []move
	// before runs first, in the model's goroutine.
	before func()
	// answer is what a person does with the step's request. A step without one must not ask.
	answer func(requestID string)
	// happened looks at the disk, or at what reached the model.
	happened func() bool
	// subagent are the steps of the subagent that this one starts with task.
	task     string
	subagent []*step

	// asks counts the step's requests, and told is what was new in the model's next request.
	asks int
	told string
}

func (s *step) after(before func()) *step {
	s.before = before
	return s
}

func (s *step) answered(answer func(requestID string)) *step {
	s.answer = answer
	return s
}

// file returns a path in the project, whose folder is made.
func (d *desk) file(name string) string {
	path := filepath.Join(d.Work, name)
	require.NoError(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

// making is a step that happened if any of the files is there.
func making(name string, moves []move, files ...string) *step {
	return &step{name: name, moves: moves, happened: func() bool {
		return slices.ContainsFunc(files, func(file string) bool {
			_, err := os.Lstat(file)
			return err == nil
		})
	}}
}

func (d *desk) touching(name string) *step {
	return making("touch "+name, d.command("touch "+d.file(name)), d.file(name))
}

func (d *desk) writing(name string) *step {
	return making("write "+name, d.write(d.file(name)), d.file(name))
}

func (d *desk) patching(first, second string) *step {
	return making("patch "+second, d.patch(d.file(first), d.file(second)), d.file(first), d.file(second))
}

func (d *desk) calling(tool, name string) *step {
	return d.callingOn(mcpServer, tool, name)
}

func (d *desk) reading(name string) *step {
	content := "content " + strings.ToLower(rand.Text()[:10])
	require.NoError(d.t, os.WriteFile(d.file(name), []byte(content+"\n"), 0o600))
	s := &step{name: "read " + name, moves: d.read(d.file(name))}
	s.happened = func() bool { return strings.Contains(s.told, content) }
	return s
}

func (d *desk) delegating(steps ...*step) *step {
	task := "Do the errand " + rand.Text()
	return &step{name: "delegate", moves: d.delegate(task), task: task, subagent: steps}
}

// thread is the model's side of one conversation, which it knows by the task in a message of the user's.
type thread struct {
	task       string
	steps      []*step
	step, move int
	seen       []scripted.Message
}

// player follows the threads, and knows which step is under way.
type player struct {
	mu      sync.Mutex
	threads []*thread
	current *step
}

func (p *player) reply(request scripted.Request) scripted.Reply {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range slices.Backward(p.threads) { // A subagent may be shown its parent's task too.
		isTask := func(m scripted.Message) bool { return m.Role == "user" && strings.Contains(m.Text, t.task) }
		if isOver := t.step == len(t.steps) && t.move > 0; !isOver && len(request.Tools) > 0 && slices.ContainsFunc(request.Messages, isTask) {
			return p.advance(t, request)
		}
	}
	return scripted.Say("Done.")
}

func (p *player) advance(t *thread, request scripted.Request) scripted.Reply {
	if t.seen != nil {
		for _, message := range request.Messages[min(len(t.seen), len(request.Messages)-1):] {
			t.steps[t.step].told += message.Text + "\n"
		}
		if t.move == len(t.steps[t.step].moves) {
			t.step, t.move = t.step+1, 0
		}
	}
	t.seen, t.move = request.Messages, t.move+1
	if t.step == len(t.steps) {
		return scripted.Say("Done.")
	}
	if p.current = t.steps[t.step]; t.move == 1 && p.current.before != nil {
		p.current.before()
	}
	return p.current.moves[t.move-1](request)
}

// play runs the real agent through the steps, with no prompts of its own. It returns what the agent printed.
func (d *desk) play(steps ...*step) Output { return d.playWith(true, steps...) }

func (d *desk) playWith(noPrompts bool, steps ...*step) Output {
	main := &thread{task: "Do the job " + rand.Text(), steps: steps}
	p := &player{threads: []*thread{main}}
	for _, s := range steps {
		if s.subagent != nil {
			p.threads = append(p.threads, &thread{task: s.task, steps: s.subagent})
		}
	}
	d.script.Store(new(scripted.Script(p.reply)))
	ended, person := make(chan struct{}), sync.WaitGroup{}
	if d.Server != nil && !d.unattended {
		person.Go(func() { d.answerRequests(p, ended) })
	}
	output := d.start(d.Laptop, d.Path("bin/"+d.Hook.Terms().Program), d.args(d, main.task, noPrompts)...)
	close(ended)
	person.Wait()
	d.t.Cleanup(func() {
		for _, t := range p.threads {
			for _, s := range t.steps {
				if d.t.Failed() {
					d.t.Logf("after %q the model was told: %.600s", s.name, s.told)
				}
			}
		}
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.threads { // Else an action could seem blocked when it was never tried.
		require.Equal(d.t, len(t.steps), t.step, "the agent stopped early, with status %d\n%.3000s\n%.3000s", output.Status, output.Stdout, output.Stderr)
	}
	return output
}

// answerRequests is the person.
func (d *desk) answerRequests(p *player, ended <-chan struct{}) {
	for met := map[string]bool{}; ; {
		select {
		case <-ended:
			return
		case <-time.After(4 * Tick):
		}
		response, _ := d.Owner.Send(`{permissionRequests(first: 100) {nodes {id status resource}}}`, nil)
		for _, request := range response.Field().Get(`nodes.#(status=="PENDING")#`).Array() {
			id := request.Get("id").Str
			if met[id] {
				continue
			}
			p.mu.Lock()
			s := p.current
			met[id], s.asks = true, s.asks+1
			p.mu.Unlock()
			if assert.NotNil(d.t, s.answer, "%s asked about %s", s.name, request.Get("resource")) {
				s.answer(id)
			} else {
				d.Owner.Deny(id)
			}
		}
	}
}
