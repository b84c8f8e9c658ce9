// Package loopback makes a host's loopback addresses those of a local Chrome, with names and ports unchanged.
// Chrome sends everything to a SOCKS 5 proxy here, which carries loopback over the link, goes
// to other machines directly, and never connects to the machine that it runs on.
package loopback

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const patience = 30 * time.Second

// Proxy serves one host's Chrome.
type Proxy struct {
	listener net.Listener
	open     func() (net.Conn, error)
}

// Listen starts a proxy. open gives a stream that ends in the host's Serve.
func Listen(open func() (net.Conn, error)) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener, open}
	go func() {
		for {
			client, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(100 * time.Millisecond) // Descriptors have run out.
				continue
			}
			go p.serve(client)
		}
	}()
	return p, nil
}

// ChromeFlags send all of a Chrome's traffic through the proxy.
func (p *Proxy) ChromeFlags() []string {
	return []string{
		"--proxy-server=socks5://" + p.listener.Addr().String(),
		"--proxy-bypass-list=<-loopback>",
		// No proxy carries these.
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--disable-quic",
	}
}

// Close takes no more connections.
func (p *Proxy) Close() { p.listener.Close() }

// The words of RFC 1928.
const (
	version                = 5
	connect                = 1
	ipv4, domainName, ipv6 = 1, 3, 4
	succeeded, refused     = 0, 5
)

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	_ = client.SetDeadline(time.Now().Add(2 * patience))
	if !isOwnUser(client) {
		return
	}
	name, port, err := readRequest(client)
	if err != nil {
		return
	}
	server, err := p.dial(name, port)
	outcome := byte(refused)
	if err == nil {
		defer server.Close()
		outcome = succeeded
	}
	if _, err := client.Write([]byte{version, outcome, 0, ipv4, 0, 0, 0, 0, 0, 0}); err == nil && outcome == succeeded {
		_ = client.SetDeadline(time.Time{})
		join(client, server)
	}
}

func readRequest(client io.ReadWriter) (name string, port uint16, err error) {
	read := func(n byte) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, data)
		}
		return data
	}
	greeting := read(2)
	if read(greeting[1]); err != nil || greeting[0] != version {
		return "", 0, errors.New("not SOCKS 5")
	}
	_, err = client.Write([]byte{version, 0})
	switch head := read(4); {
	case head[1] == connect && head[3] == domainName:
		name = string(read(read(1)[0]))
	case head[1] == connect && (head[3] == ipv4 || head[3] == ipv6):
		name = net.IP(read(head[3] * 4)).String()
	default:
		return "", 0, errors.New("not a request to connect")
	}
	port = binary.BigEndian.Uint16(read(2))
	return name, port, err
}

var errLoopback, errThisMachine = errors.New("a loopback address"), errors.New("an address of this machine")

func (p *Proxy) dial(name string, port uint16) (net.Conn, error) {
	if lower := "." + strings.ToLower(strings.TrimSuffix(name, ".")); strings.HasSuffix(lower, ".localhost") {
		return p.dialHost(netip.AddrPortFrom(netip.IPv4Unspecified(), port))
	}
	// The address is judged as it is about to be used, so no name can be made to lead here.
	dialer := net.Dialer{Timeout: patience, ControlContext: func(_ context.Context, _, address string, _ syscall.RawConn) error {
		return judge(address)
	}}
	server, err := dialer.Dial("tcp", net.JoinHostPort(name, strconv.Itoa(int(port))))
	if !errors.Is(err, errLoopback) {
		return server, err
	}
	address, err := netip.ParseAddr(name)
	if err != nil {
		address = netip.IPv4Unspecified()
	}
	return p.dialHost(netip.AddrPortFrom(address.Unmap(), port))
}

func judge(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := parsed.Addr().Unmap().WithZone("")
	if ip.IsLoopback() || ip.IsUnspecified() {
		return errLoopback
	}
	own, err := net.InterfaceAddrs()
	if err == nil && slices.ContainsFunc(own, func(a net.Addr) bool { n, ok := a.(*net.IPNet); return ok && n.IP.Equal(ip.AsSlice()) }) {
		return errThisMachine
	}
	return err
}

// dialHost sends the address with its length, and gets one byte back. An unspecified one means localhost.
func (p *Proxy) dialHost(address netip.AddrPort) (net.Conn, error) {
	stream, err := p.open()
	if err != nil {
		return nil, err
	}
	_ = stream.SetReadDeadline(time.Now().Add(patience))
	text, outcome := address.String(), []byte{refused}
	if _, err = stream.Write(append([]byte{byte(len(text))}, text...)); err == nil {
		_, err = io.ReadFull(stream, outcome)
	}
	if err != nil || outcome[0] != succeeded {
		stream.Close()
		return nil, errors.New("the host refused the connection")
	}
	return stream, stream.SetReadDeadline(time.Time{})
}

// Serve is the host's end of one connection.
func Serve(stream net.Conn) {
	defer stream.Close()
	var length [1]byte
	var text bytes.Buffer
	if _, err := io.ReadFull(stream, length[:]); err != nil {
		return
	}
	_, _ = io.CopyN(&text, stream, int64(length[0])) // A part of an address does not parse.
	address, err := netip.ParseAddrPort(text.String())
	candidates := []netip.Addr{address.Addr()}
	if address.Addr().IsUnspecified() {
		candidates = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	for _, ip := range candidates {
		if err != nil || !ip.IsLoopback() {
			return
		}
		if server, err := net.DialTimeout("tcp", netip.AddrPortFrom(ip, address.Port()).String(), patience); err == nil {
			defer server.Close()
			if _, err := stream.Write([]byte{succeeded}); err == nil {
				join(stream, server)
			}
			return
		}
	}
}

// join carries bytes until the server has finished. The caller closes both.
func join(client, server net.Conn) {
	go func() {
		_, _ = io.Copy(server, client) // Chrome never closes half of a connection, so any end is the end.
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
