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

// Answer replies to a prompt, unless it has been withdrawn.
func (p *Panel) Answer(prompt *Prompt, answer Answer) {
	p.withLive(func(page *page) {
		if index := slices.Index(page.prompts, prompt); index >= 0 {
			page.prompts = slices.Delete(page.prompts, index, index+1)
			page.noteUserActed()
			prompt.answer(answer)
			page.changed()
		}
	})
}

func (p *page) ask(prompt *Prompt) {
	prompt.ByUser = p.userJustActed()
	p.prompts = append(p.prompts, prompt)
	p.changed()
}

func (p *page) dropPrompts(kinds ...PromptKind) {
	p.prompts = slices.DeleteFunc(p.prompts, func(prompt *Prompt) bool { return slices.Contains(kinds, prompt.Kind) })
	p.changed()
}

func (p *page) showsDialog() bool {
	return slices.ContainsFunc(p.prompts, func(prompt *Prompt) bool { return prompt.Kind <= ConfirmLeave })
}

func (p *page) watchDialogs() {
	on(p, p.session, cdppage.JavascriptDialogOpening, func(e cdppage.EventJavascriptDialogOpening) {
		kinds := map[cdppage.DialogType]PromptKind{"confirm": Confirm, "prompt": AskText, "beforeunload": ConfirmLeave}
		p.ask(&Prompt{
			Kind: kinds[e.Type], Host: Host(e.URL), Message: e.Message[:min(len(e.Message), maxMessage)], Default: oneLine(e.DefaultPrompt, maxMessage),
			answer: func(a Answer) {
				chrome.Post(p.session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: a.OK, PromptText: a.Text})
			},
		})
	})
	// The agent may be the one who answers.
	on(p, p.session, cdppage.JavascriptDialogClosed, func(cdppage.EventJavascriptDialogClosed) {
		p.dropPrompts(Alert, Confirm, AskText, ConfirmLeave)
	})
}

func (p *page) askPassword(session *chrome.Session, e fetch.EventAuthRequired) {
	p.ask(&Prompt{Kind: AskPassword, Host: Host(e.AuthChallenge.Origin), answer: func(a Answer) {
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if a.OK {
			p.panel.passwords.add(a.Password, true)
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: a.Text, Password: a.Password}
		}
		chrome.Post(session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
	}})
}

func (p *page) watchFileChoosers(session *chrome.Session) {
	on(p, session, cdppage.FileChooserOpened, func(e cdppage.EventFileChooserOpened) {
		// A chooser that the agent opened is the agent's to answer.
		if !p.userJustActed() || e.BackendNodeID == 0 {
			return
		}
		p.dropPrompts(AskFiles)
		p.ask(&Prompt{Kind: AskFiles, Host: Host(p.url), Multiple: e.Mode == "selectMultiple", answer: func(a Answer) {
			if a.OK && len(a.Files) > 0 {
				chrome.Post(session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: a.Files, BackendNodeID: e.BackendNodeID})
			}
		}})
	})
	chrome.Post(session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true})
}
