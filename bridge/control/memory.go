package control

import (
	"context"
	"errors"
	"os"
	"strings"

	"quay/memory"
	"quay/panels/api"
	"quay/panels/settings"
)

// MemoryVerb is a verb that needs only the cards, and so works with no Quay running too.
type MemoryVerb[In, Out any] struct {
	verb Verb[In, Out]
	run  func(context.Context, api.Memory, In) (Out, error)
}

// MemorySearchArguments are those of `quay memory search`. Dir stands for the repository if Query names none.
type MemorySearchArguments struct {
	Dir   string
	Query memory.Query
}

// MemoryFolder names a repository by a folder in it.
type MemoryFolder struct{ Dir string }

// MemoryResume needs a running Quay.
var MemoryResume = Verb[string, string]("memory resume")

// The verbs of `quay memory`.
var (
	MemorySearch = MemoryVerb[MemorySearchArguments, api.Found]{"memory search",
		func(_ context.Context, m api.Memory, in MemorySearchArguments) (api.Found, error) {
			return m.Search(in.Dir, in.Query)
		}}
	MemoryRead = MemoryVerb[string, memory.Card]{"memory read",
		func(_ context.Context, m api.Memory, sessionID string) (memory.Card, error) {
			return m.Read(sessionID)
		}}
	MemoryDelete = MemoryVerb[string, None]{"memory delete",
		func(_ context.Context, m api.Memory, sessionID string) (None, error) {
			return None{}, m.Delete(sessionID)
		}}
	// MemoryLatest gives so many threads of each repository, for a shell to complete.
	MemoryLatest = MemoryVerb[int, []memory.Hit]{"memory latest",
		func(_ context.Context, m api.Memory, count int) ([]memory.Hit, error) { return m.Latest(count) }}
	MemoryExport = MemoryVerb[bool, string]{"memory export",
		func(_ context.Context, m api.Memory, history bool) (string, error) {
			var lines strings.Builder
			err := m.Export(&lines, history)
			return lines.String(), err
		}}
	// MemoryImport takes a file's path, because an export can be larger than a request may be.
	MemoryImport = MemoryVerb[string, memory.Imported]{"memory import",
		func(_ context.Context, m api.Memory, path string) (memory.Imported, error) {
			file, err := os.Open(path)
			if err != nil {
				return memory.Imported{}, err
			}
			defer file.Close()
			return m.Import(file)
		}}
	// MemoryAddHistory stops when its caller goes away.
	MemoryAddHistory = MemoryVerb[MemoryFolder, api.AddedHistory]{"memory add-history",
		func(ctx context.Context, m api.Memory, in MemoryFolder) (api.AddedHistory, error) {
			defer context.AfterFunc(ctx, m.StopAdding)()
			return m.AddHistory(in.Dir)
		}}
	MemoryConversation = MemoryVerb[string, memory.Conversation]{"memory conversation",
		func(_ context.Context, m api.Memory, sessionID string) (memory.Conversation, error) {
			return m.Conversation(sessionID)
		}}
	// MemoryIndexing lets a command that waits say why.
	MemoryIndexing = MemoryVerb[None, memory.Progress]{"memory indexing",
		func(_ context.Context, m api.Memory, _ None) (memory.Progress, error) {
			progress, _ := m.Indexing()
			return progress, nil
		}}
)

// Call asks the Quay of these folders, and if there is none uses own.
func (v MemoryVerb[In, Out]) Call(folders settings.Dirs, own api.Memory, in In) (Out, error) {
	out, err := v.verb.Call(folders, in)
	if errors.Is(err, ErrNotRunning) {
		return v.run(context.Background(), own, in)
	}
	return out, err
}

func (v MemoryVerb[In, Out]) handle(server *Server, m api.Memory) {
	v.verb.Handle(server, func(ctx context.Context, in In) (Out, error) { return v.run(ctx, m, in) })
}

// HandleMemory has the server answer the verbs above.
func HandleMemory(server *Server, m api.Memory) {
	MemorySearch.handle(server, m)
	MemoryRead.handle(server, m)
	MemoryDelete.handle(server, m)
	MemoryLatest.handle(server, m)
	MemoryExport.handle(server, m)
	MemoryImport.handle(server, m)
	MemoryIndexing.handle(server, m)
	MemoryAddHistory.handle(server, m)
	MemoryConversation.handle(server, m)
	MemoryResume.Handle(server, func(_ context.Context, sessionID string) (string, error) { return m.Resume(sessionID) })
}
