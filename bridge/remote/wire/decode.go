package wire

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
)

const (
	maxDepth = 200
	// A value may take spareMemory, and memoryPerByte for each of its bytes, up to maxMemory.
	spareMemory   = 64 << 10
	memoryPerByte = 32
	maxMemory     = 256 << 20
)

// ErrMalformed means that the other end does not keep to the protocol.
var ErrMalformed = errors.New("it sent something that Quay cannot read")

// Decode reads what Encode wrote into what into points to. No list that it makes holds a nil pointer.
func Decode(data []byte, into any, name string, translator Translator) error {
	if translator == nil {
		translator = verbatim{}
	}
	d := decoder{translator: translator, rest: data, memory: min(spareMemory+memoryPerByte*len(data), maxMemory)}
	if d.value(reflect.ValueOf(into).Elem(), Slot{Name: name}, 0); len(d.rest) > 0 {
		d.fail("bytes after the end")
	}
	return d.err
}

type decoder struct {
	translator Translator
	rest       []byte
	memory     int
	err        error
}

// fail leaves nothing to read, so every loop ends.
func (d *decoder) fail(why string) {
	if d.rest = nil; d.err == nil {
		d.err = fmt.Errorf("%w (%s)", ErrMalformed, why)
	}
}

// head returns a count only if there are that many bytes left.
func (d *decoder) head(depth int) (tag byte, n uint64) {
	if len(d.rest) == 0 || depth > maxDepth {
		d.fail("cut short, or nested too deeply")
		return tagZero, 0
	}
	if tag, d.rest = d.rest[0], d.rest[1:]; tag == tagZero {
		return tag, 0
	}
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || tag > tagPairs || tag != tagNumber && n > uint64(len(d.rest)-size) {
		d.fail("a bad length")
		return tagZero, 0
	}
	d.rest = d.rest[size:]
	return tag, n
}

func (d *decoder) take(n uint64) (data []byte) {
	data, d.rest = d.rest[:n:n], d.rest[n:]
	return data
}

func (d *decoder) affords(count uint64, size uintptr) bool {
	if d.memory -= int(min(count*uint64(size), maxMemory+1)); d.memory < 0 {
		d.fail("too large")
	}
	return d.err == nil
}

func (d *decoder) value(v reflect.Value, slot Slot, depth int) {
	tag, n := d.head(depth)
	switch kind := v.Kind(); {
	case tag == tagZero:
	case tag == tagNumber && kind == reflect.Bool:
		v.SetBool(n != 0)
	case tag == tagNumber && v.CanInt():
		v.SetInt(d.translator.Number(slot, int64(n)))
	case tag == tagNumber && v.CanUint():
		v.SetUint(n)
	case tag == tagNumber && v.CanFloat():
		if f := math.Float64frombits(n); !math.IsNaN(f) && !math.IsInf(f, 0) {
			v.SetFloat(f)
		}
	case tag == tagText && kind == reflect.String:
		if n > 0 {
			v.SetString(d.translator.Text(slot, string(d.take(n))))
		}
	case tag == tagText && isBytes(v.Type()):
		v.SetBytes(d.take(n))
	case tag == tagText && kind == reflect.Struct && shapeOf(v.Type()).writesItself:
		d.ownText(v, d.take(n))
	case tag == tagList && kind == reflect.Pointer && n == 1:
		if d.affords(1, v.Type().Elem().Size()) {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem(), slot, depth+1)
		}
	case tag == tagList && kind == reflect.Slice:
		if d.affords(n, v.Type().Elem().Size()) {
			v.Set(reflect.MakeSlice(v.Type(), int(n), int(n)))
			d.items(v, slot, depth)
		}
	case tag == tagList && kind == reflect.Array && n == uint64(v.Len()):
		d.items(v, slot, depth)
	case tag == tagPairs && kind == reflect.Map:
		d.pairs(v, n, slot, depth)
	case tag == tagPairs && kind == reflect.Struct && !shapeOf(v.Type()).writesItself:
		d.fields(v, n, depth)
	default:
		d.fail("the wrong type for " + slot.Name)
	}
}

func (d *decoder) item(v reflect.Value, slot Slot, depth int) {
	if d.value(v, slot, depth+1); v.Kind() == reflect.Pointer && v.IsNil() {
		d.fail("a gap in " + slot.Name)
	}
}

func (d *decoder) items(v reflect.Value, slot Slot, depth int) {
	for i := 0; i < v.Len() && d.err == nil; i++ {
		d.item(v.Index(i), slot, depth)
	}
}

func (d *decoder) pairs(v reflect.Value, n uint64, slot Slot, depth int) {
	t := v.Type()
	if !d.affords(n+8, 2*(t.Key().Size()+t.Elem().Size())) {
		return
	}
	v.Set(reflect.MakeMap(t))
	for ; n > 0 && d.err == nil; n-- {
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		d.value(key, KeySlot, depth+1)
		d.item(item, slot, depth)
		v.SetMapIndex(key, item)
	}
}

func (d *decoder) fields(v reflect.Value, n uint64, depth int) {
	byName := shapeOf(v.Type()).byName
	for ; n > 0 && d.err == nil; n-- {
		tag, length := d.head(depth)
		if tag != tagText {
			d.fail("a field with no name")
		} else if f, known := byName[string(d.take(length))]; known {
			d.value(v.Field(f.index), f.Slot, depth+1)
		} else {
			d.skip(depth + 1)
		}
	}
}

func (d *decoder) skip(depth int) {
	switch tag, n := d.head(depth); tag {
	case tagText:
		d.take(n)
	case tagPairs:
		n *= 2
		fallthrough
	case tagList:
		for ; n > 0 && d.err == nil; n-- {
			d.skip(depth + 1)
		}
	}
}

func (d *decoder) ownText(v reflect.Value, text []byte) {
	var err error
	switch own := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		err = own.UnmarshalText(text)
	case json.Unmarshaler:
		err = own.UnmarshalJSON(text)
	}
	if err != nil {
		d.fail(err.Error())
	}
}
