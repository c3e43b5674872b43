// Package terminal makes an agent's text safe to show to a person.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// unseen is a character that moves the cursor, reorders text, or shows as nothing or as a plain space.
func unseen(r rune) bool {
	return !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// reveal replaces each unseen character that is no part of an emoji.
func reveal(text string, escape func(rune) string) string {
	var emojis [][]int
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unseen(r) }) {
		emojis = emoji.FindAllStringIndex(text, -1)
	}
	var shown strings.Builder
	for at, r := range text {
		if len(emojis) > 0 && at >= emojis[0][1] {
			emojis = emojis[1:]
		}
		if inEmoji := len(emojis) > 0 && at >= emojis[0][0]; unseen(r) && !inEmoji {
			shown.WriteString(escape(r))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Line returns text as one line, with each unseen character written as an escape.
func Line(text string) string {
	return reveal(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// Failure is how a command reports an error, which may quote an agent.
func Failure(err error) string {
	return "gatehouse: " + Lines(strings.ReplaceAll(err.Error(), "\t", "  "), "")
}

// Lines is Line for text whose line breaks stay. Every line but the first starts with indent.
func Lines(text, indent string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n"+indent)
}

// JSON returns value as one line of JSON that holds no unseen character outside an emoji, and decodes to the exact text.
func JSON(value any) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return reveal(strings.TrimSpace(encoded.String()), func(r rune) (escape string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escape += fmt.Sprintf(`\u%04x`, unit)
		}
		return escape
	}), nil
}

var (
	// convertible is what a spreadsheet takes for a formula, a number, a date or a truth value.
	convertible = lazy.Regexp(`(?i)^\s*([=+\-@＝＋－＠]|[$(.]?\d[\d\s.,:/e%)+-]*$|(true|false)\s*$)`)
	// laterFormula starts a cell of its own where the list separator is a semicolon.
	laterFormula = lazy.Regexp(`;("*[=+\-@])`)
)

// Cell is Line for a CSV cell, with an apostrophe before what a spreadsheet would not keep as text.
func Cell(text string) string {
	text = laterFormula.ReplaceAllString(Line(text), ";'$1")
	if convertible.MatchString(text) {
		return "'" + text
	}
	return text
}
