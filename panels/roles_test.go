package panels_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/orders"
	. "quay/panels/panelstest"
)

// walk visits every type of Quay's own that code holding root can reach, by fields and by results.
func walk(root reflect.Type, seen map[reflect.Type]bool, visit func(reflect.Type)) {
	if path := root.PkgPath(); seen[root] || path != "" && !strings.HasPrefix(path, "quay/") {
		return
	}
	seen[root] = true
	visit(root)
	for method := range root.Methods() {
		walk(method.Type, seen, visit)
	}
	switch root.Kind() {
	case reflect.Struct:
		for field := range root.Fields() {
			if field.IsExported() || field.Anonymous {
				walk(field.Type, seen, visit)
			}
		}
	case reflect.Func:
		for result := range root.Outs() {
			walk(result, seen, visit)
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map, reflect.Chan:
		walk(root.Elem(), seen, visit)
	}
}

// consents lists the user's decisions that can be reached from the types.
func consents(types ...reflect.Type) map[string]bool {
	found := map[string]bool{}
	for _, root := range types {
		walk(root, map[reflect.Type]bool{}, func(reached reflect.Type) {
			for _, decision := range decisions {
				if reached.Implements(decision) {
					found[decision.Method(0).Name] = true
				}
			}
		})
	}
	return found
}

// Each decision is the method of that name in one of the user's interfaces.
var decisions = []reflect.Type{
	reflect.TypeFor[api.Approvals](),
	reflect.TypeFor[interface {
		Arm(string, string, browser.State, browser.Reach) error
	}](),
	reflect.TypeFor[interface{ Deliver(int) error }](),
	reflect.TypeFor[interface{ ConfirmAgent(int, api.Spec) error }](),
	reflect.TypeFor[interface {
		ConfirmNext(int, string, string) error
	}](),
	reflect.TypeFor[interface {
		Admit(string, string, orders.Brief, orders.Terms) error
	}](),
	reflect.TypeFor[interface{ Merge(api.Review) error }](),
}

func TestOnlyTheUserCanNameADecision(t *testing.T) {
	t.Parallel()
	if found := consents(reflect.TypeFor[api.User]()); len(found) != len(decisions) {
		t.Errorf("the user has only %v, so this test no longer knows a decision's signature", found)
	}
	w := Open(t)
	for _, role := range []any{w.Script, w.Core.Agent("term-0")} {
		// What is behind each interface counts too, as a type assertion would reach it.
		types := []reflect.Type{reflect.TypeOf(role)}
		for _, part := range reflect.ValueOf(role).Fields() {
			if !part.IsZero() { // The part for a host's visitor is checked by its interface alone.
				types = append(types, reflect.TypeOf(part.Interface()))
			}
		}
		if found := consents(types...); len(found) > 0 {
			t.Errorf("an %T reaches %v", role, found)
		}
	}
}

func TestASnapshotIsPlainData(t *testing.T) {
	t.Parallel()
	walk(reflect.TypeFor[api.Snapshot](), map[reflect.Type]bool{}, func(reached reflect.Type) {
		if reached.Kind() != reflect.Struct {
			return
		}
		for field := range reached.Fields() {
			if kind := field.Type.Kind(); !field.IsExported() || kind == reflect.Func || kind == reflect.Chan || kind == reflect.Interface {
				t.Errorf("JSON cannot carry %s.%s", reached, field.Name)
			}
		}
	})

	w := Open(t)
	a, b := w.Agent("a"), w.AgentWith(api.Spec{Name: "b", SkipPermissions: true, Worktree: true})
	a.Begin("work")
	a.Ask("make")
	post(a, b.ID, "held")
	a.Call("panel_open_agent", Args{"brief": "A tangent", "placement": "worktree"})
	a.Call("panel_open_shell", Args{"command": "make"})
	a.Call("machina_submit_work_order", Args{"title": "T", "objective": "O", "allowed_output_paths": []string{"src"}})
	Must(w.User.Next.Add(w.Project, "Later", "in full"))(t)
	before, after := w.Snapshot(), new(api.Snapshot)
	Check(t, json.Unmarshal(Must(json.Marshal(before))(t), after))
	if diff := cmp.Diff(before, after, cmpopts.EquateEmpty(), cmp.Comparer(time.Time.Equal)); diff != "" {
		t.Error(diff)
	}
}
