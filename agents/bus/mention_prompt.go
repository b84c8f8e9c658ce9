package bus

// EscapeMentions makes text of the mentions that lead out of dir, as is done for a message. It is for
// an agent's words that reach a CLI in another way, such as a launch prompt. It reads the disk.
func EscapeMentions(text, dir string) string {
	return escapeLinksOut(escapeOutsideNames(text), dir, "")
}
