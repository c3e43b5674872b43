package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// steering matches the variables that choose which program or code runs, which
// configuration it reads, or where its connections go.
var steering = lazy.Regexp(`^(` + strings.Join([]string{
	`PATH|path|PATHEXT|COMSPEC|CDPATH|FPATH|HOME|PWD|OLDPWD|IFS|ENV|SHELL|SHELLOPTS|BASHOPTS|BASH_.*|GLOBIGNORE|EXECIGNORE|PS[0-4]|PROMPT_COMMAND|ZDOTDIR`,
	`LD_.*|DYLD_.*|GCONV_PATH|GLIBC_TUNABLES|LOCPATH|POSIXLY_CORRECT|HOSTALIASES|OPENSSL_(CONF|ENGINES|MODULES)|XDG_CONFIG_.*`,
	`(.*_)?(PAGER|EDITOR|VISUAL|BROWSER|ASKPASS|RSH|SSH|WRAPPER|RUNNER|LINKER|PRELOAD)|MANPAGER|LESS(OPEN|CLOSE)?`,
	`GIT_(SSH.*|PROXY_COMMAND|EXTERNAL_DIFF|EXEC_PATH|CONFIG.*|DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|TEMPLATE_DIR|ALLOW_PROTOCOL|TRACE.*)`,
	`NODE_(OPTIONS|PATH)|(?i:npm_config_.*)|YARN_.*|BUN_OPTIONS|PYTHON(PATH|HOME|STARTUP|INSPECT|BREAKPOINT|WARNINGS|USERBASE)|PYTEST_(ADDOPTS|PLUGINS)|PIP_.*(URL|FILE)`,
	`PERL5?(OPT|LIB|DB)|RUBY(OPT|LIB)|BUNDLE_GEMFILE|LUA_(INIT|C?PATH)|PHPRC|CLASSPATH|JAVA_HOME|_?(JDK_)?JAVA_(TOOL_)?OPT(ION)?S|(MAVEN|GRADLE)_OPTS|DOTNET_STARTUP_HOOKS`,
	`GO(FLAGS|ROOT|ENV|PROXY|TOOLCHAIN|CACHEPROG|AUTH)|CGO_.*FLAGS.*|CC|CXX|CPP|LD|AR|(C|CXX|CPP|LD)FLAGS|PKG_CONFIG|(GNU)?MAKE(FLAGS|FILES)?|RUST(C|DOC)(FLAGS)?|RUSTFLAGS|CARGO_(HOME|BUILD_RUST.*|.*RUSTFLAGS|ALIAS_.*)`,
	`RIPGREP_CONFIG_PATH|TAR_OPTIONS|CURL_HOME|WGETRC|KUBECONFIG|DOCKER_(HOST|CONFIG)|(?i:(https?|all)_proxy)`,
}, "|") + `)$`)

// harmlessValue matches the assignments to those variables that name no code:
// they turn something off, or only tune it.
var harmlessValue = lazy.Regexp(`^(` + strings.Join([]string{
	`\w*(PAGER|EDITOR)=(cat|true|:|)`,
	`NODE_OPTIONS=( *--(max[-_]old[-_]space[-_]size=\d+|no-warnings|no-deprecation|enable-source-maps|experimental-vm-modules|openssl-legacy-provider))*`,
	`GOFLAGS=( *-(mod=\w+|count=\d+|p=\d+|tags=[\w,]+|buildvcs=\w+|race|trimpath|v))*|GOTOOLCHAIN=local|GOPROXY=off`,
	`RUST(DOC)?FLAGS=-[DAW] ?warnings|(C|CXX)FLAGS=( *-(O[0-3s]|g|Wall|Wextra|Werror))*|MAKEFLAGS=-j\d*`,
}, "|") + `)$`)

func (w *walker) assign(name string, value Word, at Place) {
	w.assigns, w.line.Assigned = true, append(w.line.Assigned, name)
	if steering.MatchString(name) && !harmlessValue.MatchString(name+"="+value.Text) {
		source := name + "=" + Spell([]Word{value})
		w.add(Command{Source: source, Hidden: value.Text + "\n" + value.Source, Place: at, Unclear: "setting " + name + " changes what runs"})
	}
	if value.Text != resource.Expansion {
		w.line.Values = append(w.line.Values, Command{Words: []Word{value}, Place: at})
	}
}

// assignName handles a variable that gets a value which is not seen.
func (w *walker) assignName(name string, at Place) {
	name, _, _ = strings.Cut(name, "[")
	w.assign(name, Word{Text: resource.Expansion, Dynamic: true}, at)
}

// assignWord handles NAME=value as an argument of env or export.
func (w *walker) assignWord(word Word, at Place) {
	name, value, assigns := strings.Cut(word.Text, "=")
	if resource.HasWildcard(name) {
		w.unclear(Spell([]Word{word}), at, "the name of the variable is an expansion")
	} else if assigns {
		name, _, _ = strings.Cut(strings.TrimRight(name, "+:?! "), "[")
		w.assign(name, Word{Text: value, Dynamic: word.Dynamic}, at)
	}
}

func (w *walker) assignment(a *syntax.Assign, at Place) {
	w.expansions(a, at)
	w.evaluates = w.evaluates || a.Index != nil || a.Array != nil
	var value Word
	if a.Value != nil {
		value = readWord(a.Value, sourceOf(a.Value, w.source))
	}
	if a.Array != nil {
		value = Word{Text: resource.Expansion, Source: sourceOf(a.Array, w.source), Dynamic: true}
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				w.line.Values = append(w.line.Values, Command{Words: w.appendExpanded(nil, element.Value), Place: at})
			}
		}
	}
	w.assign(a.Name.Value, value, at)
}

func (w *walker) declare(node *syntax.DeclClause, at Place) {
	for _, a := range node.Args {
		w.expansions(a, at)
	}
	w.run(w.declaredWords(node), at)
}

// declaredWords turns export and its kin, which the parser treats apart, into plain words.
func (w *walker) declaredWords(node *syntax.DeclClause) []Word {
	words := []Word{{Text: node.Variant.Value}}
	for _, a := range node.Args {
		var word Word
		switch {
		case a.Name == nil:
			words = w.appendExpanded(words, a.Value)
			continue
		case a.Array != nil || a.Index != nil:
			word = Word{Text: resource.Expansion, Dynamic: true}
		case a.Value != nil:
			word = readWord(a.Value, "")
		}
		if !a.Naked {
			word.Text = "=" + word.Text
		}
		word.Text, word.Source, word.Splits = a.Name.Value+word.Text, sourceOf(a, w.source), false
		words = append(words, word)
	}
	return words
}

// setVariables handles the builtins that assign to the names among their arguments.
func (w *walker) setVariables(program string, args []Word, at Place) {
	for i, arg := range args {
		switch program {
		case "export", "declare", "typeset", "local", "readonly":
			w.evaluates = w.evaluates || program != "export"
			w.assignWord(arg, at)
			if program != "export" && strings.HasPrefix(arg.Text, "-") && strings.Contains(arg.Text, "n") {
				w.unclear(program+" "+arg.Text, at, "a name reference can set any variable")
			}
		case "printf":
			if name, ok := strings.CutPrefix(arg.Text, "-v"); ok && i == 0 && name != "" {
				w.setVariable(Word{Text: name}, at)
			} else if i == 1 && args[0].Text == "-v" {
				w.setVariable(arg, at)
			}
		case "test", "[":
			w.evaluates = w.evaluates || arg.Text == "-v"
		default:
			if option, name, ok := strings.Cut(arg.Text, "a"); ok && strings.HasPrefix(option, "-") { // read -aNAME
				arg.Text = name
			}
			if isPrompt := i > 0 && args[i-1].Text == "-p" && (i == 1 || args[i-2].Text == "-r") && !arg.Splits; !isPrompt {
				w.setVariable(arg, at)
			}
		}
	}
}

func (w *walker) setVariable(name Word, at Place) {
	w.evaluates = w.evaluates || strings.Contains(name.Text, "[") || name.Dynamic
	if resource.HasWildcard(name.Text) {
		w.unclear(Spell([]Word{name}), at, "the name of the variable is an expansion")
		return
	}
	w.assignName(name.Text, at)
}
