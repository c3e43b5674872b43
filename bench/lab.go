package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// lab owns one suite's processes and files.
type lab struct {
	dir       string
	processes []*process
}

type process struct {
	*exec.Cmd
	address string
	logPath string
}

func inLab(suite func(*lab)) {
	l := &lab{dir: must(os.MkdirTemp("", "gatehouse-bench-"))}
	defer func() {
		for _, p := range l.processes {
			_ = p.Process.Signal(syscall.SIGTERM) // It may have ended already.
			_ = p.Wait()
		}
		check(os.RemoveAll(l.dir))
	}()
	suite(l)
}

// start runs a server at a free loopback address, which replaces ADDRESS in args, until its health route answers.
func (l *lab) start(healthPath, program string, args ...string) *process {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	p := &process{address: probe.Addr().String(), logPath: filepath.Join(l.dir, fmt.Sprint(len(l.processes), ".log"))}
	check(probe.Close())
	args[slices.Index(args, "ADDRESS")] = p.address
	output := must(os.Create(p.logPath))
	defer output.Close()
	p.Cmd = exec.Command(program, args...)
	// A developer's own GATEHOUSE_DATABASE_URL must never get this load.
	p.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GATEHOUSE_") && !strings.HasPrefix(variable, "GATEHOUSE_POSTGRES_BIN=")
	})
	p.Env, p.Stdout, p.Stderr = append(p.Env, "GATEHOUSE_JWT_SECRET="+jwtSecret), output, output
	check(p.Start())
	l.processes = append(l.processes, p)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := http.Get("http://" + p.address + healthPath); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return p
		}
	}
	panic(fmt.Sprintf("%s did not start:\n%s", program, must(os.ReadFile(p.logPath))))
}

// residentMB is the process's own memory, without Postgres's.
func (p *process) residentMB() float64 {
	kilobytes := must(exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(p.Process.Pid)).Output())
	return must(strconv.ParseFloat(strings.TrimSpace(string(kilobytes)), 64)) / 1024
}

// peakMB is the most that residentMB has been. Only Linux keeps it.
func (p *process) peakMB() float64 {
	var kilobytes float64
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid)))), "VmHWM:")
	must(fmt.Sscan(line, &kilobytes))
	return kilobytes / 1024
}

// serveBare does the least that a JSON service can.
func serveBare(address string) error {
	server := http.Server{Addr: address, ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"result":"ALLOWED"}`)
	})}
	return server.ListenAndServe()
}
