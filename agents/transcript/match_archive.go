package transcript

import (
	"encoding/json"
	"time"
)

// IdentifyIn is Identify for a store that is a database. It blocks.
func (s Store) IdentifyIn(archive Archive, agents []Agent, occupied []string) []Match {
	return identify(agents, occupied, func(since time.Time) (found []*conversation) {
		for stored, err := range archive.All(s) {
			if err != nil || stored.Updated.Before(since.Add(-clockSlack)) {
				continue
			}
			talk, _ := archive.Read(stored.File, stored.ID) // The next look may do better.
			dir, _ := json.Marshal(stored.Dir)              // A string always encodes.
			c := &conversation{id: stored.ID, path: stored.File, head: dir}
			for _, turn := range talk.Turns {
				if asked := (entry{turn.At, true, []string{letters(turn.Prompt)}}); !asked.precedes(since) {
					c.entries = append(c.entries, asked, entry{turn.At, false, []string{letters(turn.Answer)}})
				}
			}
			found = append(found, c)
		}
		return found
	})
}
