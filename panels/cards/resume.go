package cards

import (
	"errors"
	"fmt"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/folder"
)

// Resume implements api.Memory.
func (c *Cards) Resume(sessionID string) (id string, err error) {
	const instead = "Continue from its card instead."
	conversation, err := c.store.Conversation(sessionID)
	origin := conversation.Origin
	switch {
	case err != nil:
		return "", err
	case c.panels == nil:
		return "", errors.New("Quay is not running.")
	case origin.Conversation == "":
		return "", errors.New("Memory has no conversation of this session. " + instead)
	}
	// Two programs in one conversation would each write over the other's turns.
	for _, project := range c.panels.Snapshot().Projects {
		for _, panel := range project.Panels {
			if panel.SessionID == origin.Conversation {
				return panel.ID, nil
			}
		}
	}
	cli, err := c.around.Settings().Catalog().Lookup(agents.Kind(origin.Kind))
	if err != nil {
		return "", err
	}
	if folder.IsGone(origin.Dir) {
		return "", fmt.Errorf("The conversation was held in %s, which is gone. %s", origin.Dir, instead)
	}
	// Some CLIs would begin a new conversation without a word.
	if cli.Archive == nil || cli.Archive.File(cli.StoreFor(origin.Dir, c.around.Environment(c.locate(origin.Dir))), origin.Conversation) == "" {
		return "", fmt.Errorf("%s no longer has this conversation. %s", cli.Title, instead)
	}
	return c.panels.Start(feature.Request{Spec: api.Spec{Kind: cli.Kind, Dir: origin.Dir}, Resume: origin.Conversation})
}
