package agents

// TakesFlags reports whether the user can add arguments to its command line. A shell and a command take none.
func (c CLI) TakesFlags() bool {
	return c.Kind != Shell && c.Kind != PowerShell && c.Kind != CustomCommand
}
