package sqlite

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// definition is a row of the schema.
type definition struct {
	kind, table string
	root        uint32
	// items are what its SQL has between the outer brackets, each as words. after is what follows them.
	items [][]string
	after []string
}

func (s *Snapshot) readSchema() {
	s.walk(1, fromFirst, func(c *cell) bool {
		d := definition{kind: string(c.text(0, math.MaxInt)), table: string(c.text(2, math.MaxInt)), root: uint32(c.integer(3))}
		d.items, d.after = bracketed(string(c.text(4, math.MaxInt)))
		s.schema = append(s.schema, d)
		return true
	})
}

// bracketed splits what is in a statement's first brackets at its commas, into words in lower case and without quotes.
// Inner brackets are left out.
func bracketed(sql string) (items [][]string, after []string) {
	var words []string
	for depth, rest := 0, strings.ToLower(sql); rest != ""; {
		var word string
		switch first := rest[0]; {
		case strings.HasPrefix(rest, "--"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
		case strings.IndexByte("\"'`[", first) >= 0:
			word, rest, _ = strings.Cut(rest[1:], strings.Replace(rest[:1], "[", "]", 1))
		case strings.IndexByte("(), \t\r\n", first) < 0:
			end := strings.IndexAny(rest, "(), \t\r\n")
			if end < 0 {
				end = len(rest)
			}
			word, rest = rest[:end], rest[end:]
		default:
			if rest = rest[1:]; depth == 1 && (first == ',' || first == ')') && len(words) > 0 {
				items, words = append(items, words), nil
			}
			switch first {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
		if word != "" && depth == 1 && after == nil {
			words = append(words, word)
		} else if word != "" && depth == 0 && items != nil {
			after = append(after, word)
		}
	}
	return items, after
}

// Table is the rows of one table. The zero Table has none.
type Table struct {
	snapshot *Snapshot
	name     string
	root     uint32
	columns  []string
}

// Table finds a table by its name, if it has all of these columns. Names are in lower case.
func (s *Snapshot) Table(name string, columns ...string) (t Table, found bool) {
	at := slices.IndexFunc(s.schema, func(d definition) bool { return d.kind == "table" && strings.EqualFold(d.table, name) })
	if at < 0 || s.schema[at].root == 0 || slices.Contains(s.schema[at].after, "rowid") {
		return Table{}, false
	}
	t = Table{snapshot: s, name: s.schema[at].table, root: s.schema[at].root}
	// Constraints follow the columns, and so shift none.
	for _, item := range s.schema[at].items {
		if computed := slices.Contains(item, "as") && !slices.Contains(item, "stored"); !computed {
			t.columns = append(t.columns, item[0])
		}
	}
	if slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(t.columns, column) }) {
		return Table{}, false
	}
	return t, true
}

// Row can be read for as long as its snapshot. A column that is null, absent or of another type gives a zero value.
type Row struct {
	columns []string
	record  *record
}

// Bytes returns at most limit bytes of a text or a blob, and reads no more than that.
func (r Row) Bytes(column string, limit int) []byte {
	return r.record.text(slices.Index(r.columns, column), limit)
}

// Text returns a whole text.
func (r Row) Text(column string) string { return string(r.Bytes(column, math.MaxInt)) }

// Int returns a number.
func (r Row) Int(column string) int64 { return r.record.integer(slices.Index(r.columns, column)) }

// All yields the rows by their row ids.
func (t Table) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if t.snapshot != nil {
			t.snapshot.walk(t.root, fromFirst, func(c *cell) bool { return yield(Row{t.columns, &c.record}) })
		}
	}
}

// Where yields the rows that have a text in a column, in no stated order. It uses an index if one begins with the column.
func (t Table) Where(column, text string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		s, index := t.snapshot, t.indexOn(column)
		if index == 0 {
			t.All()(func(row Row) bool { return row.Text(column) != text || yield(row) })
			return
		}
		key := func(entry *cell) string { return string(entry.text(0, len(text)+1)) }
		s.walk(index, func(entry *cell) bool { return key(entry) >= text }, func(entry *cell) bool {
			if key(entry) != text {
				return false
			}
			id, row := entry.rowOfEntry(), Row{columns: t.columns}
			s.walk(t.root, func(c *cell) bool { return c.rowID >= id }, func(c *cell) bool {
				if c.rowID == id {
					row.record = &c.record
				}
				return false
			})
			return s.sound(row.record != nil) && yield(row)
		})
	}
}

// indexOn returns the root of an index that has every row in the column's plain order, or zero.
func (t Table) indexOn(column string) uint32 {
	if t.snapshot == nil {
		return 0
	}
	var root uint32
	for _, d := range t.snapshot.schema {
		if d.table != t.name {
			continue
		}
		if d.kind == "table" && slices.ContainsFunc(d.items, func(item []string) bool { return item[0] == column && slices.Contains(item, "collate") }) {
			return 0
		}
		if d.kind == "index" && len(d.items) > 0 && slices.Equal(d.items[0], []string{column}) && d.after == nil {
			root = d.root
		}
	}
	return root
}
