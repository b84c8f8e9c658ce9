package git

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Index is a checkout's index at one moment.
type Index struct {
	Entries []IndexEntry
	// written is the file's own time. An entry that is no older may hide an edit made in the same tick.
	written                        int64
	dir, gitDir, objects, idFormat string
}

// ReadIndex reads that of the checkout whose top is dir.
func ReadIndex(ctx context.Context, dir string) (Index, error) {
	facts, err := inspecting(ctx, dir).lines("rev-parse", "--path-format=absolute", "--git-dir", "--git-path", "objects", "--show-object-format")
	if err != nil || len(facts) != 3 {
		return Index{}, errors.Join(errBadIndex, err)
	}
	index := Index{dir: dir, gitDir: facts[0], objects: facts[1], idFormat: facts[2]}
	// The time is taken first. If git replaces the file meanwhile, fewer entries are trusted.
	info, err := os.Stat(filepath.Join(index.gitDir, "index"))
	if err != nil {
		return Index{}, err
	}
	data, err := os.ReadFile(filepath.Join(index.gitDir, "index"))
	if err != nil {
		return Index{}, err
	}
	idBytes := 20
	if index.idFormat == "sha256" {
		idBytes = 32
	}
	index.written = info.ModTime().UnixNano()
	index.Entries, err = parseIndex(data, idBytes)
	return index, err
}

// Verbatim reports, for each entry, whether a file that still has the entry's times, inode and size can be
// had from its blob by AsCheckedOut. That is not so if a filter, `ident` or an encoding stands between them.
func (index Index) Verbatim(ctx context.Context) ([]bool, error) {
	git := inspecting(ctx, index.dir)
	git.env = append(git.env, "GIT_FLUSH=0", "GIT_NO_REPLACE_OBJECTS=1")
	names, err := git.list("ls-files", "-z", "--", ":(exclude,attr:!filter !ident !working-tree-encoding)")
	if err != nil {
		return nil, err
	}
	converted := make(map[string]bool, len(names))
	for _, name := range names {
		converted[name] = true
	}
	// What git wrote itself, before Quay marked a new worktree, has one kind of line ending.
	var checkedOut int64
	if mark, err := os.Stat(filepath.Join(index.gitDir, baseFile)); err == nil {
		checkedOut = mark.ModTime().UnixNano()
	}
	verbatim := make([]bool, len(index.Entries))
	var doubtful []int
	var ids []byte
	for i, e := range index.Entries {
		verbatim[i] = e.Written < index.written && !converted[e.Path]
		if verbatim[i] && e.Changed >= checkedOut {
			doubtful, ids = append(doubtful, i), append(hex.AppendEncode(ids, []byte(e.Object)), '\n')
		}
	}
	if len(doubtful) == 0 {
		return verbatim, nil
	}
	// Any other may have had some of its line endings changed on the way in, each of which makes the blob shorter.
	// Today's settings do not tell: git goes on trusting a file after the rule or the filter that converted it has gone.
	sizes, err := git.given(string(ids)).lines("cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil || len(sizes) != len(doubtful) {
		return nil, errors.Join(errors.New("git did not give the sizes of its files"), err)
	}
	for n, i := range doubtful {
		verbatim[i] = sizes[n] == strconv.Itoa(int(index.Entries[i].Size))
	}
	return verbatim, nil
}

// AsCheckedOut returns the bytes of a Verbatim file of this size: its blob's, perhaps with CRLF line endings.
func AsCheckedOut(blob string, size int) (data string, found bool) {
	if len(blob) < size {
		blob = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(blob)
	}
	return blob, len(blob) == size
}

// Pin makes a bare repository in a new folder, out of hard links to the files that hold the index's blobs. That copies
// nothing, and keeps them whatever becomes of the repository. It fails on another file system, or if some objects are elsewhere.
func (index Index) Pin(folder string) error {
	if isPresent(index.objects, "info", "alternates") {
		return errors.New("the repository shares the objects of another")
	}
	config := "[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = " + index.idFormat + "\n"
	if err := errors.Join(os.MkdirAll(filepath.Join(folder, "refs"), 0o700), os.Mkdir(filepath.Join(folder, "objects"), 0o700),
		writeSynced(filepath.Join(folder, "HEAD"), "ref: refs/heads/none\n"), writeSynced(filepath.Join(folder, "config"), config)); err != nil {
		return err
	}
	parts, err := os.ReadDir(index.objects)
	// Most loose objects are of earlier commits, and a link to each would be most of the work.
	indexed := sync.OnceValue(func() map[string]bool {
		ids := make(map[string]bool, len(index.Entries))
		for _, e := range index.Entries {
			ids[e.Object] = true
		}
		return ids
	})
	// "pack" sorts last. A running gc moves objects that way, so it can fail a link but cannot hide one.
	for _, part := range parts {
		if err == nil && (len(part.Name()) == 2 || part.Name() == "pack") {
			err = linkFiles(filepath.Join(index.objects, part.Name()), filepath.Join(folder, "objects", part.Name()), func(name string) bool {
				if id, err := hex.DecodeString(part.Name() + name); err == nil {
					return indexed()[string(id)]
				}
				return !strings.Contains(name, "tmp") && (filepath.Ext(name) == ".pack" || filepath.Ext(name) == ".idx")
			})
		}
	}
	return err
}

func writeSynced(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func linkFiles(from, to string, wanted func(name string) bool) error {
	files, err := os.ReadDir(from)
	if files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return !wanted(file.Name()) }); err == nil && len(files) > 0 {
		err = os.Mkdir(to, 0o700)
	}
	for _, file := range files {
		if err == nil {
			err = os.Link(filepath.Join(from, file.Name()), filepath.Join(to, file.Name()))
		}
	}
	return err
}

// ReadPinned returns, by their ids, those of some blobs that a folder made by Pin has.
func ReadPinned(ctx context.Context, folder string, objects []string) (map[string]string, error) {
	var ids []byte
	for _, object := range objects {
		ids = append(hex.AppendEncode(ids, []byte(object)), '\n')
	}
	rest, err := inspecting(ctx, folder).given(string(ids)).wholeOutput("--git-dir=.", "cat-file", "--buffer", "--batch=%(objectsize)")
	if err != nil {
		return nil, fmt.Errorf("cannot read the objects in %s: %w", folder, err)
	}
	blobs := map[string]string{}
	for _, object := range objects {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if size, err := strconv.Atoi(line); err == nil && size < len(rest) { // or else it says "ID missing"
			blobs[object], rest = rest[:size], rest[size+1:]
		}
	}
	return blobs, nil
}
