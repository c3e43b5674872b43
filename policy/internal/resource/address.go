package resource

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// Address is a canonical URL or host.
type Address struct {
	Text    string
	Scheme  string
	Host    string     // lower-case ASCII, or the spelling of IP
	IP      netip.Addr // valid if the host is an address
	Port    int        // the scheme's default if none is written; 0 if unknown
	HasPort bool       // the port was written out
	Path    []string
	Query   string
	Unclear string // why the address is not understood, if it is not

	// LoosePaths are the path as lenient servers read it, and Aliases are other
	// hosts that it may reach. Only denies test them.
	LoosePaths [][]string
	Aliases    []Address
}

var defaultPorts = map[string]int{"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21, "ssh": 22, "sftp": 22, "git": 9418}

// ParseAddress makes a URL, or a host with an optional port and path,
// canonical. It is lenient where net/url refuses, because a deny must still see
// the host that a lenient client would reach.
func ParseAddress(text string) Address {
	var a Address
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, isControl) {
		a.Unclear = "it holds a control character or an expansion"
		text = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)
	}
	rest := a.cutScheme(text)
	rest, _, _ = strings.Cut(rest, "#")
	rest, a.Query, _ = strings.Cut(rest, "?")
	a.Query = strings.TrimSpace(a.Query)
	authority, path, _ := strings.Cut(rest, "/")
	if strings.Contains(authority, `\`) {
		// Browsers end the host at a backslash; other clients do not.
		a.Unclear = "clients disagree on the host of a URL with a backslash"
		a.Aliases = append(a.Aliases, ParseAddress(a.prefix()+strings.ReplaceAll(rest, `\`, "/")))
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		authority = authority[at+1:]
	}
	a.parsePath(path)
	a.parseHost(a.cutPort(authority))
	a.Text = a.spell()
	return a
}

var escapes = lazy.Regexp(`(%[0-9a-fA-F]{2})+`)

// Unescape decodes percent escapes as a browser does: a stray % is kept, and
// does not stop the others from being decoded.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		decoded, _ := url.PathUnescape(run) // the run is valid
		return decoded
	})
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func (a *Address) cutScheme(text string) string {
	scheme, rest, ok := strings.Cut(text, ":")
	if !ok || !isScheme(scheme) {
		return strings.TrimPrefix(text, "//")
	}
	scheme = strings.ToLower(scheme)
	afterSlashes := strings.TrimLeft(rest, `/\`)
	wellFormed := strings.HasPrefix(rest, "//") && len(afterSlashes) == len(rest)-2
	if !wellFormed {
		if len(afterSlashes) == len(rest) && scheme != "http" && scheme != "https" {
			return text // host:port, or user:password@host
		}
		a.Unclear = "its scheme is not followed by //"
	}
	a.Scheme, a.Port = scheme, defaultPorts[scheme]
	return afterSlashes
}

func isScheme(s string) bool {
	for i, c := range []byte(s) {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if !letter && (i == 0 || !strings.ContainsRune("0123456789+-", rune(c))) {
			return false
		}
	}
	return s != ""
}

func (a *Address) cutPort(authority string) (host string) {
	colon := strings.LastIndexByte(authority, ':')
	bareIPv6 := strings.Count(authority, ":") > 1 && authority[0] != '['
	if colon < 0 || strings.HasSuffix(authority, "]") {
		return authority
	}
	if bareIPv6 {
		if _, err := netip.ParseAddr(authority); err == nil {
			return authority
		}
		colon = strings.IndexByte(authority, ':')
	}
	if digits := authority[colon+1:]; digits != "" {
		port, err := strconv.ParseUint(digits, 10, 16)
		if err != nil || port == 0 {
			a.Unclear, port = "its port is not a number from 1 to 65535", 0
		}
		a.Port, a.HasPort = int(port), port != 0
	}
	return authority[:colon]
}

func (a *Address) parsePath(path string) {
	if path == "" {
		return
	}
	strict := strings.Split(path, "/")
	for i, segment := range strict {
		strict[i] = Unescape(segment)
	}
	doubled := strings.Contains("/"+path, "//") && slices.Contains(strict, "..")
	a.Path = resolveDots(strict)
	if !strings.ContainsAny(path, `%\;`) && !doubled {
		return
	}
	for range 3 { // proxies in a row may each decode once
		path = Unescape(path)
	}
	loose := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	for i, segment := range loose {
		loose[i], _, _ = strings.Cut(segment, ";")
	}
	a.LoosePaths = append(a.LoosePaths, resolveDots(loose))
	if doubled {
		a.LoosePaths = append(a.LoosePaths, resolveDots(keepingEmpty(strict)))
	}
	if doubled || countParents(loose) != countParents(strict) || slices.Contains(loose, "..") && !slices.Equal(a.Path, a.LoosePaths[0]) {
		a.Unclear = "servers disagree on where its path leads"
	}
}

func countParents(segments []string) (n int) {
	for _, segment := range segments {
		if segment == ".." {
			n++
		}
	}
	return n
}

// keepingEmpty resolves parent steps as a browser does, where // is a segment.
func keepingEmpty(segments []string) (out []string) {
	for _, segment := range segments {
		if segment == ".." {
			out = out[:max(len(out)-1, 0)]
		} else if segment != "." {
			out = append(out, segment)
		}
	}
	return out
}

func resolveDots(segments []string) []string {
	out := make([]string, 0, len(segments))
	for _, segment := range segments {
		if segment == ".." {
			out = out[:max(len(out)-1, 0)]
		} else if segment != "" && segment != "." {
			out = append(out, segment)
		}
	}
	return out
}

func (a *Address) prefix() string {
	if a.Scheme == "" {
		return ""
	}
	return a.Scheme + "://"
}

// Authority is the host, with the port unless it is the scheme's default.
func (a *Address) Authority() string {
	host := a.Host
	if a.IP.Is6() {
		host = "[" + host + "]"
	}
	if a.Port != defaultPorts[a.Scheme] && a.Port != 0 {
		host += ":" + strconv.Itoa(a.Port)
	}
	return host
}

// SpellPath spells path segments as they stand in a URL.
func SpellPath(segments []string) string {
	var b strings.Builder
	for _, segment := range segments {
		b.WriteByte('/')
		b.WriteString(url.PathEscape(segment))
	}
	return b.String()
}

func (a *Address) spell() string {
	text := a.prefix() + a.Authority() + SpellPath(a.Path)
	if a.Query != "" {
		text += "?" + a.Query
	}
	return text
}
