package wire

import (
	"errors"
	"reflect"
	"slices"
)

// Failure is an error on its way: it and all that it wraps.
type Failure struct{ Causes []Cause }

// Cause is one of those, with the name of its Go type and its fields.
type Cause struct {
	Text, Type string
	Fields     []byte
}

// maxCauses ends a chain that leads back to itself.
const maxCauses = 16

// Fail returns nil for nil.
func Fail(err error, translator Translator) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{}
	for left := []error{err}; len(left) > 0 && len(f.Causes) < maxCauses; left = left[1:] {
		next := left[0]
		f.Causes = append(f.Causes, Cause{next.Error(), reflect.TypeOf(next).String(), Encode(next, "", translator)})
		if joined, ok := next.(interface{ Unwrap() []error }); ok {
			left = append(left, joined.Unwrap()...)
		} else if wrapped := errors.Unwrap(next); wrapped != nil {
			left = append(left, wrapped)
		}
	}
	return f
}

// Err is the error at the other end. errors.Is knows a cause by its text, and errors.As by the name of its type.
func (f *Failure) Err(translator Translator) error {
	if f == nil {
		return nil
	} else if len(f.Causes) == 0 {
		return ErrMalformed
	}
	return &arrived{f.Causes, translator}
}

type arrived struct {
	causes     []Cause
	translator Translator
}

func (a *arrived) Error() string { return a.causes[0].Text }

func (a *arrived) Is(target error) bool {
	return slices.ContainsFunc(a.causes, func(c Cause) bool { return c.Text == target.Error() })
}

func (a *arrived) As(target any) bool {
	into := reflect.ValueOf(target).Elem()
	if len(Check(into.Type())) > 0 { // A part of it would be missing.
		return false
	}
	return slices.ContainsFunc(a.causes, func(c Cause) bool {
		return c.Type == into.Type().String() && Decode(c.Fields, target, "", a.translator) == nil && !into.IsZero()
	})
}
