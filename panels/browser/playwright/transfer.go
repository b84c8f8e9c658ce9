package playwright

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxFiles bounds the uploads of one call, which may all be empty.
const maxFiles = 1000

// File is one on its way between an agent's machine and the browser's. Name is relative, with slashes.
type File struct {
	Name string
	Data []byte
}

// PackUploads reads the files of project that a call uploads. The arguments that it returns name them as
// they will be in any folder that they are unpacked in, which then stands for the project.
func PackUploads(tool string, arguments json.RawMessage, project string) (_ json.RawMessage, uploads []File, err error) {
	request, err := NewRequest(tool, arguments)
	if err != nil {
		return nil, nil, err
	}
	err = replaceUploads(request, project, func(name string, contents io.Reader) (string, error) {
		data, err := io.ReadAll(contents)
		uploads = append(uploads, File{path.Join(strconv.Itoa(len(uploads)), name), data})
		return uploads[len(uploads)-1].Name, err
	})
	if err != nil {
		return nil, nil, err
	}
	arguments, err = json.Marshal(request.Arguments)
	return arguments, uploads, err
}

// Unpack writes files under dir. No name can lead out of it.
func Unpack(dir string, files []File) error {
	if len(files) == 0 {
		return nil
	} else if len(files) > maxFiles {
		return fmt.Errorf("one call takes at most %d files", maxFiles)
	} else if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		if err := root.MkdirAll(path.Dir(file.Name), 0o700); err != nil {
			return err
		} else if err := root.WriteFile(file.Name, file.Data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// PackSaved takes out of a server's folder the files that a result names, and has the result name them in the
// folder there, on the agent's machine. A page can forge a name, so only what is in the server's folder counts.
func PackSaved(result *Result, files, there string) (saved []File) {
	mentions := func(text string) bool {
		return slices.ContainsFunc(result.Content, func(c Content) bool { return strings.Contains(c.Text, text) })
	}
	var renamed []string
	room := int64(MaxTransfer)
	_ = fs.WalkDir(os.DirFS(files), ".", func(name string, entry fs.DirEntry, err error) error {
		here := filepath.Join(files, filepath.FromSlash(name))
		if err == nil && entry.IsDir() && strings.HasPrefix(name, uploadPrefix) {
			return fs.SkipDir
		} else if err != nil || !entry.Type().IsRegular() || !mentions(here) {
			return nil //nolint:nilerr // A folder that is not there has no files.
		}
		data, err := readAtMost(here, room)
		if err != nil {
			result.Content = append(result.Content, Content{Text: fmt.Sprintf("Quay could not bring %s to your machine: %v.", name, err)})
		} else {
			room, saved = room-int64(len(data)), append(saved, File{name, data})
		}
		if !mentions(consoleLink + here) { // Playwright goes on writing that one, and counts its lines.
			_ = os.Remove(here)
		}
		renamed = append(renamed, here, there+"/"+name)
		return nil
	})
	rename := strings.NewReplacer(append(renamed, files, there)...)
	for i := range result.Content {
		result.Content[i].Text = rename.Replace(result.Content[i].Text)
	}
	return saved
}

func readAtMost(path string, size int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > size {
		return nil, fmt.Errorf("one call brings at most %d MB", MaxTransfer>>20)
	}
	return os.ReadFile(path)
}
