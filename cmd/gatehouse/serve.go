package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/app"
	"github.com/gatehouse-agents/gatehouse/internal/run/tools"
	"github.com/gatehouse-agents/gatehouse/internal/server"
	"github.com/gatehouse-agents/gatehouse/internal/server/authzen"
	"github.com/gatehouse-agents/gatehouse/internal/server/connect"
	"github.com/gatehouse-agents/gatehouse/internal/server/console"
	"github.com/gatehouse-agents/gatehouse/internal/server/rest"
	"github.com/gatehouse-agents/gatehouse/resolvers"
)

type serveOptions struct {
	app     app.Config
	listen  string
	origins []string
	tls     server.TLS
	limits  server.Limits
	// demoUsers can be chosen in the console with no token.
	demoUsers []auth.Identity
	// address is where serve listens, from before it calls prepare.
	address net.Addr
}

func serveCommand() *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run the server",
		Example: "  gatehouse serve\n  gatehouse serve --listen :8080 --database-url postgres://gatehouse@db/gatehouse",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return options.serve(command, func(*app.App) error { return nil })
		},
	}
	options.define(command.Flags())
	command.Flags().BoolVar(&options.app.Adopt, "adopt", false, "join a data folder and a database that do not match, after one of a pair was lost")
	return command
}

func (o *serveOptions) define(flags *pflag.FlagSet) {
	appFlags(flags, &o.app)
	runFlags(flags, &o.app)
	slackFlags(flags, &o.app.Slack)
	signInFlags(flags, &o.app.OIDC, &o.app.JWT.GroupsClaim)
	settings(flags, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.listen, "listen", "127.0.0.1:8080", "`address` to serve on")
		flags.StringSliceVar(&o.origins, "allowed-origins", nil, "other `origins` whose pages may call the API, such as https://notes.example")
		flags.IntVar(&o.app.MaxSubscriptions, "max-subscriptions", 100, "subscriptions that one user can have open on this replica; 0 is no limit")
		flags.IntVar(&o.app.RetentionDays, "retention-days", 0, "remove audit entries and ended requests after this many `days`; 0 keeps them")
		flags.Int64Var(&o.limits.BodyBytes, "max-body-bytes", server.DefaultBodyBytes, "size limit of a request's body, such as a policy file")
		flags.StringVar(&o.tls.CertFile, "tls-cert", "", "PEM certificate chain `file`, to serve HTTPS")
		flags.StringVar(&o.tls.KeyFile, "tls-key", "", "PEM private key `file` for --tls-cert")
	})
}

// serve runs the server until the command's context ends. It calls prepare before the first request.
func (o *serveOptions) serve(command *cobra.Command, prepare func(*app.App) error) error {
	if o.limits.BodyBytes < 1 {
		return errors.New("--max-body-bytes must be at least 1")
	}
	ctx := command.Context()
	if err := cmp.Or(checkRunFlags(o.app), o.tls.Check()); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer func() { _ = listener.Close() }() // Serve has closed it, unless start-up failed.
	o.address = listener.Addr()
	if address, ok := o.address.(*net.TCPAddr); ok && o.app.PublicURL == "" && !address.IP.IsUnspecified() {
		o.app.PublicURL = o.url(address)
	}
	a, err := app.Open(ctx, o.app)
	if err != nil {
		return err
	}
	defer a.Close()
	if err := a.Profiles.Prepare(ctx); err != nil {
		return err
	}
	if err := prepare(a); err != nil {
		return err
	}
	stopJobs, err := a.Jobs.Start(ctx)
	if err != nil {
		return err
	}
	defer stopJobs()
	pages := o.consoleOptions(a)
	if err := o.greet(command, pages); err != nil {
		return err
	}
	return server.Serve(ctx, listener, o.routes(a, pages), o.tls)
}

func (o *serveOptions) routes(a *app.App, pages console.Options) http.Handler {
	mux := server.Routes(server.RoutesOptions{Ready: a.Ready, AllowedOrigins: o.origins, BodyBytes: o.limits.BodyBytes})
	mux.Handle("GET /metrics", metricsRoute(a, o.address))
	resolver := resolvers.New(a)
	mux.Handle("/graphql", server.GraphQL(resolver.Schema(), server.GraphQLOptions{
		Operations: resolver.Operation, Connect: resolver.Connect, AllowedOrigins: o.origins, Limits: o.limits,
	}))
	rest.Mount(mux.ServeMux, a)
	agents := mux.RequireAllowedOrigin(&tools.Callers{Identity: a.Identity, Gate: a.Gate, Broker: a.Broker})
	for _, route := range []string{"/mcp", "/mcp/{name}", "/mcp/{name}/{$}"} {
		mux.Handle(route, agents)
	}
	mux.Handle("GET /.well-known/jwks.json", server.JSON(func(call server.Call) (any, error) { return a.Broker.Assertions.Keys(call.Context()) }))
	authzen.Mount(mux.ServeMux, a)
	connect.Mount(mux.ServeMux, a.Devices)
	console.Mount(mux.ServeMux, pages)
	return mux
}

func (o *serveOptions) url(address net.Addr) string {
	if o.tls.CertFile != "" {
		return "https://" + address.String()
	}
	return "http://" + address.String()
}

func (o *serveOptions) greet(command *cobra.Command, pages console.Options) error {
	url := o.url(o.address)
	way, err := wayIn(command.Context(), pages, url)
	if err != nil {
		return err
	}
	return say(command, "Gatehouse is serving at %[1]s\n  Console     %[3]s\n  GraphQL     %[1]s/graphql\n  Playground  %[1]s/playground\n  Admin token %[2]s\n",
		url, o.tokenCommandLine("--user", "admin", "--admin"), way)
}

// tokenCommandLine returns a `gatehouse token` line whose token this server accepts.
func (o *serveOptions) tokenCommandLine(args ...string) string {
	words := append([]string{os.Args[0], "token"}, args...)
	if o.app.DataDir != defaultDataDir() {
		words = append(words, "--data-dir", o.app.DataDir)
	}
	if o.app.JWT.Issuer != "" {
		words = append(words, "--jwt-issuer", o.app.JWT.Issuer)
	}
	if o.app.JWT.Audience != "" {
		words = append(words, "--jwt-audience", o.app.JWT.Audience)
	}
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // It fails only on a NUL, which no argument can hold.
	}
	return strings.Join(words, " ")
}
