package api

import "context"

// Host is another machine whose projects are in the window. Its projects, folders and panels
// have ids that begin with its name, as in "dev:/srv/shop": see paths.On.
type Host struct {
	Name  string
	Phase HostPhase
	// Why is the reason for being offline. With Stopped, Quay tries again only if the user says so.
	Why     string
	Stopped bool
	// Said is what ssh has printed while it connects, such as an address at which to sign in.
	Said string
	// Warning is what the user should change on the host.
	Warning string
	// Sent and Total are bytes of Quay's program, while it is uploaded.
	Sent, Total int64
	// Question waits for the user.
	Question *HostQuestion
	// Connections counts the times that it has come online.
	Connections int
	// Awaited is set while the user waits for a connection that they asked for.
	Awaited bool
}

// HostPhase is how far a host is from being of use.
type HostPhase string

// The phases of a host.
const (
	HostConnecting HostPhase = "connecting"
	HostAsking     HostPhase = "asking"
	HostUploading  HostPhase = "uploading"
	HostOnline     HostPhase = "online"
	HostOffline    HostPhase = "offline"
)

// HostQuestion is one of ssh's, or Quay's own before it first puts its program on a host.
type HostQuestion struct {
	ID   int
	Kind HostQuestionKind
	Text string
}

// HostQuestionKind is the sort of answer that is wanted.
type HostQuestionKind string

// The kinds of question.
const (
	AskSecret  HostQuestionKind = "secret"
	AskConfirm HostQuestionKind = "confirm"
	AskNothing HostQuestionKind = "notice" // such as "touch your security key"
	AskInstall HostQuestionKind = "install"
)

// Hosts connects the window to other machines.
type Hosts interface {
	// Names lists the hosts of the user's ssh configuration. It blocks.
	Names() []string
	// Connect adds a host if need be, and returns the user's home folder there. It blocks until the host is online or has failed.
	Connect(ctx context.Context, host string) (home string, err error)
	// Retry makes an offline host try again now.
	Retry(host string)
	// Answer replies to a question, and Decline refuses it.
	Answer(question int, secret string)
	Decline(question int)
	// Disconnect takes a host's projects out of the window. Its agents go on. It blocks.
	Disconnect(host string)
	// Uninstall also quits the host's Quay and deletes the program that was put there. It blocks.
	Uninstall(ctx context.Context, host string) error
	// Upload copies a file of this machine to the machine of a project, and returns the path that a program there reads it by. It blocks.
	Upload(project, file string) (path string, err error)
}

// Visitor is the window of another machine that is attached to this one. It never goes to a host.
type Visitor interface {
	// Pages lists the browser panels that it holds for this machine's projects, which no snapshot here has. It blocks.
	Pages() []*Panel
}

// Host returns the one with that name, or nil.
func (s *Snapshot) Host(name string) *Host {
	for i := range s.Hosts {
		if s.Hosts[i].Name == name {
			return &s.Hosts[i]
		}
	}
	return nil
}
