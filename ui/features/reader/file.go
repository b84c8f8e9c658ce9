package reader

import (
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/panels/links"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/markdown"
	"quay/ui/picture"
	"quay/ui/shell"
)

// maxImages is how many of a page's images are read.
const maxImages = 24

// request is all that decides how a file is shown.
type request struct {
	api.Reading
	checkout string
	source   bool
}

// file is one reading of a file, ready to be drawn. It has an error, a picture or a document.
type file struct {
	path, name string
	err        error
	picture    *picture.Picture
	document   *diffview.Document
	// page and images are set for rendered Markdown.
	page   *markdown.Page
	images map[string]*picture.Picture

	comments    []diff.Comment
	commentsErr error
}

// load runs off the frame loop.
func (r *pane) load(user *api.User, wanted request) *file {
	contents, err := user.Reader.Read(wanted.Path, wanted.checkout)
	f := &file{path: wanted.Path, name: contents.Name, err: err}
	f.comments, f.commentsErr = r.comments.read(user, wanted.Path)
	switch {
	case err != nil:
	case api.IsImage(wanted.Path):
		f.picture = picture.Decode(contents.Data)
	case contents.Binary:
		f.err = errors.New("It is neither text nor an image.")
	case api.IsMarkdown(wanted.Path) && !wanted.source && len(contents.Data) <= markdown.MaxBytes:
		f.page, f.images = markdown.Parse(contents.Data), map[string]*picture.Picture{}
		for _, address := range f.page.Images {
			if target, _, local := resolve(address, wanted); local && api.IsImage(target) && f.images[address] == nil && len(f.images) < maxImages {
				if image, err := user.Reader.Read(target, wanted.checkout); err == nil { // The page names one that is missing.
					f.images[address] = picture.Decode(image.Data)
				}
			}
		}
		f.document = diffview.NewText(diff.Unchanged(f.name, string(contents.Data), f.page.Cuts...), func(hunk int) layout.Widget { return r.painter.Section(f.page, hunk) })
	default:
		f.document = diffview.NewText(diff.Unchanged(f.name, string(contents.Data)), nil)
	}
	return f
}

// resolve finds the file that an address in a page names. One that begins with a slash starts at the
// top of the checkout, as on GitHub. Anything with a scheme or a host is not local, nor is a Windows share.
func resolve(address string, from request) (target, fragment string, local bool) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Scheme != "" || parsed.Host != "" || strings.Contains(parsed.Path, `\`):
		return "", "", false
	case parsed.Path == "":
		return from.Path, parsed.Fragment, true
	case path.IsAbs(parsed.Path):
		return path.Join(filepath.ToSlash(from.checkout), path.Clean(parsed.Path)), parsed.Fragment, true
	}
	// It is cleaned where the file is. Here that could climb out of the name of its host.
	return filepath.ToSlash(from.Path)[:strings.LastIndexAny(from.Path, `/\`)+1] + parsed.Path, parsed.Fragment, true
}

func (r *pane) image(address string) layout.Widget {
	if p := r.shown.images[address]; p != nil {
		return kit.MaxHeight(640, p.Widget(r.w.Kit()))
	}
	return nil
}

// links are those of the section that the cursor is on.
func (r *pane) links() []string {
	if r.shown == nil || r.shown.page == nil {
		return nil
	}
	_, section, _ := r.view.Cursor()
	return r.shown.page.Links(section)
}

func (r *pane) openLinkMenu() {
	var choices []shell.Choice
	for _, address := range r.links() {
		choices = append(choices, shell.Choice{Entry: kit.Entry{Title: diff.Visible(kit.Excerpt(address))}, Run: shell.Act(func() { r.openLink(address) })})
	}
	r.w.OpenMenu("Follow a link", choices)
}

func (r *pane) openLink(address string) {
	switch target, fragment, local := resolve(address, r.loaded.Key); {
	case links.CanOpen(address):
		r.w.OpenURL(address)
	case !local:
		r.w.Kit().Warn("The reader follows only links to files, and http, https and mailto links.")
	case target == r.shown.path:
		// The rows are being laid out just now.
		r.w.Post(func() {
			if r.shown.page != nil {
				r.view.GoToLine(r.shown.page.LineOf(fragment))
			}
		})
	default:
		r.earlier = append(r.earlier, r.position())
		show(r.w, api.Position{Path: target}, r.panel.Dir, r.panel.Opener)
	}
}

func (r *pane) goBack() {
	last := len(r.earlier) - 1
	show(r.w, r.earlier[last], r.panel.Dir, r.panel.Opener)
	r.earlier = r.earlier[:last]
}

// commentStore writes each file's latest comments, whichever goroutine gets there first.
type commentStore struct {
	writing sync.Mutex
	latest  sync.Map // path → []diff.Comment
}

func (s *commentStore) keep(w shell.Host, path string, comments []diff.Comment) {
	s.latest.Store(path, comments)
	w.Do("Saving the comments", func() error { _, err := s.read(w.User(), path); return err })
}

// read first writes what is waiting.
func (s *commentStore) read(user *api.User, path string) ([]diff.Comment, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if comments, waiting := s.latest.LoadAndDelete(path); waiting {
		return comments.([]diff.Comment), user.Changes.KeepComments(path, comments.([]diff.Comment))
	}
	return user.Changes.Comments(path)
}
