package program

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Scripts of the text filters are described only when they do nothing but print.

var (
	// A field such as .env is data, and so is text in quotes unless it holds \(...).
	filterText    = lazy.Regexp(`"(?:[^"\\$#]|\\[^(])*"|\.[A-Za-z_]\w*`)
	readsEnv      = lazy.Regexp(`(?:^|[^\w])(?:env|ENV|strenv|envsubst)(?:$|[^\w])`)
	jqLoads       = lazy.Regexp(`\b(?:import|include|modulemeta|get_search_list)\b`)
	yqLoads       = lazy.Regexp(`\b(?:load\w*|\w+load|eval|system)\b`)
	awkText       = lazy.Regexp(`"(?:[^"\\/#\n]|\\[^/#\n])*"`)
	awkEscapes    = lazy.Regexp(`system|ARGV|ARGC|SYMTAB|FUNCTAB|@|\\\n`)
	awkRedirects  = lazy.Regexp(`(?s)\bprintf?\b(?:[^};]|["/].*["/])*[>|]`)
	graphQLWrites = lazy.Regexp(`\b(?:mutation|subscription)\b`)
)

func (a *applying) readScript(language role, word shell.Word) {
	switch language {
	case jq, yq:
		code := word.Text
		if !strings.Contains(code, `\(`) && !strings.Contains(code, "#") {
			code = filterText.ReplaceAllString(code, " ")
		}
		if readsEnv.MatchString(code) {
			a.add(Secrets, "")
		}
		yqLoadsAFile := language == yq && yqLoads.MatchString(code)
		if jqLoads.MatchString(code) || yqLoadsAFile {
			a.undescribed("other files could be read by", word)
		}
	case awk:
		if strings.Contains(word.Text, "ENVIRON") {
			a.add(Secrets, "")
		}
		if !awkOnlyPrints(word.Text) {
			a.undescribed("more than printing could be done by", word)
		}
	case sed:
		if shell.SedOnlyEdits(word.Text) {
			a.explained = append(a.explained, word.Text)
		} else {
			a.undescribed("more than editing could be done by", word)
		}
	default:
		a.readGraphQLField(word)
	}
}

func awkOnlyPrints(script string) bool {
	if awkEscapes.MatchString(script) {
		return false
	}
	// With neither sign, getline only takes the next line of the same input.
	if strings.Contains(script, "getline") && strings.ContainsAny(script, "<|") {
		return false
	}
	// A quote in a regular expression or a comment would pair with the wrong one, so then nothing counts as text.
	bare := awkText.ReplaceAllString(script, " ")
	if strings.Contains(bare, `"`) || awkQuoteInPattern.MatchString(script) {
		bare = script
	}
	return !awkRedirects.MatchString(strings.ReplaceAll(bare, "||", " "))
}

var awkQuoteInPattern = lazy.Regexp(`(?s)(?:^|[^\w)\]\s])\s*/(?:[^/\\"\[]|\\.|\[[^"\]]*\])*[\\\[]?[^/]*".*/|#`)

// readGraphQLField takes a query for a fetch. Any other operation, or one that is in a file, is not described.
func (a *applying) readGraphQLField(word shell.Word) {
	name, value, _ := strings.Cut(word.Text, "=")
	isMutation := name == "query" && graphQLWrites.MatchString(value)
	if strings.HasPrefix(value, "@") || isMutation {
		a.lose("more than a query could be sent by", word)
	}
}
