package condition

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// fromJSON converts a function's arguments as a condition reaches them.
type fromJSON struct{}

// NativeToValue implements types.Adapter.
func (adapter fromJSON) NativeToValue(value any) ref.Val {
	switch value := value.(type) {
	case map[string]any:
		return types.NewStringInterfaceMap(adapter, value)
	case []any:
		return types.NewDynamicList(adapter, value)
	case json.Number:
		return numberOf(value)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// numberOf gives a whole number exactly, however it is written. One that would have to be rounded to another fails the condition.
func numberOf(number json.Number) ref.Val {
	const exactUpTo, longest = 1 << 53, 100
	near, err := number.Float64()
	switch size := math.Abs(near); {
	case size < exactUpTo && near == math.Trunc(near):
		return types.Int(near)
	case size < exactUpTo:
		return types.Double(near)
	case err == nil && len(number) <= longest:
		if exact, ok := new(big.Rat).SetString(string(number)); ok && exact.IsInt() && exact.Num().IsInt64() {
			return types.Int(exact.Num().Int64())
		} else if ok && exact.IsInt() && exact.Num().IsUint64() {
			return types.Uint(exact.Num().Uint64())
		}
	}
	return types.NewErr(tooLarge)
}

const tooLarge = "a number in the arguments is too large to compare exactly"

// causes start the errors that a condition on arguments usually meets.
var causes = []string{
	tooLarge, "no such key", "no such overload", "index out of bounds", "type conversion error", "division by zero", "integer overflow",
	"operation cancelled: actual cost limit exceeded",
}

const noSuchKey = "no such key: "

// lacksArgument reports whether an error is for a key of the arguments that the condition names.
func lacksArgument(message, condition string) bool {
	key, isMissing := strings.CutPrefix(message, noSuchKey)
	names := func(spelling string) bool { return strings.Contains(condition, "request.arguments"+spelling) }
	return isMissing && key != "" && (names("."+key) || names(`["`+key+`"]`) || names(`['`+key+`']`))
}

// withoutValues keeps the arguments out of an error, which goes into the audit log, since CEL quotes what it cannot read.
// A missing key is named only if the condition names it.
func withoutValues(message, condition string) string {
	if key, isMissing := strings.CutPrefix(message, noSuchKey); isMissing && strings.Contains(condition, key) {
		return message + "; test for it first, with has()"
	}
	for _, cause := range causes {
		if strings.HasPrefix(message, cause) {
			return cause
		}
	}
	return "it met a value that it cannot use"
}
