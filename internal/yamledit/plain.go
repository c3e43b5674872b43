package yamledit

import "strings"

// plainProblems explains the parser's messages, each known by a part of its text.
var plainProblems = []struct{ part, problem string }{
	{"unexpected end of stream", "a quote that opens here is never closed"},
	{"unexpected document indicator", "a quote that opens here is never closed"},
	{"expected ',' or ']'", "a comma or a closing ] is missing"},
	{"expected ',' or '}'", "a comma or a closing } is missing"},
	{"expected node content", "a value or a closing bracket is missing"},
	{"expected key", "from here on, a line is indented differently from its neighbours, or text follows a closing quote"},
	{"expected '-' indicator", "from here on, an item of the list lacks its dash or is indented differently"},
	{"expected ':'", "a key lacks the colon and the space after it"},
	{"mapping values are not allowed", "a colon is out of place; check the indentation, and quote a value that holds a colon"},
	{"sequence entries are not allowed", "a dash is out of place; start the list on a new line, or quote the value"},
	{"cannot start any token", "a value starts with a character that YAML reserves; put it in quotes"},
	{"alphabetic or numeric", "put a value that starts with * or & in quotes"},
	{"escape", "a backslash in double quotes starts an escape; use single quotes"},
	{"hexdecimal", "a backslash in double quotes starts an escape; use single quotes"},
	{"UTF-", "this is not UTF-8 text"},
}

func inPlainWords(message string) string {
	for _, known := range plainProblems {
		if strings.Contains(message, known.part) {
			return known.problem
		}
	}
	if strings.HasPrefix(message, "did not find") || strings.HasPrefix(message, "could not find") {
		return "this cannot be read as YAML; put a value that starts with a symbol in quotes"
	}
	return message
}
