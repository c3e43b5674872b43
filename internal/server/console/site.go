package console

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
)

const notBuilt = `This Gatehouse binary was built without its console and playground.
The API works: it is at /graphql.

To get them, install Node.js 20.19 or later and run "make build" in a clone
of the repository, or use a release archive, which includes them.
`

// The playground's style sheet carries its fonts and icons as data: URLs.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"

type site struct {
	files fs.FS
	oidc  *OIDC
}

func compressed(handler http.HandlerFunc) http.Handler { return gzhttp.GzipHandler(handler) }

func (s site) page(w http.ResponseWriter, r *http.Request) {
	content, err := fs.ReadFile(s.files, "index.html")
	if err != nil {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, notBuilt)
		return
	}
	w.Header().Set("Content-Security-Policy", s.policy())
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-cache")
	serve(w, r, "index.html", content)
}

func (s site) file(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	content, err := fs.ReadFile(s.files, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if strings.HasPrefix(name, "assets/") { // Their names hold a hash of their content.
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		w.Header().Set("Cache-Control", "no-cache")
	}
	if strings.HasPrefix(name, "embed/") { // Any page may load the script; only allowed origins get answers from the API.
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	}
	serve(w, r, name, content)
}

func serve(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	// Weak, because the same tag stands for the compressed form.
	w.Header().Set("ETag", fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// plainOrigin leaves no room for a wildcard or a further directive in what an issuer publishes.
var plainOrigin = regexp.MustCompile(`^https?://[A-Za-z0-9.:\[\]-]+$`)

func (s site) policy() string {
	if s.oidc == nil {
		return pagePolicy
	}
	addresses := []string{s.oidc.Issuer}
	if s.oidc.TokenEndpoint != nil {
		addresses = append(addresses, s.oidc.TokenEndpoint())
	}
	sources := []string{pagePolicy}
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && plainOrigin.MatchString(parsed.Scheme+"://"+parsed.Host) {
			sources = append(sources, parsed.Scheme+"://"+parsed.Host)
		}
	}
	return strings.Join(slices.Compact(sources), " ")
}

// Built reports whether there are pages to serve.
func (o Options) Built() bool {
	_, err := fs.Stat(o.Files, "index.html")
	return err == nil
}
