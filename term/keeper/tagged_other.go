//go:build !linux

package keeper

// Tagged finds nothing, as only Linux has tags.
func (*Client) Tagged([]string) map[int]string { return nil }
