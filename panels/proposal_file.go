package panels

import (
	"fmt"
	"reflect"
	"sync"

	"quay/panels/settings"
)

const proposalsVersion = 1

// proposalFile keeps the proposals that wait for the user. They are whole, as they are to be given
// to an agent, and each leaves the file with its answer.
type proposalFile struct {
	path string

	// mu is taken before the workspace's lock.
	mu      sync.Mutex
	written []Proposal
	// unreadable is set while the file must be left as it is.
	unreadable bool
}

func (f *proposalFile) load(path string) ([]Proposal, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	proposals, err := settings.LoadJSON[[]Proposal](path, proposalsVersion)
	f.path, f.written, f.unreadable = path, proposals, err != nil
	if err != nil {
		return nil, fmt.Errorf("%w. Until then proposals end when Quay does", err)
	}
	return proposals, nil
}

// save writes what waiting returns, if the file is out of date.
func (f *proposalFile) save(waiting func() []Proposal) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unreadable = f.unreadable && !isGone(f.path); f.unreadable || f.path == "" {
		return nil
	}
	proposals := waiting()
	if len(proposals)+len(f.written) == 0 || reflect.DeepEqual(proposals, f.written) {
		return nil
	}
	err := settings.SaveJSON(f.path, proposalsVersion, proposals)
	if err == nil {
		f.written = proposals
	}
	return err
}

// saveProposals reads and writes the disk.
func (w *Workspace) saveProposals() {
	if err := w.saving.proposals.save(func() (waiting []Proposal) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, project := range w.projects {
			waiting = append(waiting, project.proposals...)
		}
		return append(waiting, w.setAside...)
	}); err != nil {
		w.storageFailed(err)
	}
}
