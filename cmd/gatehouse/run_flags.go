package main

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
)

func checkRunFlags(config app.Config) error {
	return cmp.Or(config.Runs.Check(), config.Runs.Agents.Limits.Check())
}

// runFlags are for the commands that start or work runs.
func runFlags(flags *pflag.FlagSet, config *app.Config) {
	runs, agents := &config.Runs, &config.Runs.Agents
	runs.ModelKey = os.Getenv("GATEHOUSE_MODEL_API_KEY")
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&config.TemplateDir, "hermes-template", "", "Hermes profile `folder` that new profiles are copied from; without one, a built-in starter")
		flags.StringVar(&runs.ModelURL, "model-url", "", "OpenAI-compatible `URL`, such as https://api.example.com/v1; its key is $GATEHOUSE_MODEL_API_KEY")
		flags.StringVar(&agents.Model, "model", "", "`name` of the model at --model-url")
		flags.IntVar(&agents.ContextWindow, "model-context", 128_000, "`tokens` that the model can take")
		flags.DurationVar(&runs.ModelTimeout, "model-timeout", gateway.DefaultTimeout, "how long the model can send nothing, or only errors, before its run fails")
		agents.Commands = map[string]*string{}
		for _, driver := range supported.All[agent.Driver]() {
			if command := driver.Traits().Command; command != "" {
				agents.Commands[driver.ID()] = flags.String(driver.ID()+"-command", command, "`program` of "+driver.Name())
			}
		}
		flags.StringVar(&config.AgentsFile, "agents-file", "", "JSON `file` that names other ACP programs")
		flags.StringSliceVar(&agents.Paths, "agent-path", nil, "`folders` outside the system's that agents need in order to run, mounted read-only")
		flags.BoolVar(&agents.Unsandboxed, "unsandboxed", false, "run agents with all of this process's access to files and network")
		flags.IntVar(&agents.Limits.MemoryMiB, "sandbox-memory", sandbox.DefaultLimits.MemoryMiB, "`MiB` of memory that one run can use, with its temporary files")
		flags.IntVar(&agents.Limits.Processes, "sandbox-processes", sandbox.DefaultLimits.Processes, "processes and threads that one run can have")
		flags.IntVar(&agents.Limits.TmpMiB, "sandbox-tmp", sandbox.DefaultLimits.TmpMiB, "`MiB` that a run's /tmp holds")
		flags.IntVar(&runs.Workers, "max-runs", 8, "runs that this process works at once; 0 leaves them to other workers")
		flags.IntVar(&runs.PerUser, "max-runs-per-user", 3, "runs that one user can have going at once; more wait")
		flags.DurationVar(&runs.TimeLimit, "run-timeout", 30*time.Minute, "how long a run can last, and how long it can wait to start")
	})
}
