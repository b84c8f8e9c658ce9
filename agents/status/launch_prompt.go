package status

// launchPrompt keeps an agent from showing as idle while the prompt on its command line has yet to
// run. CLIs say that they are ready first, and Codex also works and rests while it connects its tools.
type launchPrompt struct {
	pending bool
	// holdsRest is set while the CLI's latest word is that it is ready.
	holdsRest bool
	// aheadOfReports is set if a hook began the prompt's turn before any report was read from the terminal.
	aheadOfReports bool
}

// ExpectPrompt says that the program was started with a prompt.
func (t *Tracker) ExpectPrompt() { t.launch.pending = true }

// ExpectsPrompt reports whether that prompt has yet to be taken, and whether the CLI says that it is ready meanwhile.
func (t *Tracker) ExpectsPrompt() (pending, ready bool) { return t.launch.pending, t.launch.holdsRest }

// PromptTaken says that the launch prompt has begun its turn, or never will.
func (t *Tracker) PromptTaken() {
	held := t.launch.holdsRest
	if t.launch = (launchPrompt{}); held {
		t.Rest(false)
	}
}

// PromptBegan says that the CLI has the launch prompt, and that its turn is about to show.
func (t *Tracker) PromptBegan() {
	held := t.launch.holdsRest
	if held {
		t.Work()
	}
	t.launch = launchPrompt{aheadOfReports: held && t.reported == ""}
}

func (t *Tracker) holdsRest(finished bool) bool {
	if finished || !t.launch.pending {
		t.launch = launchPrompt{}
		return false
	}
	if t.launch.holdsRest = true; t.state.Status != Working {
		t.set(Starting, "")
	}
	return true
}
