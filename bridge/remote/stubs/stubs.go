// Package stubs implements each interface of panels/api by offering every call to a Route first.
// Go cannot implement an interface by reflection, so this much is generated, and no more.
package stubs

//go:generate go run ./generate

import "reflect"

// Route takes the calls that are for another machine.
type Route interface {
	// Active is false while every call is local, which spares the frame loop the work of asking.
	Active() bool
	// Call reports whether it took the call. It then fills in results, which are pointers.
	Call(method string, arguments, results []any) bool
}

// Stub is what is known of one interface.
type Stub struct {
	wrap    func(local any, route Route) any
	Methods map[string]Method
}

// Method is what reflection cannot tell of one.
type Method struct {
	// Parameters and Results are their names in the API. A result with none is "result".
	Parameters, Results []string
	// Blocks is false for a method that the frame loop may call.
	Blocks bool
}

// Of returns the stub of an interface. It has no methods if the interface is local, or newer than the stubs.
func Of(api reflect.Type) Stub { return all[api.Name()] }

// Wrap replaces the interface in field by its stub. A stub that is out of date changes nothing.
func Wrap(field reflect.Value, route Route) {
	if wrap := Of(field.Type()).wrap; wrap != nil {
		if stub := reflect.ValueOf(wrap(field.Interface(), route)); stub.Type().Implements(field.Type()) {
			field.Set(stub)
		}
	}
}
