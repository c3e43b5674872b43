package server

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	cachedQueries    = 500
	maxShortQuery    = 8 << 10
	assumedListItems = 10
	// maxRepeats bounds the selections that merge into one place of the result, since validation compares every pair of them.
	maxRepeats = 50
	// maxCopies bounds how often one field with no arguments appears below a root field. More can only repeat its value.
	maxCopies = 20
	// maxEventCopies is lower, since a subscription keeps a buffer as large as its largest event.
	maxEventCopies = 4
	maxAliasBytes  = 255
)

// queryGuard measures a query before validation, whose cost grows with the square of its size.
// No measure depends on variables, so a cached query has passed them all.
type queryGuard struct {
	cache  *lru.LRU[*ast.QueryDocument]
	schema *ast.Schema
	limits Limits
}

func newQueryGuard(schema *ast.Schema, limits Limits) *queryGuard {
	return &queryGuard{cache: lru.New[*ast.QueryDocument](cachedQueries), schema: schema, limits: limits}
}

// parse returns a query that is valid and within the limits.
func (g *queryGuard) parse(ctx context.Context, query string) (*ast.QueryDocument, gqlerror.List) {
	if document, cached := g.cache.Get(ctx, query); cached {
		return document, nil
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, g.limits.Tokens)
	if err != nil {
		return nil, gqlerror.List{syntaxError(gqlerror.WrapIfUnwrapped(err))}
	}
	if err := g.measure(document); err != nil {
		return nil, gqlerror.List{gqlerror.Wrap(err)}
	}
	// A long query is not kept, so that the cache's memory is bounded too.
	if len(query) > maxShortQuery {
		return document, validator.ValidateWithRules(g.schema, document, rulesWithoutSuggestions())
	}
	errs := validator.ValidateWithRules(g.schema, document, rules.NewDefaultRules())
	if len(errs) == 0 {
		g.cache.Add(ctx, query, document)
	}
	return document, errs
}

func syntaxError(err *gqlerror.Error) *gqlerror.Error {
	if strings.HasPrefix(err.Message, "exceeded ") { // The parser's limits have no error type.
		return gqlerror.Wrap(fault.LimitExceeded.New("the query %s; shorten it, and pass values as variables", err.Message))
	}
	return err
}

// rulesWithoutSuggestions suit a long query: "Did you mean" compares each of its bytes with every name in the schema.
func rulesWithoutSuggestions() *rules.Rules {
	all := rules.NewDefaultRules()
	all.ReplaceRule(rules.FieldsOnCorrectTypeRule.Name, rules.FieldsOnCorrectTypeRuleWithoutSuggestions.RuleFunc)
	all.ReplaceRule(rules.KnownArgumentNamesRule.Name, rules.KnownArgumentNamesRuleWithoutSuggestions.RuleFunc)
	all.ReplaceRule(rules.KnownTypeNamesRule.Name, rules.KnownTypeNamesRuleWithoutSuggestions.RuleFunc)
	all.ReplaceRule(rules.ValuesOfCorrectTypeRule.Name, rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc)
	return all
}

func (g *queryGuard) measure(document *ast.QueryDocument) error {
	m := measurement{queryGuard: g, document: document, expanding: map[*ast.FragmentDefinition]bool{}}
	roots := map[ast.Operation]*ast.Definition{ast.Query: g.schema.Query, ast.Mutation: g.schema.Mutation, ast.Subscription: g.schema.Subscription}
	for _, operation := range document.Operations {
		m.complexity, m.maxCopies = 0, maxCopies
		if operation.Operation == ast.Subscription {
			m.maxCopies = maxEventCopies
		}
		m.walk(operation.SelectionSet, roots[operation.Operation], newRoot())
	}
	m.maxCopies = maxCopies
	for _, fragment := range document.Fragments {
		if _, used := m.expanding[fragment]; !used { // Validation reads these too.
			m.expand(fragment, newRoot())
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
	maxCopies  int
	err        error
}

// place is a position in the result. Selections with the same name under one place share the next.
type place struct {
	depth, weight, repeats int
	children               map[string]*place
	// copies is shared by a root field and all the places below it.
	copies map[*ast.FieldDefinition]int
}

func newRoot() *place { return &place{weight: 1} }

func (m *measurement) enter(from *place, name string) *place {
	if from.children == nil {
		from.children = map[string]*place{}
	}
	child := from.children[name]
	if child == nil {
		child = &place{depth: from.depth + 1, weight: from.weight, copies: from.copies}
		if child.copies == nil {
			child.copies = map[*ast.FieldDefinition]int{}
		}
		from.children[name] = child
	}
	if child.repeats++; child.repeats > maxRepeats {
		m.err = fault.LimitExceeded.New("the query has more than %d fragments, or repeats of a field, in one place; merge them", maxRepeats)
	}
	return child
}

func (m *measurement) walk(selections ast.SelectionSet, parent *ast.Definition, at *place) {
	for _, selection := range selections {
		if m.selections++; m.err == nil && m.selections > m.limits.Selections {
			m.err = fault.LimitExceeded.New("the query selects more than %d fields and fragments; split it", m.limits.Selections)
		}
		if m.err != nil {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.field(s, parent, at)
		case *ast.FragmentSpread:
			m.enter(at, "...")
			m.expand(m.document.Fragments.ForName(s.Name), at)
		case *ast.InlineFragment:
			narrowed := parent
			if s.TypeCondition != "" {
				narrowed = m.schema.Types[s.TypeCondition]
			}
			m.walk(s.SelectionSet, narrowed, at)
		}
	}
}

func (m *measurement) field(field *ast.Field, parent *ast.Definition, at *place) {
	if field.Alias != field.Name && len(field.Alias) > maxAliasBytes {
		m.err = fault.LimitExceeded.New("the query has an alias of more than %d bytes; shorten it", maxAliasBytes)
		return
	}
	inside := m.enter(at, field.Alias)
	if inside.depth > m.limits.Depth {
		m.err = fault.LimitExceeded.New("the query is nested more than %d fields deep; flatten it", m.limits.Depth)
		return
	}
	if m.complexity += at.weight; m.complexity > m.limits.Complexity {
		m.err = fault.LimitExceeded.New("the query's complexity is over %d; nest fewer lists, or select fewer fields in them", m.limits.Complexity)
		return
	}
	var child *ast.Definition
	if parent != nil {
		if definition := parent.Fields.ForName(field.Name); definition != nil {
			m.countCopy(parent, definition, inside)
			child = m.schema.Types[definition.Type.Name()]
			if definition.Type.Elem != nil {
				inside.weight = at.weight * assumedListItems
			}
		}
	}
	m.walk(field.SelectionSet, child, inside)
}

// countCopy passes over introspection, whose standard query names a type's fields many times.
func (m *measurement) countCopy(parent *ast.Definition, field *ast.FieldDefinition, at *place) {
	if at.repeats > 1 || len(field.Arguments) > 0 || parent.BuiltIn {
		return
	}
	if at.copies[field]++; at.copies[field] > m.maxCopies {
		m.err = fault.LimitExceeded.New("the query selects %s.%s more than %d times below one root field; drop some aliases", parent.Name, field.Name, m.maxCopies)
	}
}

// expand leaves unknown fragments and cycles for validation to report.
func (m *measurement) expand(fragment *ast.FragmentDefinition, at *place) {
	if fragment == nil || m.expanding[fragment] {
		return
	}
	m.expanding[fragment] = true
	m.walk(fragment.SelectionSet, m.schema.Types[fragment.TypeCondition], at)
	m.expanding[fragment] = false
}
