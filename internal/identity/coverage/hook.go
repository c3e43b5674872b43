package coverage

import "strings"

// IsHook reports whether a User-Agent says that it is the hook. Any caller can say so.
func IsHook(userAgent string) bool { return strings.HasPrefix(userAgent, hookProduct) }
