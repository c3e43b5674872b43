package policy

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// What common programs make of their arguments. For any other program, every
// argument may be a file that it reads and writes.

var (
	// readers only read their arguments, so a deny on writing does not stop them.
	readers = wordSet(`cat tac head tail grep egrep fgrep rg wc ls stat du df diff cmp comm cut nl od hexdump strings jq
		md5sum sha1sum sha256sum sha512sum cd pushd test [ echo printf realpath readlink basename dirname which source .`)
	listers    = wordSet("ls stat test [ echo printf basename dirname")
	gitReaders = wordSet("status ls-files blame grep add")
	// networkClients take a host without a scheme.
	networkClients = wordSet("curl wget http https xh ssh sftp ftp telnet nc ncat netcat socat ping dig nslookup host nmap psql mysql redis-cli")
	// localOptions are the options of network clients whose value is not a host.
	localOptions = map[string]map[string]bool{
		"curl": wordSet(`-o -so -sLo -Lo -fsSLo -d -F -H -T -K -A -u -b -c -D -w -m --output --data --data-raw --data-binary --data-urlencode --json
			--form --header --upload-file --config --user-agent --user --cookie --cookie-jar --cacert --max-time --connect-timeout`),
		"wget": wordSet("-O -qO -o -P -i --output-document"),
		"ssh":  wordSet("-i -F -l -o"),
		"psql": wordSet("-f -o -c --file"),
	}
)

// seesOnlyNames reports whether a program learns no more of a file than ls does.
func seesOnlyNames(program string, args []shell.Word) bool {
	return listers[program] || program == "git" && len(args) > 0 && args[0].Text == "check-ignore"
}

// accessOf says what a program may do to the file that argument i names.
func accessOf(program string, args []shell.Word, i int) Access {
	hasFlag := func(prefixes ...string) bool {
		return slices.ContainsFunc(args, func(w shell.Word) bool {
			return w.Splits || slices.ContainsFunc(prefixes, func(prefix string) bool {
				short := len(prefix) == 2 && len(w.Text) > 1 && w.Text[0] == '-' && w.Text[1] != '-'
				return strings.HasPrefix(w.Text, prefix) || short && strings.Contains(w.Text, prefix[1:])
			})
		})
	}
	const searchLimit = 64 // keeps a line of many words linear
	switch {
	case readers[program]:
		return Read
	case program == "tee" || program == "touch" || program == "mkdir" || program == "rm" || program == "rmdir":
		return Write
	case len(args) > searchLimit:
		return AnyAccess
	case program == "git" && (gitReaders[args[0].Text] || slices.Contains([]string{"diff", "log", "show"}, args[0].Text) && !hasFlag("--o")),
		program == "sed" && !hasFlag("-i", "--i"),
		program == "sort" && !hasFlag("-o", "--o"),
		program == "find" && !hasFlag("-delete", "-exec", "-ok", "-fpr", "-fls"),
		program == "cp" && !hasFlag("-t", "--t") && slices.ContainsFunc(args[i+1:], func(w shell.Word) bool { return !strings.HasPrefix(w.Text, "-") }):
		return Read
	}
	return AnyAccess
}

// valueIn finds the path in --file=x, if=x, -ox, @x, -Ff=@x, HEAD:x and /x:/mount.
func valueIn(program, text string) string {
	if _, value, ok := strings.Cut(text, "="); ok && !strings.Contains(text[:len(text)-len(value)], "://") {
		text = strings.TrimLeft(value, "@<")
	} else if len(text) > 2 && text[0] == '-' && text[1] != '-' {
		if start := strings.IndexAny(text, "/~.@"); start > 2 && !strings.Contains(text, "://") {
			return strings.TrimPrefix(text[start:], "@")
		}
		text = strings.TrimPrefix(text[2:], "@")
	} else if rest, ok := strings.CutPrefix(text, "@"); ok {
		return rest
	} else if _, path, ok := strings.Cut(text, ":"); ok && program == "git" && !strings.HasPrefix(path, "//") {
		return path
	} else if program != "docker" && program != "podman" || !strings.Contains(text, ":/") {
		return ""
	}
	if source, _, ok := strings.Cut(text, ":/"); ok && resource.IsAbsolute(source) {
		return source
	}
	return text
}

// hostIn finds a host that is written without a scheme, as in user@host:path.
func hostIn(program, text string) (string, bool) {
	if strings.Contains(text, "://") || strings.ContainsAny(text, " \n") || text[0] == '/' || text[0] == '.' {
		return "", false
	}
	host, path, remote := strings.Cut(text, ":")
	port, _, _ := strings.Cut(path, "/")
	if remote && !strings.ContainsAny(host, "/[") && !strings.Contains(path, "@") && (port == "" || strings.Trim(port, "0123456789") != "") {
		text = host + "/" + path
	} else {
		remote = false
	}
	if networkClients[program] {
		// A lone small number is a count or a port, not an address.
		return text, strings.ContainsAny(text, ".@:") || strings.HasPrefix(text, "localhost") || len(text) > 6 && text[0] >= '0' && text[0] <= '9'
	}
	return text, remote && (program == "scp" || program == "rsync" || strings.Contains(host, "@") && strings.Contains(host, "."))
}
