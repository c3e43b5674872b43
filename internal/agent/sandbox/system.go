package sandbox

import (
	"maps"
	"slices"
	"strings"
)

// systemPaths are patterns. /etc is picked from, because it is where services keep their secrets.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/os-release", "/etc/mime.types",
	"/etc/protocols", "/etc/services", "/etc/fonts", "/etc/java*", "/etc/python*",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates",
	"/etc/pki/ca-trust", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/crypto-policies",
}

var etcFiles = map[string]string{ //nolint:gosec // there is no password in it
	"/etc/passwd": "agent:x:1000:1000::/tmp:/bin/sh\n",
	"/etc/group":  "agent:x:1000:\n",
	"/etc/hosts":  "127.0.0.1 localhost sandbox\n::1 localhost\n",
}

// SystemMounts are the paths that every sandbox may read, less those that only a pattern names.
func SystemMounts() []string {
	paths := slices.Concat(systemPaths, slices.Sorted(maps.Keys(etcFiles)))
	return slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "*") })
}
