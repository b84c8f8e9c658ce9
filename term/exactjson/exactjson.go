// Package exactjson is JSON that keeps strings which are not UTF-8, as a path, an argument or
// a variable may be. encoding/json turns each stray byte into U+FFFD.
//
// Here such a byte is written as a lone surrogate, \udc80 to \udcff, as in Python's PEP 383.
// That is still JSON, and encoding/json reads it as U+FFFD.
package exactjson

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Marshal is json.Marshal.
func Marshal(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil || !bytes.Contains(data, []byte(`\ufffd`)) {
		return data, err
	}
	// A stray byte passes through encoding/json as a random mark and two hex digits.
	mark := rand.Text()
	rewrite(reflect.ValueOf(&value).Elem(), func(text string) string { return markStrays(text, mark) })
	data, err = json.Marshal(value)
	return bytes.ReplaceAll(data, []byte(mark), []byte(`\udc`)), err
}

// escapes matches whole escapes from the left, so that neither an escaped backslash nor the
// second half of a surrogate pair is taken for a stray byte, which is the first group.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\udc([89a-f][0-9a-f])|\\.`)
})

// Unmarshal is json.Unmarshal.
func Unmarshal[T any](data []byte, into *T) error {
	if !bytes.Contains(data, []byte(`\udc`)) {
		return json.Unmarshal(data, into)
	}
	mark := rand.Text()
	err := json.Unmarshal(escapes().ReplaceAllFunc(data, func(escape []byte) []byte {
		if digits := escapes().FindSubmatch(escape)[1]; digits != nil {
			return append([]byte(mark), digits...)
		}
		return escape
	}), into)
	rewrite(reflect.ValueOf(into).Elem(), func(text string) string { return restoreStrays(text, mark) })
	return err
}

func markStrays(text, mark string) string {
	if utf8.ValidString(text) {
		return text
	}
	var marked strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			marked.WriteString(mark + hex.EncodeToString([]byte{text[0]}))
		} else {
			marked.WriteString(text[:size])
		}
		text = text[size:]
	}
	return marked.String()
}

func restoreStrays(text, mark string) string {
	parts := strings.Split(text, mark)
	for i := 1; i < len(parts); i++ {
		stray, _ := hex.DecodeString(parts[i][:2]) // Two digits follow each mark.
		parts[i] = string(stray) + parts[i][2:]
	}
	return strings.Join(parts, "")
}

// rewrite changes each string that JSON can see in v. What v points to is copied first, as it may be shared.
func rewrite(v reflect.Value, change func(string) string) {
	rewritten := func(original reflect.Value) reflect.Value {
		copied := reflect.New(original.Type()).Elem()
		copied.Set(original)
		rewrite(copied, change)
		return copied
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				rewrite(v.Field(i), change)
			}
		}
	case !v.CanSet() || v.IsZero():
	case kind == reflect.String:
		v.SetString(change(v.String()))
	case kind == reflect.Pointer:
		v.Set(rewritten(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(rewritten(v.Elem()))
	case kind == reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(rewritten(key), rewritten(value))
		}
		v.Set(copied)
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	}
}
