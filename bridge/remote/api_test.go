package remote_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"quay/bridge/remote/stubs"
	"quay/bridge/remote/wire"
	"quay/panels/api"
)

// notCarried are the methods whose data need not arrive whole, each with why.
var notCarried = map[string]string{
	"CLIs.Catalog": "made from the host's settings", "Orders.Authors": "made from the host's settings",
	"Worktrees.Plan": "its private fields are for making the worktree, and the window only shows it",
}

func TestAllOfTheAPICanTravel(t *testing.T) {
	check := func(where string, data reflect.Type) {
		for _, lost := range wire.Check(data) {
			t.Errorf("%s would lose %s on its way from a host. Export it, or give its type a text form.", where, lost)
		}
	}
	check("A snapshot", reflect.TypeFor[api.Snapshot]())
	for _, role := range []reflect.Type{reflect.TypeFor[api.User](), reflect.TypeFor[api.Script]()} {
		for field := range role.Fields() {
			carried := stubs.Of(field.Type).Methods
			if len(carried) == 0 || field.Name == "Browsers" { // Chrome is on the window's machine.
				continue
			}
			for method := range field.Type.Methods() {
				name := field.Name + "." + method.Name
				if _, found := carried[method.Name]; !found || notCarried[name] != "" {
					continue
				}
				for _, data := range slices.AppendSeq(slices.Collect(method.Type.Ins()), method.Type.Outs()) {
					if data != reflect.TypeFor[error]() && data != reflect.TypeFor[context.Context]() && data.Kind() != reflect.Func {
						check(name, data)
					}
				}
			}
		}
	}
}
