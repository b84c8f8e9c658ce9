package grid

import "quay/term/cell"

// row is one row of the screen: where vt10x holds it, and the writes that vt10x has
// not been sent yet. vt10x's cells from Used on are stale and never read.
type row struct {
	cell.Row
	slot int // the row of vt10x; scrolling moves rows, not cells

	// queue is an encoded line in spans, each a jump and contiguous text.
	queue    []byte
	span     int        // offset of the last span's content
	text     int        // offset of the text after its last style
	from, to int        // the columns that the last span covers
	pen      cell.Style // the style at its end
	wide     bool       // it may hold a wide cell

	linkBytes int  // of the links in the last span
	linked    bool // the row may hold a link
}

// keptQueueBytes is the largest queue whose memory a row keeps once it is sent.
const keptQueueBytes = 4096

// whole reports that the last span is all of the row's content.
func (r *row) whole() bool { return r.from == 0 && r.to == r.Used }

func (r *row) clearQueue() {
	r.queue = r.queue[:0]
	r.span, r.text, r.from, r.to, r.wide = 0, 0, 0, 0, false
	r.pen, r.linkBytes = cell.Style{}, 0
}

func (r *row) blank(background cell.Color) {
	r.Row, r.linked = cell.Row{Fill: background}, false
	r.clearQueue()
}

// begin prepares the queue for text at column x, which is at most Used.
func (r *row) begin(x int, style *cell.Style) {
	if x != r.to {
		r.queue = cell.AppendJump(r.queue, x)
		r.span, r.text, r.from, r.to, r.wide = len(r.queue), len(r.queue), x, x, false
		r.pen, r.linkBytes = cell.Style{}, 0
	}
	if *style == r.pen {
		return
	}
	keepsLink := style.Link == r.pen.Link
	if r.pen = *style; !keepsLink && style.Link != "" {
		r.linked = true
		if r.linkBytes += len(style.Link); r.linkBytes > rowLinkBytes {
			r.pen.Link = ""
		}
	}
	r.queue = cell.AppendStyle(r.queue, &r.pen, keepsLink)
	r.text = len(r.queue)
}

// advance accounts for columns of text that were appended to the queue.
func (r *row) advance(columns int) {
	r.to += columns
	r.Used = max(r.Used, r.to)
}

// writeBlanks queues spaces from x0 up to x1.
func (r *row) writeBlanks(x0, x1 int, background cell.Color) {
	const spaces = "                                "
	r.begin(x0, &cell.Style{BG: background})
	for n := x1 - x0; n > 0; n -= len(spaces) {
		r.queue = append(r.queue, spaces[:min(n, len(spaces))]...)
	}
	r.advance(x1 - x0)
}

// extendTo makes the blank cells before x part of the content.
func (r *row) extendTo(x int) {
	if x > r.Used {
		r.writeBlanks(r.Used, x, r.Fill)
	}
}

func (r *row) writeCells(x int, cells []cell.Cell) {
	for i := range cells {
		if c := &cells[i]; c.Width > 0 {
			r.begin(x+i, &c.Style)
			r.queue = cell.AppendCluster(r.queue, c)
			r.advance(int(c.Width))
			r.wide = r.wide || c.Width == 2
		}
	}
}

// dropOverwritten forgets the earlier spans if the last one has replaced them all.
func (r *row) dropOverwritten() {
	if r.span > 0 && r.whole() {
		r.queue = r.queue[:copy(r.queue, r.queue[r.span:])]
		r.span, r.text = 0, r.text-r.span
	}
}

// replay applies the queue to the cells that vt10x holds.
func (r *row) replay(cells []cell.Cell) {
	reader := cell.Reader{Rest: r.queue}
	for x, more := 0, true; more; x, more = reader.Jump() {
		reader.Read(cells[x:])
	}
}

// rowLinkBytes bounds the links of one row, each counted wherever it starts. Text past that has no link.
const rowLinkBytes = 32 << 10

// limitLinks applies rowLinkBytes to a row that was written in several spans.
func limitLinks(cells []cell.Cell) {
	link, bytes := "", 0
	for x := range cells {
		style := &cells[x].Style
		if style.Link != link {
			link, bytes = style.Link, bytes+len(style.Link)
		}
		if bytes > rowLinkBytes {
			style.Link = ""
		}
	}
}
