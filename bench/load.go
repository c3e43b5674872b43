package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// shot is one request, encoded ahead of time so that the load costs little of the machine, and what its answer must hold.
type shot struct{ request, want []byte }

func post(path, token string, body any, want string, headers ...string) shot {
	encoded := must(json.Marshal(body))
	head := "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
	if token != "" {
		head += "Authorization: Bearer " + token + "\r\n"
	}
	for _, header := range headers {
		head += header + "\r\n"
	}
	return shot{fmt.Appendf(nil, "%sContent-Length: %d\r\n\r\n%s", head, len(encoded), encoded), []byte(want)}
}

// load is a closed loop: each connection sends its next request when the last is answered.
type load struct {
	address     string
	shots       []shot
	connections int
	// beside runs during each round, until its channel closes.
	beside func(stop <-chan struct{}) error
	// settle waits for what the server does behind its answers, which must not land on the next contender.
	settle func()
	sent   atomic.Int64
}

type outcome struct {
	rate     float64
	p50, p99 time.Duration
}

func (l *load) run(duration time.Duration) outcome {
	var senders, others errgroup.Group
	stop, began := make(chan struct{}), time.Now()
	if l.beside != nil {
		others.Go(func() error { return l.beside(stop) })
	}
	latencies := make([][]time.Duration, cmp.Or(l.connections, connections))
	for i := range latencies {
		senders.Go(func() (err error) {
			latencies[i], err = l.send(began.Add(duration))
			return err
		})
	}
	err, elapsed := senders.Wait(), time.Since(began)
	close(stop)
	check(cmp.Or(err, others.Wait()))
	all := slices.Concat(latencies...)
	return outcome{float64(len(all)) / elapsed.Seconds(), quantile(all, 0.5), quantile(all, 0.99)}
}

func (l *load) turn(duration time.Duration) outcome {
	if l.settle != nil {
		defer l.settle()
	}
	return l.run(duration)
}

func (l *load) send(until time.Time) (latencies []time.Duration, err error) {
	conn, err := net.Dial("tcp", l.address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(until.Add(time.Minute)); err != nil {
		return nil, err
	}
	reader, body := bufio.NewReader(conn), new(bytes.Buffer)
	for began := time.Now(); began.Before(until); began = time.Now() {
		next := l.shots[l.sent.Add(1)%int64(len(l.shots))]
		if _, err := conn.Write(next.request); err != nil {
			return nil, err
		}
		if err := readBody(reader, body); err != nil || !bytes.Contains(body.Bytes(), next.want) {
			return nil, cmp.Or(err, fmt.Errorf("wanted %.200s, got %.200s", next.want, body))
		}
		latencies = append(latencies, time.Since(began))
	}
	return latencies, nil
}

// readBody reads a response for its body alone. net/http's reader would take a twentieth of the machine from the servers.
func readBody(from *bufio.Reader, body *bytes.Buffer) error {
	length := int64(-1)
	for {
		line, err := from.ReadSlice('\n')
		if err != nil {
			return err
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length:")); ok {
			length = must(strconv.ParseInt(string(bytes.TrimSpace(digits)), 10, 64))
		} else if string(line) == "\r\n" {
			break
		}
	}
	if body.Reset(); length >= 0 {
		_, err := io.CopyN(body, from, length)
		return err
	}
	if _, err := body.ReadFrom(httputil.NewChunkedReader(from)); err != nil {
		return err
	}
	_, err := from.Discard(len("\r\n"))
	return err
}

// compare warms each load up, lets them take turns in rotating order, and returns each one's medians.
func compare(turn time.Duration, loads ...*load) []outcome {
	rates, p50s, p99s := make([][]float64, len(loads)), make([][]time.Duration, len(loads)), make([][]time.Duration, len(loads))
	for _, l := range loads {
		l.turn(turn)
	}
	for round := range *rounds {
		for place := range loads {
			i := (round + place) % len(loads)
			got := loads[i].turn(turn)
			rates[i], p50s[i], p99s[i] = append(rates[i], got.rate), append(p50s[i], got.p50), append(p99s[i], got.p99)
		}
	}
	medians := make([]outcome, len(loads))
	for i := range medians {
		medians[i] = outcome{quantile(rates[i], 0.5), quantile(p50s[i], 0.5), quantile(p99s[i], 0.5)}
	}
	return medians
}

func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)]
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
