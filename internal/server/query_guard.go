package server

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	cachedQueries    = 500
	maxCachedQuery   = 8 << 10
	assumedListItems = 10
)

// queryGuard measures a query before validation, whose cost grows with the square of its size.
// It is also the executor's cache: no measure depends on variables, so a cached query has passed them all.
type queryGuard struct {
	*lru.LRU[*ast.QueryDocument]
	schema *ast.Schema
	limits Limits
}

func newQueryGuard(schema *ast.Schema, limits Limits) *queryGuard {
	return &queryGuard{LRU: lru.New[*ast.QueryDocument](cachedQueries), schema: schema, limits: limits}
}

func (*queryGuard) ExtensionName() string { return "QueryGuard" }

func (*queryGuard) Validate(graphql.ExecutableSchema) error { return nil }

// Add leaves out long queries, so that the cache's memory is bounded too.
func (g *queryGuard) Add(ctx context.Context, query string, document *ast.QueryDocument) {
	if len(query) <= maxCachedQuery {
		g.LRU.Add(ctx, strings.Clone(query), document)
	}
}

func (g *queryGuard) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if _, cached := g.Get(ctx, params.Query); cached {
		return nil
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: params.Query}, g.limits.Tokens)
	if err == nil {
		return gqlerror.WrapIfUnwrapped(g.measure(document))
	}
	syntax := gqlerror.WrapIfUnwrapped(err)
	if strings.HasPrefix(syntax.Message, "exceeded ") { // The parser's limits have no error type.
		return gqlerror.Wrap(fault.LimitExceeded.New("the query %s; shorten it, and pass values as variables", syntax.Message))
	}
	return syntax
}

func (g *queryGuard) measure(document *ast.QueryDocument) error {
	m := measurement{queryGuard: g, document: document, expanding: map[*ast.FragmentDefinition]bool{}}
	roots := map[ast.Operation]*ast.Definition{ast.Query: g.schema.Query, ast.Mutation: g.schema.Mutation, ast.Subscription: g.schema.Subscription}
	for _, operation := range document.Operations {
		m.complexity = 0
		m.walk(operation.SelectionSet, roots[operation.Operation], 1, 1)
	}
	for _, fragment := range document.Fragments {
		if _, used := m.expanding[fragment]; !used { // Validation reads these too.
			m.expand(fragment, 1, 1)
		}
	}
	return m.err
}

// measurement walks a document that may be invalid, and stops at the first limit passed.
type measurement struct {
	*queryGuard
	document   *ast.QueryDocument
	expanding  map[*ast.FragmentDefinition]bool
	selections int
	complexity int
	err        error
}

func (m *measurement) walk(selections ast.SelectionSet, parent *ast.Definition, depth, weight int) {
	for _, selection := range selections {
		if m.selections++; m.err == nil && m.selections > m.limits.Selections {
			m.err = fault.LimitExceeded.New("the query selects more than %d fields and fragments; split it", m.limits.Selections)
		}
		if m.err != nil {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.field(s, parent, depth, weight)
		case *ast.FragmentSpread:
			m.expand(m.document.Fragments.ForName(s.Name), depth, weight)
		case *ast.InlineFragment:
			narrowed := parent
			if s.TypeCondition != "" {
				narrowed = m.schema.Types[s.TypeCondition]
			}
			m.walk(s.SelectionSet, narrowed, depth, weight)
		}
	}
}

func (m *measurement) field(field *ast.Field, parent *ast.Definition, depth, weight int) {
	if depth > m.limits.Depth {
		m.err = fault.LimitExceeded.New("the query is nested more than %d fields deep; flatten it", m.limits.Depth)
		return
	}
	if m.complexity += weight; m.complexity > m.limits.Complexity {
		m.err = fault.LimitExceeded.New("the query's complexity is over %d; nest fewer lists, or select fewer fields in them", m.limits.Complexity)
		return
	}
	var child *ast.Definition
	if parent != nil {
		if definition := parent.Fields.ForName(field.Name); definition != nil {
			child = m.schema.Types[definition.Type.Name()]
			if definition.Type.Elem != nil {
				weight *= assumedListItems
			}
		}
	}
	m.walk(field.SelectionSet, child, depth+1, weight)
}

// expand leaves unknown fragments and cycles for validation to report.
func (m *measurement) expand(fragment *ast.FragmentDefinition, depth, weight int) {
	if fragment == nil || m.expanding[fragment] {
		return
	}
	m.expanding[fragment] = true
	m.walk(fragment.SelectionSet, m.schema.Types[fragment.TypeCondition], depth, weight)
	m.expanding[fragment] = false
}
