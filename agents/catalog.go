package agents

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Catalog lists the kinds of terminal in the order that the dialog offers them.
type Catalog []CLI

// BuiltIn returns the kinds that Quay knows without any settings.
func BuiltIn() Catalog {
	return Catalog{
		claude(), codex(), openCode(), antigravity(),
		pi(), gemini(), grok(), aider(), kiro(), copilot(),
		{Kind: Shell, Title: "Shell"},
		{Kind: PowerShell, Title: "PowerShell Console"},
		{Kind: CustomCommand, Title: "Custom Command"},
		{Kind: Archon, Title: "Archon", program: "archon", Install: "Install the Archon CLI from https://github.com/coleam00/Archon."},
	}
}

// Lookup returns the description of a kind.
func (c Catalog) Lookup(kind Kind) (CLI, error) {
	kinds := make([]string, len(c))
	for i, cli := range c {
		if cli.Kind == kind {
			return cli, nil
		}
		kinds[i] = string(cli.Kind)
	}
	return CLI{}, fmt.Errorf("there is no kind of terminal called %q; choose one of %s", kind, strings.Join(kinds, ", "))
}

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

// NewCatalog returns the built-in kinds with the user's own after the built-in
// agents. It leaves out a description that is wrong, and says why.
func NewCatalog(custom []Custom) (Catalog, error) {
	catalog := BuiltIn()
	var problems []error
	for _, c := range custom {
		if err := c.check(catalog); err != nil {
			problems = append(problems, err)
			continue
		}
		firstShell := slices.IndexFunc(catalog, func(cli CLI) bool { return !cli.IsAgent() })
		catalog = slices.Insert(catalog, firstShell, c.describe())
	}
	return catalog, errors.Join(problems...)
}

func (c Custom) check(taken Catalog) error {
	_, unknown := taken.Lookup(c.Kind)
	switch {
	case !isBareWord(string(c.Kind)):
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
	hasID := func(words ...string) bool { return strings.Contains(strings.Join(words, " "), idMark) }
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

func (c Custom) resumption() (r resumption) {
	if len(c.Resume) == 0 {
		return r
	}
	r.reopen = c.Resume
	for _, arg := range slices.Concat(c.Resume, c.NewSession) {
		if name, _, _ := strings.Cut(arg, "="); looksLikeFlag(name) {
			r.pickers = append(r.pickers, name)
		}
	}
	if c.Transcripts != "" {
		r.store = storeIn("", "", strings.TrimPrefix(c.Transcripts, "~/"))
	} else {
		r.begin = c.NewSession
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
		program:    c.Command[0],
		subcommand: c.Command[1:],
		resume:     c.resumption(),
	}
	for _, id := range c.Models {
		cli.Models = append(cli.Models, Model{ID: id, Title: id})
	}
	switch {
	case c.Prompt == "positional":
		cli.prompt = neverShell(afterDashes)
	case c.Prompt != "":
		cli.prompt = neverShell(flagged(c.Prompt, c.Prompt))
	}
	return cli
}
