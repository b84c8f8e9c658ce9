package wire

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"sync"
)

// Conn carries messages over a stream, each after its length. Any goroutine may send, and one at a time may receive.
type Conn struct {
	io.Closer
	in *bufio.Reader

	sending sync.Mutex
	out     io.Writer
}

// NewConn takes over the stream.
func NewConn(stream io.ReadWriteCloser) *Conn {
	return &Conn{Closer: stream, in: bufio.NewReader(stream), out: stream}
}

// Smaller messages, such as keys, gain nothing from being packed.
const packFrom = 256

var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // The level is a good one.
	return packer
}}

// Send writes one message: twice its length, plus one if it is packed, and then its bytes.
func (c *Conn) Send(message any, translator Translator) error {
	data, packed := Encode(message, "", translator), uint64(0)
	if len(data) >= packFrom {
		data, packed = pack(data), 1
	}
	framed := append(binary.AppendUvarint(make([]byte, 0, len(data)+binary.MaxVarintLen32), uint64(len(data))<<1|packed), data...)
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err := c.out.Write(framed)
	return err
}

func pack(data []byte) []byte {
	var packed bytes.Buffer
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	_, _ = packer.Write(data) // A buffer takes it all.
	packer.Close()
	return packed.Bytes()
}

// Receive reads one message of at most limit bytes. Memory is taken as the bytes come, and not on the sender's word.
func (c *Conn) Receive(into any, limit int, translator Translator) error {
	head, err := binary.ReadUvarint(c.in)
	if err != nil {
		return err
	}
	tooLarge := func() error { return fmt.Errorf("%w (a message of more than %d kB)", ErrMalformed, limit>>10) }
	if head>>1 > uint64(limit) {
		return tooLarge()
	}
	data := new(bytes.Buffer)
	if _, err := io.CopyN(data, c.in, int64(head>>1)); err != nil {
		return err
	}
	if packed := data; head&1 == 1 {
		data = new(bytes.Buffer)
		if n, err := data.ReadFrom(io.LimitReader(flate.NewReader(packed), int64(limit)+1)); err != nil {
			return fmt.Errorf("%w (%w)", ErrMalformed, err)
		} else if n > int64(limit) {
			return tooLarge()
		}
	}
	return Decode(data.Bytes(), into, "", translator)
}

// Read and Write are for a stream that goes on as plain bytes after its first messages.
func (c *Conn) Read(p []byte) (int, error)  { return c.in.Read(p) }
func (c *Conn) Write(p []byte) (int, error) { return c.out.Write(p) }
