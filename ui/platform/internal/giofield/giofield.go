// Package giofield finds the fields that Gio keeps to itself, for the packages that patch it.
package giofield

import (
	"reflect"
	"unsafe"
)

// Find follows names from one struct to the next, through pointers and interfaces, and returns the address
// of the last field. It returns nil if one is missing or nil, or if the last does not have the type T.
func Find[T any](from any, names ...string) *T {
	value := Value(from, names...)
	if !value.IsValid() || value.Type() != reflect.TypeFor[T]() {
		return nil
	}
	return (*T)(value.Addr().UnsafePointer())
}

// Value is Find for a field whose type cannot be named. It returns the zero Value where Find returns nil.
func Value(from any, names ...string) reflect.Value {
	value := reflect.ValueOf(from)
	for _, name := range names {
		for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		value = value.FieldByName(name)
	}
	return value
}

// Unlock lets a field that Value has found be read and set as a public one can.
func Unlock(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}
