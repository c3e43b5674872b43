package condition

import (
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Zones must work where the system has no zone files.

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

var (
	zoneOffset = regexp.MustCompile(`^[+-]?([01]?\d|2[0-3]):[0-5]\d$`)
	// locations holds the zones that conditions name, by name.
	locations sync.Map
)

// location refuses Local, which would differ between replicas.
func location(zone string) (*time.Location, bool) {
	if kept, ok := locations.Load(zone); ok {
		return kept.(*time.Location), true
	}
	loaded, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" {
		return nil, false
	}
	locations.Store(zone, loaded)
	return loaded, true
}

func isZone(zone string) bool {
	_, named := location(zone)
	return named || zoneOffset.MatchString(zone)
}

// zoneOf returns the zone of a call such as now.getHours("Europe/Prague"), if it is a literal.
func zoneOf(checked *ast.AST, call ast.CallExpr) (zone string, literal bool) {
	if !call.IsMemberFunction() || len(call.Args()) != 1 || !checked.GetType(call.Target().ID()).IsExactType(cel.TimestampType) {
		return "", false
	}
	return textOf(call.Args()[0])
}

// wallClock moves a time so that in UTC it reads as it does in a zone.
const wallClock = "@wall_clock"

func wallClockFunction() cel.EnvOption {
	return cel.Function(wallClock, cel.Overload(wallClock, []*cel.Type{cel.TimestampType, cel.StringType}, cel.TimestampType,
		cel.BinaryBinding(func(timestamp, zone ref.Val) ref.Val {
			there, known := location(string(zone.(types.String)))
			if !known {
				return types.NewErr("unknown time zone")
			}
			at := timestamp.(types.Timestamp).Time
			_, offset := at.In(there).Zone()
			return types.Timestamp{Time: at.Add(time.Duration(offset) * time.Second)}
		})))
}

// keepZones sends named zones through wallClock, since CEL would read the zone's file on every call.
func keepZones(checked *ast.AST) {
	factory, unused := ast.NewExprFactory(), ast.MaxID(checked)
	ast.PostOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		call := e.AsCall()
		if zone, literal := zoneOf(checked, call); literal && !strings.Contains(zone, ":") {
			moved, utc := factory.NewCall(unused, wallClock, call.Target(), call.Args()[0]), factory.NewLiteral(unused+1, types.String("+00:00"))
			unused += 2
			checked.SetReference(moved.ID(), ast.NewFunctionReference(wallClock))
			checked.SetType(moved.ID(), cel.TimestampType)
			e.SetKindCase(factory.NewMemberCall(e.ID(), call.FunctionName(), moved, utc))
		}
	}))
}
