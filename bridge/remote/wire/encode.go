// Package wire is the form in which plain data travels between a window and a host.
//
// It is not JSON, because the reader must bound what a value costs in memory and not only on the
// wire, must keep bytes that are not UTF-8, and has to translate ids as they pass. A struct is its
// exported fields by name, so two versions of Quay skip the fields that only the other has.
package wire

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"sync"
)

// Each value begins with one of these.
const (
	tagZero   = iota
	tagNumber // a varint: an integer, a truth or the bits of a float
	tagText   // a length and bytes
	tagList   // a count and values
	tagPairs  // a count, and a key and a value for each: a map or a struct
)

// Slot says where a value stands: in the field Name of the struct Owner, or with no Owner in a
// parameter or a result. The items of a list and the values of a map stand in the slot of the whole.
type Slot struct {
	Owner reflect.Type
	Name  string
	// Tag is the field's `host` tag.
	Tag string
}

// KeySlot is where the keys of a map stand.
var KeySlot = Slot{Name: "key"}

// Translator changes the strings and integers of a value as they are written or read. It never sees a zero.
type Translator interface {
	Text(Slot, string) string
	Number(Slot, int64) int64
}

type verbatim struct{}

func (verbatim) Text(_ Slot, text string) string { return text }
func (verbatim) Number(_ Slot, n int64) int64    { return n }

// Encode writes value, which stands in a slot of that name. A nil translator changes nothing.
// Functions, channels and private fields are left out: see Check.
func Encode(value any, name string, translator Translator) []byte {
	if translator == nil {
		translator = verbatim{}
	}
	e := encoder{translator: translator}
	e.value(reflect.ValueOf(value), Slot{Name: name})
	return e.out
}

type encoder struct {
	translator Translator
	out        []byte
}

func (e *encoder) head(tag byte, n uint64) { e.out = binary.AppendUvarint(append(e.out, tag), n) }

func (e *encoder) text(text string) {
	e.head(tagText, uint64(len(text)))
	e.out = append(e.out, text...)
}

func (e *encoder) value(v reflect.Value, slot Slot) {
	if !v.IsValid() || v.IsZero() {
		e.out = append(e.out, tagZero)
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		e.head(tagNumber, 1)
	case v.CanInt():
		e.head(tagNumber, uint64(e.translator.Number(slot, v.Int())))
	case v.CanUint():
		e.head(tagNumber, v.Uint())
	case v.CanFloat():
		e.head(tagNumber, math.Float64bits(v.Float()))
	case kind == reflect.String:
		e.text(e.translator.Text(slot, v.String()))
	case isBytes(v.Type()):
		e.head(tagText, uint64(v.Len()))
		e.out = append(e.out, v.Bytes()...)
	case kind == reflect.Pointer:
		e.head(tagList, 1)
		e.value(v.Elem(), slot)
	case kind == reflect.Slice, kind == reflect.Array:
		e.head(tagList, uint64(v.Len()))
		for i := range v.Len() {
			e.value(v.Index(i), slot)
		}
	case kind == reflect.Map:
		e.head(tagPairs, uint64(v.Len()))
		for key, item := range v.Seq2() {
			e.value(key, KeySlot)
			e.value(item, slot)
		}
	case kind == reflect.Struct:
		e.structure(v)
	default:
		e.out = append(e.out, tagZero)
	}
}

func (e *encoder) structure(v reflect.Value) {
	shape := shapeOf(v.Type())
	if shape.writesItself {
		e.text(string(ownText(v)))
		return
	}
	var set []field
	for _, f := range shape.fields {
		if !v.Field(f.index).IsZero() {
			set = append(set, f)
		}
	}
	e.head(tagPairs, uint64(len(set)))
	for _, f := range set {
		e.text(f.Name)
		e.value(v.Field(f.index), f.Slot)
	}
}

// ownText is empty for a value that cannot write itself, which the reader then refuses.
func ownText(v reflect.Value) (text []byte) {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	switch own := copied.Interface().(type) {
	case encoding.TextMarshaler:
		text, _ = own.MarshalText()
	case json.Marshaler:
		text, _ = own.MarshalJSON()
	}
	return text
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

type field struct {
	Slot
	index int
}

type shape struct {
	fields []field
	byName map[string]field
	// writesItself is set for a struct with private fields and a text form, such as a time.
	writesItself, private bool
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, found := shapes.Load(t); found {
		return known.(*shape)
	}
	s := &shape{byName: map[string]field{}}
	for f := range t.Fields() {
		if !f.IsExported() {
			s.private = true
			continue
		}
		s.fields = append(s.fields, field{Slot{t, f.Name, f.Tag.Get("host")}, f.Index[0]})
		s.byName[f.Name] = s.fields[len(s.fields)-1]
	}
	switch reflect.New(t).Interface().(type) {
	case encoding.TextUnmarshaler, json.Unmarshaler:
		s.writesItself = s.private
	}
	shapes.Store(t, s)
	return s
}

// Check names each part of a type that would not arrive.
func Check(t reflect.Type) (lost []string) {
	seen := map[reflect.Type]bool{}
	var walk func(t reflect.Type, where string)
	walk = func(t reflect.Type, where string) {
		switch t.Kind() {
		case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer:
			lost = append(lost, where)
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(t.Elem(), where)
		case reflect.Struct:
			if seen[t] || shapeOf(t).writesItself {
				return
			}
			seen[t] = true
			for f := range t.Fields() {
				if name := fmt.Sprintf("%v.%s", t, f.Name); f.IsExported() {
					walk(f.Type, name)
				} else {
					lost = append(lost, name)
				}
			}
		}
	}
	walk(t, t.String())
	return lost
}
