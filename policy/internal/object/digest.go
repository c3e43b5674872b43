package object

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Digest is the same for two results of Parse only if they hold the same values. It is a stored format.
func Digest(object map[string]any) string {
	sum := sha256.Sum256(encode(nil, object))
	return hex.EncodeToString(sum[:])
}

// encode starts each value with its kind and its size, so that none can pass for several.
func encode(to []byte, value any) []byte {
	head := func(kind byte, size int) []byte { return binary.AppendUvarint(append(to, kind), uint64(size)) }
	switch value := value.(type) {
	case map[string]any:
		to = head('{', len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			to = encode(encode(to, key), value[key])
		}
		return to
	case []any:
		to = head('[', len(value))
		for _, item := range value {
			to = encode(to, item)
		}
		return to
	case string:
		return append(head('"', len(value)), value...)
	case json.Number:
		plain := plainNumber(string(value))
		return append(head('0', len(plain)), plain...)
	case bool:
		return strconv.AppendBool(to, value)
	}
	return append(to, 'n')
}

// plainNumber writes 1500, 1500.0 and 1.5E3 as 15e2, and rounds nothing.
func plainNumber(number string) string {
	mantissa, power, hasPower := strings.Cut(strings.ToLower(number), "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return "=" + number
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "-0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent += int64(len(digits) - len(significant) - len(fraction))
	if whole[0] == '-' {
		significant = "-" + significant
	}
	return significant + "e" + strconv.FormatInt(exponent, 10)
}
