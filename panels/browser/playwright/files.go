package playwright

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// MaxTransfer is Playwright's own limit for the files that one call uploads. Quay has the same for those that it hands back.
const MaxTransfer = 50 << 20

// uploadPrefix begins the name of each folder that holds a copy to upload.
const uploadPrefix = "upload-"

// folder is the private working folder of a server, the only place it writes
// and the only place it is told to read. It never holds a link.
type folder string

// confine checks a request's file arguments and points them into the folder. It copies each upload there,
// so that the file checked is the file sent even if a link is swapped in afterwards.
func (f folder) confine(request Request, project string) error {
	if name := request.Text("filename"); name != "" {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("filename must be a relative name without \"..\", such as page.png, not %q. Quay saves it in a private folder and returns the full path.", name)
		}
		if err := os.MkdirAll(filepath.Join(string(f), filepath.Dir(name)), 0o700); err != nil {
			return fmt.Errorf("Quay could not make the folder for %q: %w.", name, err)
		}
	}
	var copies []string
	err := replaceUploads(request, project, func(name string, contents io.Reader) (string, error) {
		dir, err := os.MkdirTemp(string(f), uploadPrefix)
		if err != nil {
			return "", err
		}
		copies = append(copies, dir)
		return copyTo(filepath.Join(dir, name), contents)
	})
	if err != nil {
		for _, dir := range copies {
			_ = os.RemoveAll(dir)
		}
	}
	return err
}

// replaceUploads gives keep each project file that a request uploads, and has the request name what keep returns in its place.
func replaceUploads(request Request, project string, keep func(name string, contents io.Reader) (string, error)) error {
	raw, ok := request.Arguments["paths"]
	if !ok {
		return nil
	}
	var paths []string
	if json.Unmarshal(raw, &paths) != nil {
		return errors.New("paths must be a list of file paths.")
	}
	room := &io.LimitedReader{N: MaxTransfer + 1}
	for i, path := range paths {
		source, err := openInside(project, path)
		if err == nil {
			room.R = source
			paths[i], err = keep(filepath.Base(path), room)
			source.Close()
		}
		if err == nil && room.N == 0 {
			err = fmt.Errorf("one call takes at most %d MB", MaxTransfer>>20)
		}
		if err != nil {
			return fmt.Errorf("Quay cannot upload %q: %w.", path, err)
		}
	}
	request.Arguments["paths"], _ = json.Marshal(paths)
	return nil
}

func copyTo(path string, contents io.Reader) (string, error) {
	copied, err := os.Create(path)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(copied, contents)
	return path, errors.Join(err, copied.Close())
}

func (f folder) removeUploads() {
	for _, dir := range foldersIn(string(f), uploadPrefix) {
		_ = os.RemoveAll(dir)
	}
}

func openInside(project, path string) (*os.File, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(project, path)
	}
	project, err := filepath.EvalSymlinks(project)
	if err != nil {
		return nil, err
	}
	// One answer for both, so that the refusal says nothing about what is outside.
	outside := errors.New("only existing files inside the project can be uploaded, after following links")
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, outside
	}
	relative, err := filepath.Rel(project, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return nil, outside
	}
	// Opening a pipe would block.
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return os.OpenInRoot(project, relative)
}

var (
	fileLink    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^- \[([^\]\n]+)\]\(([^\n]+)\)$`) })
	consoleLink = "- New console entries: "
)

// resolveLinks turns Playwright's links, relative to a folder the agent does not
// know, into full paths, and with inline set a link to a snapshot into its text.
// A page can forge a link, so only files in the folder count.
func (f folder) resolveLinks(text string, inline bool) string {
	text = strings.ReplaceAll(text, consoleLink+"./", consoleLink+string(f)+string(filepath.Separator))
	return fileLink().ReplaceAllStringFunc(text, func(link string) string {
		parts := fileLink().FindStringSubmatch(link)
		title, name := parts[1], parts[2]
		path := filepath.Join(string(f), name)
		if _, err := os.Stat(path); err != nil || !filepath.IsLocal(name) {
			return link
		}
		if title == "Snapshot" && inline {
			if snapshot, err := os.ReadFile(path); err == nil {
				_ = os.Remove(path)
				return "```yaml\n" + string(snapshot) + "\n```"
			}
		}
		return "- [" + title + "](" + path + ")"
	})
}
