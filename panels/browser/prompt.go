package browser

import (
	"slices"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

// maxMessage bounds the text of a page's dialog, in bytes.
const maxMessage = 2000

// PromptKind says what a Prompt asks for.
type PromptKind int

// The kinds of Prompt. The first four are a page's own dialogs.
const (
	Alert PromptKind = iota
	Confirm
	AskText
	ConfirmLeave
	AskPassword
	AskFiles
	ConfirmDownload
	AskPermission
)

// Prompt is a question from a page that waits for the user.
type Prompt struct {
	Kind     PromptKind
	Host     string // who asks
	Message  string
	Default  string // for AskText
	Multiple bool   // for AskFiles
	// ByUser says that the user's own click or key led to it.
	ByUser bool

	answer func(Answer)
}

// Answer is the user's reply. The zero value cancels.
type Answer struct {
	OK       bool
	Text     string // also the user name
	Password string
	Files    []string
}

// prompter holds a page's questions to the user. It is guarded by the Manager's lock.
type prompter struct {
	page    *page
	prompts []*Prompt       // oldest first
	blocked map[string]bool // permissions that the user refused, after their origin
}

// Answer replies to a prompt, unless it has been withdrawn.
func (p *Panel) Answer(prompt *Prompt, answer Answer) {
	p.withLive(func(page *page) {
		if index := slices.Index(page.prompter.prompts, prompt); index >= 0 {
			page.prompter.prompts = slices.Delete(page.prompter.prompts, index, index+1)
			page.noteUserActed()
			prompt.answer(answer)
			page.changed()
		}
	})
}

func (q *prompter) ask(prompt *Prompt) {
	prompt.ByUser = q.page.userJustActed()
	q.prompts = append(q.prompts, prompt)
	q.page.changed()
}

func (q *prompter) drop(kinds ...PromptKind) {
	q.prompts = slices.DeleteFunc(q.prompts, func(prompt *Prompt) bool { return slices.Contains(kinds, prompt.Kind) })
	q.page.changed()
}

func (q *prompter) showsDialog() bool {
	return slices.ContainsFunc(q.prompts, func(prompt *Prompt) bool { return prompt.Kind <= ConfirmLeave })
}

func (q *prompter) watchDialogs() {
	on(q.page, q.page.session, cdppage.JavascriptDialogOpening, func(e cdppage.EventJavascriptDialogOpening) {
		kinds := map[cdppage.DialogType]PromptKind{"confirm": Confirm, "prompt": AskText, "beforeunload": ConfirmLeave}
		q.ask(&Prompt{
			Kind: kinds[e.Type], Host: Host(e.URL), Message: e.Message[:min(len(e.Message), maxMessage)], Default: oneLine(e.DefaultPrompt, maxMessage),
			answer: func(a Answer) {
				chrome.Post(q.page.session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: a.OK, PromptText: a.Text})
			},
		})
	})
	// The agent may be the one who answers.
	on(q.page, q.page.session, cdppage.JavascriptDialogClosed, func(cdppage.EventJavascriptDialogClosed) {
		q.drop(Alert, Confirm, AskText, ConfirmLeave)
	})
}

func (q *prompter) askPassword(session *chrome.Session, e fetch.EventAuthRequired) {
	q.ask(&Prompt{Kind: AskPassword, Host: Host(e.AuthChallenge.Origin), answer: func(a Answer) {
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if a.OK {
			q.page.panel.passwords.add(a.Password, true)
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: a.Text, Password: a.Password}
		}
		chrome.Post(session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
	}})
}

func (q *prompter) watchFileChoosers(session *chrome.Session) {
	on(q.page, session, cdppage.FileChooserOpened, func(e cdppage.EventFileChooserOpened) {
		// A chooser that the agent opened is the agent's to answer.
		if !q.page.userJustActed() || e.BackendNodeID == 0 {
			return
		}
		q.drop(AskFiles)
		q.ask(&Prompt{Kind: AskFiles, Host: Host(q.page.url), Multiple: e.Mode == "selectMultiple", answer: func(a Answer) {
			if a.OK && len(a.Files) > 0 {
				chrome.Post(session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: a.Files, BackendNodeID: e.BackendNodeID})
			}
		}})
	})
	chrome.Post(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true})
}
