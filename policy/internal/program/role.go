package program

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// role says what a program makes of a word. Each Kind with a target is also a role.
type role string

const (
	text     role = "text"
	anything role = "anything" // a name, or text, however it is computed
	printed  role = "printed"  // text, however it is computed, which the next command may take for a name
	edit     role = "edit"     // reads and writes it
	remove   role = "remove"   // deletes it, or the files that a glob finds
	format   role = "format"   // reads and rewrites a tree
	into     role = "into"     // the file, or the folder, that receives the others
	backup   role = "backup"   // a suffix for the copy of each file that is edited
	linked   role = "linked"   // the target of a link
	upload   role = "upload"   // text, or @file
	cd       role = "cd"       // every relative path starts there
	maybeCd  role = "maybe-cd" // some do
	script   role = "script"   // a file that is run, which is never routine
	passed   role = "passed"   // an argument for the project's own code
	command  role = "command"  // it and the words after it are another command
	self     role = "self"     // they are this program's arguments again
	inner    role = "inner"    // they are a command, up to ; or {} +
	jq       role = "jq"
	yq       role = "yq"
	awk      role = "awk"
	sed      role = "sed"
	graphQL  role = "graphql" // a field of gh api, which may hold a query

	capturePrefix = "as:"
)

// unknown marks a flag or a use that is known to do more than the table can say.
const unknown Kind = "unknown"

var (
	otherRoles = []role{text, anything, printed, edit, remove, format, into, backup, linked, upload, cd, maybeCd, script, passed, command, self, inner, jq, yq, awk, sed, graphQL}
	otherKinds = []Kind{Select, Fetch, Send, Reads, Changes, Task}
)

func (r role) exists() bool {
	return slices.Contains(otherRoles, r) || slices.Contains(fileKinds, Kind(r)) || slices.Contains(otherKinds, Kind(r)) || r.isCapture()
}

func (r role) isCapture() bool { return strings.HasPrefix(string(r), capturePrefix) }

func (r role) isName() bool { return r == text || r.isCapture() }

// takesGlobs reports whether the role is the same for whatever files a glob finds.
func (r role) takesGlobs() bool {
	return slices.Contains(fileKinds, Kind(r)) || slices.Contains([]role{edit, remove, format, linked, passed}, r)
}

// give applies a role to a word. Only where many words have that role may it become several.
func (a *applying) give(r role, word shell.Word, many bool) {
	switch {
	case r == printed:
		a.out.Printed = append(a.out.Printed, word.Text)
		return
	case r == anything || r == role(Name) && !word.Splits:
		a.add(Name, word.Text)
		return
	case computed(word) && (r != text || word.Splits):
		a.undescribed("a path, a flag or an address could stand at", word)
	case isGlob(word) && mayBeQuery(r, word):
		word.Text = resource.Readable(word.Text)
	case isGlob(word) && r != role(Select) && (!many || !r.takesGlobs() || mayClimb.MatchString(word.Text)):
		a.undescribed("any number of words could stand at", word)
	}
	if r.isCapture() {
		a.capture(strings.TrimPrefix(string(r), capturePrefix), word.Text)
	} else if !a.givePath(r, word.Text) {
		a.giveText(r, word)
	}
}

// mayClimb matches a glob that some shells expand to "..".
var mayClimb = lazy.Regexp(`(^|/)\.[\x01\x02.]{1,2}(/|$)`)

// mayBeQuery reports an unquoted address with a question mark, which matches no file.
func mayBeQuery(r role, word shell.Word) bool {
	isAddress := r == role(Fetch) || r == role(Send) || r.isCapture()
	return isAddress && !strings.Contains(word.Text, resource.AnyRun) && strings.Contains(word.Text, "=")
}

// leftovers matches the files that tools leave behind.
var leftovers = lazy.Regexp(`(\.(log|tmp|bak|orig|rej|swp|o|pyc|class|out|test|prof|tsbuildinfo)|~)$`)

var isExclusion = lazy.Regexp(`^:([!^]|\([^)]*exclude)`)

// givePath reports whether the role is one of a path.
func (a *applying) givePath(r role, name string) bool {
	kinds := []Kind{Kind(r)}
	switch r {
	case cd:
		a.folder = a.enter(a.folder, name)
		return true
	case maybeCd:
		a.collect(&a.folders, a.enter(strings.Join(a.folders[max(0, len(a.folders)-1):], ""), name))
		return true
	case into:
		a.collect(&a.targets, name)
		return true
	case backup:
		a.collect(&a.suffixes, name)
		return true
	case linked:
		a.links = append(a.links, name)
		kinds = []Kind{Read, Move}
	case role(Move):
		kinds = []Kind{Read, Move}
	case role(Pathspec):
		if _, file, ok := strings.Cut(name, ":"); ok { // as in HEAD:.env
			a.add(Pathspec, file[strings.LastIndexAny(file, ":)")+1:])
		}
		if strings.ContainsAny(name, "*?[") && !isExclusion.MatchString(name) { // Git expands it, also to hidden files.
			a.add(Select, name[strings.LastIndexAny(name, ":)")+1:])
		}
	case edit:
		kinds = []Kind{Read, Write}
		for _, suffix := range a.suffixes {
			if name != "" {
				a.add(Write, name+suffix)
			}
		}
	case remove:
		if kinds = []Kind{Write}; resource.HasWildcard(name) && !leftovers.MatchString(name) {
			kinds = []Kind{Wipe}
		}
	case format:
		kinds = []Kind{Tree, Rewrite}
	default:
		if !slices.Contains(fileKinds, Kind(r)) {
			return false
		}
	}
	if isStream := name == "-" || shell.IsStream(name); isStream && r == role(Code) {
		a.undescribed("the code that it runs comes from", shell.Word{Text: name, Dynamic: resource.HasWildcard(name)})
	}
	dashIsStream := !slices.Contains([]role{role(Move), role(Wipe), role(Unpack), linked}, r)
	isDash := name == "-" && dashIsStream
	if name == "" || shell.IsStream(name) || isDash {
		return true
	}
	for _, kind := range kinds {
		a.add(kind, name)
	}
	if r == role(Read) || r == role(All) || r == role(Move) || r == linked {
		a.sources = append(a.sources, name)
	}
	return true
}

// Folders, destinations and suffixes are each joined to every path of a command. These bound that work.
const (
	maxJoined      = 16
	maxJoinedBytes = 1 << 20
)

func (a *applying) isTooMuchToJoin(count int, text string) bool {
	tooMuch := count > maxJoined || count*len(text)*len(a.all) > maxJoinedBytes
	if tooMuch {
		a.lose("it has too many paths for", shell.Word{Text: text[:min(len(text), shell.MaxPath)]})
	}
	return tooMuch
}

func (a *applying) collect(list *[]string, text string) {
	if !a.isTooMuchToJoin(len(*list)+1, text) {
		*list = append(*list, text)
	}
}

func (a *applying) enter(folder, name string) string {
	if folder = join(folder, name); a.isTooMuchToJoin(1, folder) {
		return resource.Expansion
	}
	return folder
}

func (a *applying) giveText(r role, word shell.Word) {
	switch r {
	case role(Fetch), role(Send):
		a.giveAddress(Kind(r), word)
	case role(Select):
		a.add(Select, resource.Readable(word.Text))
	case role(Reads), role(Changes):
		a.add(Kind(r), word.Text)
	case role(Task):
		if a.out.Words = append(a.out.Words, word.Text); !isRoutine(word.Text) {
			a.add(Task, word.Text)
		}
	case script:
		a.out.Words = append(a.out.Words, word.Text)
		a.add(Task, word.Text)
		a.givePath(role(Code), word.Text)
	case passed:
		a.pass(word)
	case upload:
		a.upload(word)
	case jq, yq, awk, sed, graphQL:
		a.readScript(r, word)
	}
}

func (a *applying) giveAddress(kind Kind, word shell.Word) {
	scheme, _, hasScheme := strings.Cut(word.Text, ":/")
	if isWeb := strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"); hasScheme && !isWeb && !strings.ContainsAny(scheme, "/?") {
		a.lose("it is not a web address:", word)
		return
	}
	a.add(kind, word.Text)
	address, _, _ := strings.Cut(word.Text, "?")
	address, _, _ = strings.Cut(address, "#")
	a.sources = append(a.sources, resource.Unescape(address))
}

func (a *applying) capture(name, value string) {
	if a.captures == nil {
		a.captures = map[string][]string{}
	}
	if before, _, hasQuery := strings.Cut(value, "?"); hasQuery && name == "path" {
		value = before // A query's commas separate no names.
	}
	for each := range strings.SplitSeq(value, ",") {
		each, _, _ = strings.Cut(each, "?")
		first := each[:strings.IndexAny(each+"/", "/.")]
		if usual, ok := a.spellings[strings.ToLower(first)]; ok && name == "kind" {
			_, rest, _ := strings.Cut(each, "/")
			each = usual + "/" + rest
		}
		a.captures[name] = append(a.captures[name], placeholder.ReplaceAllString(strings.Trim(each, "/"), Unknown))
	}
}

// placeholder matches an empty value, and what the program fills in, as in "gh api repos/{owner}/{repo}".
var placeholder = lazy.Regexp(`^$|\{\w+\}`)

var uploadedFile = lazy.Regexp(`^(?:[^=@<\s:]*=?)[@<]"?([^;"]+)`)

func (a *applying) upload(word shell.Word) {
	if match := uploadedFile.FindStringSubmatch(word.Text); match != nil && match[1] != "-" && !shell.IsStream(match[1]) {
		a.add(Read, match[1])
	}
}

// runsMore matches the flags with which test runners and build tools take other code or settings.
var runsMore = lazy.Regexp(`(?i)^--?(e|x|(tool)?exec|vettool|eval|ldflags|gcflags|shell|script-shell|node-options|node-arg|init-script|config=.*=.*)(=|$)|[;&` + "`" + `]|\$\(|\|\s*(ba|z)?sh\b`)

// pass judges an argument that only the project's code can explain, by what it could name.
func (a *applying) pass(word shell.Word) {
	value := word.Text
	if _, after, ok := strings.Cut(value, "="); ok && !strings.Contains(value[:len(value)-len(after)], "://") {
		value = after
	} else if strings.HasPrefix(value, "-") {
		value = value[strings.IndexAny(value+".", "/~."):]
	}
	value = strings.TrimPrefix(value, "@")
	switch {
	case runsMore.MatchString(word.Text):
		a.lose("it could run anything with", word)
	case strings.Contains(value, "://"):
		a.giveAddress(Send, shell.Word{Text: value})
	case value == "" || shell.IsStream(value):
	case leaves(value):
		a.add(Read, value)
		a.add(Write, value)
	default:
		a.add(Pathspec, value)
		a.add(MayWrite, value)
	}
}

// applyTargets handles a destination, which may be a file or a folder.
func (a *applying) applyTargets() {
	if len(a.targets) == 0 {
		return
	}
	arrival := Write
	if a.out.Does(Move) { // What arrives may be a folder.
		arrival = Move
	}
	a.out.Destinations = map[string]bool{}
	arrive := func(name string) {
		a.add(arrival, name)
		a.out.Destinations[join(a.folder, name)] = true
	}
	for _, target := range a.targets {
		isFolder := len(a.sources) > 1 || target == "/tmp" || strings.HasSuffix(target, "/") || slices.Contains([]string{".", "..", "~"}, path.Base(target))
		for _, source := range a.sources {
			inside := join(target, path.Base(source))
			// What has no extension may be a folder, whose files would arrive unseen.
			if arrival == Move && len(a.links) == 0 && leaves(source) && !hasExtension(source) && (isFolder || !hasExtension(target)) {
				a.add(Unpack, target)
			}
			if isFolder {
				arrive(inside)
			} else {
				a.add(MayWrite, inside)
			}
		}
		if !isFolder || len(a.sources) == 0 {
			arrive(target)
		}
		// A symbolic link's target is relative to the link.
		for _, link := range a.links {
			if strings.Contains(link, "..") || strings.Contains(target, "/") {
				a.add(Read, join(path.Dir(target+"x"), link))
				a.add(Move, join(path.Dir(target+"x"), link))
			}
		}
	}
}

func hasExtension(name string) bool { return path.Ext(strings.TrimPrefix(path.Base(name), ".")) != "" }

// leaves reports whether a path may lie outside the working folder.
func leaves(name string) bool {
	return resource.IsAbsolute(name) || strings.Contains("/"+name+"/", "/../")
}
