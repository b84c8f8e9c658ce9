package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Custom is a further CLI, as a user describes it in settings. It joins the
// bus as a listener.
type Custom struct {
	Kind  Kind   `toml:"kind"`
	Title string `toml:"title,omitempty"`
	// Command is the program and the arguments that it always gets.
	Command  []string `toml:"command"`
	SkipFlag string   `toml:"skip_flag,omitempty"`
	// Prompt is "positional", the flag that takes the launch prompt, or empty.
	Prompt string   `toml:"prompt,omitempty"`
	Models []string `toml:"models,omitempty"`
	// Resume reopens the conversation "{id}". Quay knows the id because it passed NewSession,
	// or finds it among the files that match Transcripts.
	Resume      []string `toml:"resume,omitempty"`
	NewSession  []string `toml:"new_session,omitempty"`
	Transcripts string   `toml:"transcripts,omitempty"`
}

func (c Custom) check(taken Catalog) error {
	_, unknown := taken.Lookup(c.Kind)
	switch {
	case !IsBareWord(string(c.Kind)):
		return fmt.Errorf("a CLI's kind must be one word of lower-case letters, digits and hyphens, not %q", c.Kind)
	case unknown == nil || c.Kind == "browser":
		return fmt.Errorf("the kind %q is taken; give this CLI another", c.Kind)
	case len(c.Command) == 0 || c.Command[0] == "":
		return fmt.Errorf("the CLI %q needs a command, such as command = [%q]", c.Kind, c.Kind)
	case c.Prompt != "" && c.Prompt != "positional" && !strings.HasPrefix(c.Prompt, "-"):
		return fmt.Errorf(`the prompt of the CLI %q must be "positional" or a flag such as "--prompt", not %q`, c.Kind, c.Prompt)
	}
	return c.checkResume()
}

func (c Custom) checkResume() error {
	hasID := func(words ...string) bool { return strings.Contains(strings.Join(words, " "), IDMark) }
	_, malformed := path.Match(c.Transcripts, "")
	switch {
	case len(c.Resume)+len(c.NewSession)+len(c.Transcripts) == 0:
	case !hasID(c.Resume...):
		// "The latest" would put two agents of one folder in one conversation.
		return fmt.Errorf(`the resume of the CLI %q must name the conversation, as in resume = ["--resume", "{id}"]`, c.Kind)
	case (len(c.NewSession) > 0) == (c.Transcripts != ""):
		return fmt.Errorf("to resume, the CLI %q needs either new_session or transcripts, by which Quay knows the id", c.Kind)
	case len(c.NewSession) > 0 && !hasID(c.NewSession...):
		return fmt.Errorf(`the new_session of the CLI %q must pass the id, as in new_session = ["--session-id", "{id}"]`, c.Kind)
	case c.Transcripts != "" && (!strings.HasPrefix(c.Transcripts, "~/") || !hasID(c.Transcripts) || malformed != nil):
		return fmt.Errorf(`the transcripts of the CLI %q must be a pattern like "~/.name/sessions/*/{id}.jsonl", not %q`, c.Kind, c.Transcripts)
	}
	return nil
}

func (c Custom) Resumption() (r Resumption) {
	if len(c.Resume) == 0 {
		return r
	}
	r.Reopen = c.Resume
	for _, arg := range slices.Concat(c.Resume, c.NewSession) {
		if name, _, _ := strings.Cut(arg, "="); LooksLikeFlag(name) {
			r.Pickers = append(r.Pickers, name)
		}
	}
	if c.Transcripts != "" {
		r.Store = StoreIn("", "", strings.TrimPrefix(c.Transcripts, "~/"))
	} else {
		r.Begin = c.NewSession
	}
	return r
}

func (c Custom) describe() CLI {
	cli := CLI{
		Kind:       c.Kind,
		Title:      cmp.Or(c.Title, string(c.Kind)),
		Level:      Listener,
		SkipFlag:   c.SkipFlag,
		Install:    "Install it, or correct its command in Quay's settings.",
		Program:    c.Command[0],
		Subcommand: c.Command[1:],
		Resume:     c.Resumption(),
	}
	for _, id := range c.Models {
		cli.Models = append(cli.Models, Model{ID: id, Title: id})
	}
	switch {
	case c.Prompt == "positional":
		cli.Prompt = NeverShell(AfterDashes)
	case c.Prompt != "":
		cli.Prompt = NeverShell(Flagged(c.Prompt, c.Prompt))
	}
	return cli
}
