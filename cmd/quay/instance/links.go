package instance

import (
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/onhost"
)

// takeLinks lets Quays on other machines join this one, until the returned function says that it is quitting.
func (q *instance) takeLinks(data string) (quit func()) {
	return onhost.Listen(onhost.Config{
		Dir: data, Version: q.version, Executable: q.executable,
		IsAgent: q.workspace.IsAgentProcess, Serve: q.serveLink,
	})
}

// serveLink closes each stream whose purpose this Quay does not know.
func (q *instance) serveLink(conn *link.Conn) {
	for {
		stream, err := conn.Accept()
		if err != nil {
			return
		}
		stream.Close()
	}
}
