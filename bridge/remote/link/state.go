package link

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Phase is what a Link is doing.
type Phase string

// The phases. Asking means that Config.Ask or Config.Consent has not yet returned.
const (
	Connecting Phase = "connecting"
	Asking     Phase = "asking"
	Uploading  Phase = "uploading"
	Online     Phase = "online"
	Offline    Phase = "offline"
)

// State is plain data for the user to see.
type State struct {
	Phase Phase
	// Sent and Total are bytes, and Path is where on the host they go, while Uploading.
	Sent, Total int64
	Path        string
	// RoundTrip is zero until it has been measured, just after the link comes Online.
	RoundTrip time.Duration
	// Version is that of the host's Quay, and Warning is what the user should change there. Both are for Online.
	Version, Warning string
	// Why is the reason for being Offline, in sentences. It stays while the link is Connecting again.
	Why string
	// Said is what ssh has printed, if Connecting takes long. A proxy or a server may tell the user there where to sign in.
	Said string
	// Stopped means that an Offline link will not try again until Retry.
	Stopped bool
}

// PromptKind is the sort of answer that ssh wants.
type PromptKind string

const (
	// Secret is a password, a passphrase or a second factor.
	Secret PromptKind = "secret"
	// Confirm is a question such as whether to trust a new host key. Answer "yes", or decline with an error.
	Confirm PromptKind = "confirm"
	// Notice wants no answer, as in "touch your security key". Show it until the context ends.
	Notice PromptKind = "notice"
)

// Prompt is a question of ssh's. Text may have several lines, and a host can choose some of it.
type Prompt struct {
	Host string
	Kind PromptKind
	Text string
}

// Install is what Quay is about to put on a host.
type Install struct {
	Host, Platform string
	// Path is the program's, on the host.
	Path string
	// Bytes is how much will be sent.
	Bytes int64
}

// Sentence says it to the user.
func (i Install) Sentence() string {
	return fmt.Sprintf("Quay will copy its own program (%d MB to send) to %s on %s, and run it there as you. `quay hosts remove %[3]s` takes it away again.",
		(i.Bytes+999_999)/1_000_000, i.Path, i.Host)
}

// maxText is far above any message of ssh's or Quay's.
const maxText = 2000

// plainText makes what a host has said safe to show, in a terminal too.
func plainText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text[:min(len(text), maxText)]))
}
