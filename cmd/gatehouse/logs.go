package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/internal/server"
)

type logOptions struct{ format, level string }

func (o *logOptions) define(flags *pflag.FlagSet) {
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.format, "log-format", "text", "`format` of the log on standard error: text or json")
		flags.StringVar(&o.level, "log-level", "info", "the least `level` that is logged: debug, info, warn or error")
	})
}

func (o *logOptions) logger(to io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(o.level)) != nil {
		return nil, errors.New("--log-level must be debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: maskAttr}
	switch strings.ToLower(o.format) {
	case "text":
		return slog.New(server.LogHandler(slog.NewTextHandler(to, options))), nil
	case "json":
		return slog.New(server.LogHandler(slog.NewJSONHandler(to, options))), nil
	}
	return nil, errors.New("--log-format must be text or json")
}

// maskAttr sees the message too, so no line depends on its author to hide a secret.
func maskAttr(_ []string, attr slog.Attr) slog.Attr {
	if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
		return slog.String(attr.Key, redact.Secrets(fmt.Sprint(attr.Value.Any())))
	}
	return attr
}
