package keeper

import "quay/term/pty"

// Tagged is pty.Tagged for the tags that were given to Start, in this Quay or an earlier one.
func (c *Client) Tagged(tags []string) map[int]string {
	c.mu.Lock()
	prefixes := append([]string{c.dir}, c.tagPrefixes...)
	c.mu.Unlock()
	var whole []string
	given := map[string]string{}
	for _, prefix := range prefixes {
		for _, tag := range tags {
			whole, given[prefix+tag] = append(whole, prefix+tag), tag
		}
	}
	found := pty.Tagged(whole)
	for pid, tag := range found {
		found[pid] = given[tag]
	}
	return found
}
