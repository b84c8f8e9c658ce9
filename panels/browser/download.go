package browser

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"quay/panels/browser/chrome"
	"quay/panels/browser/playwright"
)

const (
	// downloadLag is how long after the user's click a server may take to start a file.
	downloadLag = time.Minute
	// maxUnasked bounds the files that one page has waiting for the user's leave.
	maxUnasked = 5
)

// download is a file on its way. It reaches the user's folder by itself only if
// the user's own action in an unarmed page started it; otherwise they are asked.
type download struct {
	page   *page
	name   string
	host   string
	wanted bool
	// driver is the arming of the page, if its agent could have gone to the file's address. It gets a copy of a file that the user saves.
	driver *arming
}

func (in *instance) stageDownloads(jar cdp.BrowserContextID) {
	chrome.Post(in.Root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", BrowserContextID: jar, DownloadPath: in.staging, EventsEnabled: new(true),
	})
}

func (in *instance) downloadBegan(e browser.EventDownloadWillBegin) {
	in.m.mu.Lock()
	defer in.m.mu.Unlock()
	for _, p := range in.pages {
		if !p.frames[e.FrameID] {
			continue
		}
		if p.opener != nil && p.committed == "" { // a link to a file, opened in a new tab
			p = p.opener
		}
		d := &download{
			page: p, name: filepath.Base(oneLine(e.SuggestedFilename, maxTitle)), host: Host(p.url),
			wanted: !p.withinAgentsReach() && p.sinceUserActed() < downloadLag,
		}
		if strings.HasPrefix(e.URL, "data:") || p.pin.check(strings.TrimPrefix(e.URL, "blob:")) == nil {
			d.driver = p.arming
		}
		if d.wanted || len(p.prompter.prompts) < maxUnasked {
			in.downloads[e.GUID] = d
			p.tell(Notice{Text: "Downloading " + d.name + "…"})
			return
		}
	}
	for _, p := range in.pages { // only the right context knows the download
		chrome.Post(in.Root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: p.ownContext()})
	}
}

// withinAgentsReach includes an armed page's popups, which its scripts can steer.
func (p *page) withinAgentsReach() bool {
	return p.arming != nil || p.opener != nil && p.opener.withinAgentsReach()
}

func (p *page) ownContext() cdp.BrowserContextID {
	if p.jar == nil {
		return ""
	}
	return p.jar.id
}

func (in *instance) downloadProgressed(e browser.EventDownloadProgress) {
	in.m.mu.Lock()
	defer in.m.mu.Unlock()
	d := in.downloads[e.GUID]
	if d == nil || e.State == "inProgress" {
		return
	}
	delete(in.downloads, e.GUID)
	staged := filepath.Join(in.staging, e.GUID)
	settle := func(a Answer) { in.m.background.Go(func() { d.settle(staged, a.OK) }) }
	switch {
	case e.State != "completed":
		d.page.tell(Notice{Text: "The download of " + d.name + " failed."})
	case d.wanted || d.page.ended:
		settle(Answer{OK: d.wanted})
	default:
		d.page.notice = Notice{}
		d.tellDriver("The download of " + d.name + " waits for the user to save it. A later result will then name your copy.")
		d.page.prompter.ask(&Prompt{Kind: ConfirmDownload, Host: d.host, Message: d.name, answer: settle})
	}
}

func (d *download) settle(staged string, keep bool) {
	if !keep {
		_ = os.Remove(staged)
		return
	}
	m := d.page.m
	news := d.copyForDriver(staged)
	path, err := withFreeName(m.options.Downloads, 0o755, d.name, func(path string) error { return move(staged, path) })
	m.mu.Lock()
	defer m.mu.Unlock()
	d.tellDriver(news)
	if err != nil {
		d.page.tell(Notice{Text: fmt.Sprintf("Quay could not save %s: %v.", d.name, err)})
	} else {
		d.page.tell(Notice{Text: "Saved " + path})
	}
}

// tellDriver needs the Manager's lock.
func (d *download) tellDriver(news string) {
	if d.driver != nil && news != "" {
		d.driver.news = append(d.driver.news, news)
	}
}

// copyForDriver returns what the agent is to be told. The user's folder may be on another machine, or outside the agent's sandbox.
func (d *download) copyForDriver(staged string) string {
	if d.driver == nil || d.driver.ctx.Err() != nil {
		return ""
	}
	if info, err := os.Stat(staged); err == nil && info.Size() > playwright.MaxTransfer {
		return fmt.Sprintf("The user has saved %s. It is over %d MB, so you get no copy.", d.name, playwright.MaxTransfer>>20)
	}
	path, err := withFreeName(filepath.Join(d.page.m.options.AgentFolder(d.driver.agent), "downloads"), 0o700, d.name, func(path string) error { return copyFile(staged, path) })
	if err != nil {
		return fmt.Sprintf("The user has saved %s, and Quay could not make your copy: %v.", d.name, err)
	}
	return "The user has saved the download. Your copy is " + path
}

// withFreeName has write make a file in dir as name, or "name (2)" and so on. It never
// replaces a file.
func withFreeName(dir string, dirMode fs.FileMode, name string, write func(path string) error) (string, error) {
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	path := filepath.Join(dir, name)
	for n := 2; ; n++ {
		claimed, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			return path, errors.Join(claimed.Close(), write(path))
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
	}
}

func move(source, destination string) error {
	if os.Rename(source, destination) == nil {
		return nil
	}
	defer os.Remove(source) // The two are on different file systems.
	return copyFile(source, destination)
}

func copyFile(source, destination string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(destination)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
