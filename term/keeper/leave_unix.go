//go:build unix

package keeper

// Leave does to the keeper and its programs what the end of this process would, for a
// process that goes on: the output ends here, and the next Connect takes over.
func (c *Client) Leave() {
	c.mu.Lock()
	c.closing = true
	for _, program := range c.programs {
		_ = program.Release() // It fails only if the program is being closed.
		program.ahead.stop()
	}
	c.wire.Close()
	c.mu.Unlock()
	<-c.gone
}
