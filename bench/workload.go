package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type object = map[string]any

// rule i has a prefix that no other rule's overlaps, so OPA needs no order among them.
type rule struct{ permissionType, prefix, regoPrefix, result, example string }

func ruleAt(i int) rule {
	r := rule{result: "ALLOWED"}
	if i%5 == 0 {
		r.result = "DENIED"
	}
	switch i % 3 {
	case 0:
		r.permissionType, r.prefix = "FILE_ACCESS", fmt.Sprintf("/srv/projects/p%d", i)
		r.regoPrefix, r.example = r.prefix+"/", r.prefix+"/src/server/main.go"
	case 1:
		r.permissionType, r.prefix = "NETWORK_ACCESS", fmt.Sprintf("service%d.example.com", i)
		r.regoPrefix, r.example = "https://"+r.prefix+"/", "https://"+r.prefix+"/v1/items?page=2"
	default:
		r.permissionType, r.prefix = "COMMAND_LINE", fmt.Sprintf("tool%d build", i)
		r.regoPrefix, r.example = r.prefix+" ", r.prefix+" --release ./cmd/server"
	}
	return r
}

type question struct{ permissionType, resource, answer string }

// questions are the same on every run. One in ten meets no rule.
func questions(rules, count int) []question {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It must repeat.
	list := make([]question, count)
	for i := range list {
		r := ruleAt(random.IntN(rules))
		if i%10 == 9 {
			r = ruleAt(rules + random.IntN(rules))
			r.result = "DENIED"
		}
		list[i] = question{r.permissionType, r.example, r.result}
	}
	return list
}

func (q question) input() object {
	input := object{"permissionType": q.permissionType, "resource": q.resource}
	if q.permissionType == "FILE_ACCESS" {
		input["access"] = "READ"
	}
	return input
}

// rego writes one rule for each prefix, the form that OPA indexes.
func rego(rules int) string {
	var text strings.Builder
	text.WriteString("package gatehouse\n\ndefault result := \"DENIED\"\n")
	for i := range rules {
		r := ruleAt(i)
		fmt.Fprintf(&text, "\nresult := %q if {\n\tinput.permissionType == %q\n\tstartswith(input.resource, %q)\n}\n", r.result, r.permissionType, r.regoPrefix)
	}
	return text.String()
}
