package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// converse has the user ask a real agent for a word, and waits until it has said it.
func converse(q *rig.Quay, p *rig.Panel, word string) {
	q.Model.On("recite "+word, model.Say("the "+word+" is said"))
	q.Run("send", p.ID, "recite "+word)
	waitAnswer(q, p, "the "+word+" is said")
}

// waitAnswer returns once the answer is on the screen and in the CLI's own files.
func waitAnswer(q *rig.Quay, p *rig.Panel, answer string) {
	p.WaitText(answer)
	q.Wait("the CLI to store "+answer, func() bool { return len(filesHolding(q, answer)) > 0 })
}

// filesHolding searches what the CLIs keep in the home folder.
func filesHolding(q *rig.Quay, text string) (paths []string) {
	for _, folder := range []string{".claude/projects", ".codex/sessions", ".local/share/opencode", ".gemini", ".pi", ".copilot/session-state", ".grok/sessions"} {
		filepath.WalkDir(filepath.Join(q.Dir, folder), func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

// wantMemory sends a message, and checks which of some words the model is then given.
func wantMemory(t *testing.T, q *rig.Quay, p *rig.Panel, words []string, own ...string) {
	t.Helper()
	question := "what do you recall " + p.ID + " of " + strings.Repeat("i", len(q.Model.Requests())) + "?"
	q.Run("send", p.ID, question)
	body := q.WaitRequest(question, func(r model.Request) bool { return strings.Contains(r.Prompt, question) && len(r.Tools) > 0 }).Body
	for _, word := range words {
		// Memory's brief tells of other sessions' prompts, but not of this answer.
		if has := strings.Contains(body, "the "+word+" is said"); has != slices.Contains(own, word) {
			t.Errorf("%s should recall just %q, and whether it recalls %q is %v", p.Info().Name, own, word, has)
		}
	}
}

func restartAfterQuit(q *rig.Quay) {
	q.Run("quit")
	q.Serve()
}

var unannounced = []string{"gemini", "pi", "copilot", "grok"}

func TestListenersResumeTheirOwnConversations(t *testing.T) {
	eachKind(t, unannounced, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		words := []string{"walrus", "heron", "otter", "stoat"}
		q.Model.On("recite heron", model.Say("the heron is said"))
		one, two, unused := q.Open(kind, "one"), q.Open(kind, "two", "--prompt=recite heron"), q.Open(kind, "unused")
		converse(q, one, "walrus")
		waitAnswer(q, two, "the heron is said")
		restartAfterQuit(q)
		wantMemory(t, q, one, words, "walrus")
		wantMemory(t, q, two, words, "heron")
		wantMemory(t, q, unused, words)
		if history := q.Run("read", unused.ID, "--history"); strings.Contains(history, "new conversation") {
			t.Errorf("an agent that had no turn is said to have lost one:\n%s", history)
		}
		q.Run("close", unused.ID)

		// A resumed conversation resumes again, and one that the user begins replaces it.
		converse(q, one, "stoat")
		converse(q, two, "otter")
		two.Submit(map[string]string{"gemini": "/clear", "pi": "/new", "copilot": "/clear", "grok": "/new"}[kind])
		q.Wait("the conversation to be cleared", func() bool { return !two.Shows("the otter is said") })
		converse(q, two, "ibis")
		restartAfterQuit(q)
		wantMemory(t, q, one, words, "walrus", "stoat")
		wantMemory(t, q, two, append(words, "ibis"), "ibis")
	})
}

// Once the cursor has moved, Quay no longer knows the text in the box.
func TestAnEditedFirstPromptIsRecognisedAcrossACrash(t *testing.T) {
	eachKind(t, unannounced, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.Model.On("recite the walrus", model.Say("the walrus is said"))
		p := q.Open(kind, "p").WaitText(map[string]string{"gemini": "Tips for", "pi": "(auto)", "copilot": "/ commands", "grok": "Mock"}[kind])
		p.Type("\x1b[200~the walrus\x1b[201~")
		p.WaitText("the walrus").Type("\x01")
		p.Type("\x1b[200~recite \x1b[201~")
		p.WaitText("recite the walrus")
		q.Wait("the prompt to be sent", func() bool { p.Type("\r"); return turnsAbout(q, "recite the walrus") > 0 })
		q.Crash()
		waitAnswer(q, p, "the walrus is said")
		restartAfterQuit(q)
		wantMemory(t, q, p, []string{"walrus"}, "walrus")
	})
}

// Attempts at one task are started together, with one prompt.
func TestTwinsResumeTheirOwnConversations(t *testing.T) {
	eachKind(t, unannounced, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		words, next := []string{"walrus", "heron"}, make(chan string, 2)
		for _, word := range words {
			next <- word
		}
		q.Model.OnFunc("pick a word", func(model.Request) model.Step { return model.Say("the " + <-next + " is said") })
		twins := []*rig.Panel{q.Open(kind, "one", "--prompt=pick a word"), q.Open(kind, "two", "--prompt=pick a word")}
		if twins[0].WaitText("is said").Shows("the heron is said") {
			slices.Reverse(twins)
		}
		for i, p := range twins {
			waitAnswer(q, p, "the "+words[i]+" is said")
		}
		restartAfterQuit(q)
		for i, p := range twins {
			wantMemory(t, q, p, words, words[i])
		}
	})
}

func TestTheUsersOwnResumeFlagsGiveWayToTheId(t *testing.T) {
	latest := map[string]string{"claude": "--continue", "codex": "resume --last", "opencode": "--continue", "gemini": "--resume latest", "pi": "--continue", "copilot": "--continue", "grok": "--continue"}
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		rig.Slow(t)
		q := rig.New(t).Real(kind).Serve()
		// Gemini's own clean-up can delete what was resumed by a flag that Quay did not give.
		q.WriteFile(".gemini/settings.json", `{"general": {"sessionRetention": {"enabled": false}}}`)
		words := []string{"walrus", "heron", "otter"}
		first := q.Open(kind, "first")
		converse(q, first, "walrus")
		pid := first.Info().PID
		q.Run("close", first.ID)
		q.Wait("the first to end", func() bool { return !rig.Alive(pid) })
		again := q.Open(kind, "again", "--flags="+latest[kind])
		converse(q, again, "heron")
		converse(q, q.Open(kind, "later"), "otter")
		restartAfterQuit(q)
		wantMemory(t, q, again, words, "walrus", "heron")
	})
}

func TestAVanishedConversationIsNotReplacedInSilence(t *testing.T) {
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		p := q.Open(kind, "p")
		converse(q, p, "walrus")
		q.Run("quit")
		q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
		for _, folder := range []string{".claude/projects", ".codex/sessions", ".local/share/opencode", ".gemini/tmp", ".pi/agent/sessions", ".copilot/session-state", ".grok/sessions"} {
			if err := os.RemoveAll(filepath.Join(q.Dir, folder)); err != nil {
				t.Fatal(err)
			}
		}
		q.Serve()
		rig.WantText(t, q.Refused("send", "p", "are you there?", "--wait"), "could not resume its conversation")
		p.WaitStatus("exited")
		if turnsAbout(q, "are you there?") > 0 {
			t.Error("the message went to a new conversation")
		}
	})
}

func TestAnAgentStoppedInItsFirstTurnResumes(t *testing.T) {
	// Pi stores nothing until it has an answer.
	eachKind(t, []string{"claude", "codex", "opencode", "gemini", "copilot", "grok"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.Model.On("Go on.", model.Stall())
		words := []string{"walrus", "heron"}
		var agents []*rig.Panel
		for _, word := range words {
			// One at a time: OpenCodes that start together contend for its database, and one may never draw.
			p := q.Open(kind, word, "--prompt=Go on.\nthe "+word+" is said")
			q.WaitPrompt(kind, word)
			waitAnswer(q, p, "the "+word+" is said")
			agents = append(agents, p)
		}
		restartAfterQuit(q)
		for i, p := range agents {
			wantMemory(t, q, p, words, words[i])
		}
	})
}

func TestADescribedCLIResumesAndOneThatCannotSaysSo(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("aider", "kiro", "mine")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"),
		"[[cli]]\nkind = 'mine'\ncommand = ['mine']\nnew_session = ['--session-id', '{id}']\nresume = ['--resume={id}']\n")
	q.Serve()
	mine, unused, aider, kiro := q.Agent("mine", "mine"), q.Agent("mine", "unused"), q.Agent("aider", "aider"), q.Agent("kiro", "kiro")
	id := mine.Launch().Args[1]
	for _, a := range []*rig.Agent{mine, aider, kiro} {
		a.Submit("hello")
		a.WaitText(model.Ack)
	}
	restartAfterQuit(q)
	for _, a := range []*rig.Agent{mine, unused, aider, kiro} {
		q.Run("send", a.ID, "again", "--wait")
	}
	if args := mine.Launch().Args; !slices.Equal(args, []string{"--resume=" + id}) {
		t.Errorf("it began as %s, and was resumed with %q", id, args)
	}
	if args := unused.Launch().Args; args[0] != "--session-id" || args[1] == id {
		t.Errorf("one that had no turn was started with %q", args)
	}
	rig.WantText(t, q.Run("read", aider.ID, "--history"), "This is a new conversation. Quay cannot resume Aider's.")
	rig.WantText(t, q.Run("read", kiro.ID, "--history"), "This is a new conversation. Quay found no record")
}

func TestAConversationFromOutsideQuayIsNotResumed(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("mine")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"),
		"[[cli]]\nkind = 'mine'\ncommand = ['mine']\ntranscripts = '~/.mine/{id}.jsonl'\nresume = ['--resume={id}']\n")
	q.Serve()
	store := func(id, prompt, answer string) {
		const line = `{"timestamp":%q,"role":%q,"text":%q}` + "\n"
		now := time.Now().Format(time.RFC3339Nano)
		q.WriteFile(filepath.Join(q.Dir, ".mine", id+".jsonl"), fmt.Sprintf(line+line, now, "user", prompt, now, "assistant", answer))
	}
	waitSaved := func(id string) {
		q.Wait(id+" to be saved", func() bool {
			saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
			return strings.Contains(string(saved), id+".jsonl")
		})
	}
	q.Model.On("recite walrus", model.Say("the walrus is said"))
	q.Model.On("yes", model.Say("that was for a dialog"))
	a := q.Agent("mine", "mine")
	a.Submit("recite walrus")
	a.WaitText("the walrus is said")
	// The twin's file comes first, and takes the panel's output to be looked at.
	store("twin", "recite walrus", "an answer from elsewhere")
	a.Type("y")
	waitSaved("twin")
	store("own", "recite walrus", "the walrus is said")
	a.Type("e")
	waitSaved("own")
	a.Submit("s")
	a.WaitText("that was for a dialog")
	store("stranger", "yes", "an answer from elsewhere")

	restartAfterQuit(q)
	q.Run("send", a.ID, "again", "--wait")
	if args := a.Launch().Args; !slices.Equal(args, []string{"--resume=own"}) {
		t.Errorf("it was resumed with %q", args)
	}
}

// A Gemini that starts deletes the file of one that has had no turn.
func TestAGeminiKeepsItsConversationBesideLaterOnes(t *testing.T) {
	eachKind(t, []string{"gemini"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		one := q.Open(kind, "one").WaitStatus("idle")
		converse(q, q.Open(kind, "two"), "heron")
		converse(q, one, "walrus")
		converse(q, q.Open(kind, "three"), "otter")
		restartAfterQuit(q)
		wantMemory(t, q, one, []string{"walrus", "heron", "otter"}, "walrus")
	})
}
