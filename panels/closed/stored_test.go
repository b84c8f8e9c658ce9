package closed

import (
	"fmt"
	"testing"
	"time"

	"quay/panels/feature"
	"quay/panels/store"
)

func TestClosingMoreThanAreKeptAtOnceDoesNotHoldUpAQuit(t *testing.T) {
	workspace := feature.Workspace{Background: &feature.Background{}, SaveFailed: func(err error) { t.Error(err) }}
	workspace.Folders.Data = t.TempDir()
	c := &Panels{workspace: workspace, file: store.NewFile[stored](workspace.Folders.Data+"/panels.json", formatVersion)}
	// The others are closed before the first one is saved, so its own save drops it.
	c.loading.Do(func() {
		c.Remember(Panel{Panel: store.Panel{ID: "first"}}, nil, nil)
		for n := range kept {
			c.put(Panel{Panel: store.Panel{ID: fmt.Sprint(n)}, At: time.Now()})
		}
	})
	workspace.Background.AwaitAll()
	if len(c.closed) != kept {
		t.Errorf("%d are kept", len(c.closed))
	}
}
