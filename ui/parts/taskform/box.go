package taskform

import (
	"image"
	"strings"
	"time"
	"unicode"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/widget"

	"quay/ui/kit"
	"quay/ui/shell"
)

const boxRows = 6

// box is the task's text, with the files that an @ may name listed under it.
type box struct {
	f     *Form
	field kit.Field

	found shell.Fetched[mention, []string]
	list  kit.List
	// typing is the mention that the caret is at the end of, and dismissed the last one that needed no list.
	typing, dismissed mention
	listed            bool
	regions           []widget.Region
	// textDue is set while a paste that may be of an image has brought no text.
	textDue time.Time
	drop    kit.DropZone
	// wantsKeyboard is set by a drop, so that the user can go on typing.
	wantsKeyboard bool
}

// mention is an @ and what follows it. from and to count characters, and to is 0 if there is none.
type mention struct {
	from, to int
	part     string
}

func (b *box) init(f *Form) { b.f, b.field.Rows = f, boxRows }

// mentions finds each @ that starts a word. A path with a space is in quotes.
func mentions(text []rune) (found []mention) {
	for from := 0; from < len(text); from++ {
		if text[from] != '@' || from > 0 && !unicode.IsSpace(text[from-1]) {
			continue
		}
		to, quoted := from+1, from+1 < len(text) && text[from+1] == '"'
		for open := quoted; to < len(text) && text[to] != '\n' && (open || !unicode.IsSpace(text[to])); to++ {
			open = open && (to == from+1 || text[to] != '"')
		}
		found = append(found, mention{from, to, strings.Trim(string(text[from+1:to]), `"`)})
		from = to
	}
	return found
}

func mentionOf(path string) string {
	if strings.ContainsFunc(path, unicode.IsSpace) {
		return `@"` + path + `"`
	}
	return "@" + path
}

func (b *box) mentionAtCaret() mention {
	if caret, other := b.field.Selection(); caret == other {
		for _, m := range mentions([]rune(b.field.Text())) {
			if m.to == caret {
				return m
			}
		}
	}
	return mention{}
}

// add puts text after what is written, which is never lost to it.
func (b *box) add(text string) {
	if written := strings.TrimSpace(b.field.Text()); written != "" {
		text = written + "\n\n" + text
	}
	b.f.SetText(text)
}

func (b *box) update(gtx layout.Context) {
	f, tag := b.f, b.field.Tag()
	if b.wantsKeyboard {
		b.wantsKeyboard = false
		gtx.Execute(key.FocusCmd{Tag: tag})
	}
	// These come before the field, which would take the keys itself.
	b.takePaste(gtx)
	if b.listed {
		b.list.Navigate(gtx, tag, len(b.found.Value))
		switch pressed(gtx, tag, 0, key.NameTab, key.NameReturn, key.NameEnter, key.NameEscape) {
		case key.NameEscape:
			b.dismissed = b.typing
		case "":
		default:
			b.accept()
		}
	}
	if b.list.Clicked(gtx) && b.listed {
		b.accept()
	}
	if b.field.Len() == 0 && len(f.known.Earlier) > 0 && pressed(gtx, tag, 0, key.NameUpArrow) != "" {
		f.chooseEarlier()
	}
	if b.field.Changed(gtx) {
		b.textDue = time.Time{}
		b.list.Select(0)
		call(f.Edited)
	}
	if b.typing = b.mentionAtCaret(); b.typing.to == 0 || b.typing == b.dismissed || !gtx.Focused(tag) {
		b.typing = mention{}
	} else {
		project := f.project
		b.found.Fresh(f.w, b.typing, func(m mention) ([]string, error) { return f.w.User().Tasks.Complete(project, m.part), nil })
	}
	// The keys are the list's from the @ on, so that what they do does not depend on how fast it is read.
	b.listed = b.typing.to != 0 && (b.found.Key != b.typing || len(b.found.Value) > 0)
}

// accept writes the selected path. If the list is behind the typing, keys wait until it has caught up.
func (b *box) accept() {
	w, project, typed, selected := b.f.w, b.f.project, b.typing, b.list.Selected
	write := func(paths []string) {
		if selected >= len(paths) || b.mentionAtCaret() != typed {
			b.dismissed = typed
			return
		}
		word := mentionOf(paths[selected])
		if !strings.HasSuffix(paths[selected], "/") { // A folder's own files are offered next.
			word += " "
		}
		b.field.SetCaret(typed.from, typed.to)
		b.field.Insert(word)
	}
	if b.found.Key == typed {
		write(b.found.Value)
		return
	}
	shell.FetchThen(w, "Listing files", func() ([]string, error) { return w.User().Tasks.Complete(project, typed.part), nil }, write)
}

func (b *box) layout(gtx layout.Context) layout.Dimensions {
	k := b.f.w.Kit()
	paths := b.found.Value
	files := k.List(&b.list, len(paths), func(i int) layout.Widget { return k.EntryRow(kit.Entry{Title: paths[i]}) })
	return kit.Column(4, b.layoutField,
		kit.If(b.listed && len(paths) > 0 && b.found.Key.from == b.typing.from, dropDown(k, kit.Pad(4, 4, kit.MaxHeight(180, files)))))(gtx)
}

// layoutField tints the mentions.
func (b *box) layoutField(gtx layout.Context) layout.Dimensions {
	k := b.f.w.Kit()
	hint := "What should be done?"
	if b.f.task.ForkID != "" {
		hint = "What should the copy try? It has the conversation so far, and the files as they are now."
	}
	box := kit.Box{Fill: k.Background, Edge: k.Outline, Radius: 6}
	if gtx.Focused(b.field.Tag()) {
		box.Edge = k.Accent
	}
	return k.Boxed(box, kit.Pad(10, 9, func(gtx layout.Context) layout.Dimensions {
		text, size := kit.Measure(gtx, k.BareField(&b.field, hint))
		area := clip.Rect{Max: size}.Push(gtx.Ops)
		for _, m := range mentions([]rune(b.field.Text())) {
			b.regions = b.field.Regions(m.from, m.to, b.regions)
			for _, region := range b.regions {
				k.DrawBox(gtx, region.Bounds, kit.Box{Fill: kit.Mix(k.Background, k.Accent, 0.28), Radius: 3})
			}
		}
		area.Pop()
		kit.Place(gtx, image.Point{}, text)
		return layout.Dimensions{Size: size}
	}))(gtx)
}
