package resolvers

import "github.com/99designs/gqlgen/graphql"

// setOrClear leaves the field alone if the input left it out, and zeroes it if the input gave null.
func setOrClear[T any](field *T, given graphql.Omittable[*T]) {
	if given.IsSet() {
		*field = orZero(given.Value())
	}
}
