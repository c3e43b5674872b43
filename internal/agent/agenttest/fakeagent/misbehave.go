package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

func misbehave(client *peer, how, argument string) (any, *sdk.RequestError) {
	command := object{"toolCallId": "1", "kind": "execute", "rawInput": object{"command": "make"}}
	switch how {
	case "exit":
		fmt.Fprintln(os.Stderr, "fakeagent gave up")
		os.Exit(3)
	case "spawn": // leaves a detached process with the argument in its command line, then hangs
		child := exec.Command("/bin/sh", "-c", "sleep 600; :", argument)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := child.Start(); err != nil {
			return nil, sdk.NewInternalError(err.Error())
		}
		fallthrough
	case "hang": // and ignores a cancel
		client.say("hanging")
		time.Sleep(time.Hour)
	case "garbage":
		fmt.Print("Loading...\n\xff\xfe\x00\n{\"id\":\n[1,2]\nnull\n{\"id\":99,\"result\":1}\n{\"method\":\"session/update\",\"params\":{\"update\":7}}\n")
		client.say("still\x00 here")
	case "flood":
		for i := range 50_000 {
			client.say(fmt.Sprint(i, " "))
		}
	case "huge":
		client.say(strings.Repeat("x", 11<<20))
	case "asks":
		for range 1000 {
			go client.ask(command, "yes", "allow_once")
		}
		time.Sleep(time.Hour)
	case "always":
		client.say("chose:" + client.ask(command, "forever", "allow_always", "never", "reject_always"))
	case "refuse":
		return nil, sdk.NewRequestError(-32000, "bad key "+os.Getenv("GATEHOUSE_TOKEN"), nil)
	}
	return object{"stopReason": "end_turn"}, nil
}
