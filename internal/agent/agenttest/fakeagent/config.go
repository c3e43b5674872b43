package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/shell"
)

type config struct {
	Model struct {
		Default string `yaml:"default"`
		BaseURL string `yaml:"base_url"`
		APIMode string `yaml:"api_mode"`
		KeyEnv  string `yaml:"key_env"`
	} `yaml:"model"`
	Memory struct {
		Enabled *bool `yaml:"memory_enabled"`
	} `yaml:"memory"`
	Approvals struct {
		Mode string `yaml:"mode"`
	} `yaml:"approvals"`
	Hooks struct {
		PreToolCall []hook `yaml:"pre_tool_call"`
	} `yaml:"hooks"`
	// IgnoreOverlayHooks is the fake's own key: it plays a version whose overlay cannot set hooks.
	IgnoreOverlayHooks bool `yaml:"fake_ignore_overlay_hooks"`
}

type hook struct {
	Command    string `yaml:"command"`
	Timeout    int    `yaml:"timeout"`
	FailClosed bool   `yaml:"fail_closed"`
}

// loadConfig reads the profile, whose .env overrides the environment, and then the overlay.
func loadConfig(home string) config {
	loadEnv(home)
	overlay := os.Getenv("HERMES_MANAGED_DIR")
	loadEnv(overlay)
	merged := object{}
	for _, dir := range []string{home, overlay} {
		var layer object
		if data, err := os.ReadFile(filepath.Join(dir, "config.yaml")); err == nil && yaml.Unmarshal(data, &layer) == nil {
			merge(merged, layer)
		}
	}
	var c config
	data, _ := yaml.Marshal(merged)
	_ = yaml.Unmarshal(data, &c)
	c.Model.BaseURL = cmp.Or(os.Getenv("CUSTOM_BASE_URL"), c.Model.BaseURL)
	if os.Getenv("HERMES_ACCEPT_HOOKS") != "1" || os.Getenv("HERMES_SAFE_MODE") == "1" || c.IgnoreOverlayHooks {
		c.Hooks.PreToolCall = nil
	}
	return c
}

func merge(into, layer object) {
	for key, value := range layer {
		old, wasTable := into[key].(object)
		if table, isTable := value.(object); wasTable && isTable {
			merge(old, table)
		} else {
			into[key] = value
		}
	}
}

func loadEnv(dir string) {
	data, _ := os.ReadFile(filepath.Join(dir, ".env"))
	for line := range strings.Lines(string(data)) {
		if name, value, ok := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "export ")), "="); ok {
			_ = os.Setenv(name, strings.Trim(value, `"'`))
		}
	}
}

// blocks returns why the hook stops a call, or "". As in Hermes, exit status 1 with no output allows.
func (h hook) blocks(payload object) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(min(h.Timeout, 300))*time.Second)
	defer cancel()
	words, err := shell.Fields(h.Command, func(string) string { return "" })
	if err != nil || len(words) == 0 {
		return ""
	}
	input, _ := json.Marshal(payload)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stdin = bytes.NewReader(input)
	output, _ := command.Output()
	var reply struct{ Action, Message string }
	_ = json.Unmarshal(output, &reply)
	switch status := command.ProcessState.ExitCode(); {
	case reply.Action == "block":
		return "Blocked: " + reply.Message
	case status == 2, status < 0 && h.FailClosed:
		return "Blocked by the hook."
	}
	return ""
}
