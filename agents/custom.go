package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Custom is a further CLI, as a user describes it in settings. It joins the
// bus as a listener, unless it is like a built-in one.
type Custom struct {
	Kind  Kind   `toml:"kind"`
	Title string `toml:"title,omitempty"`
	// Like is a built-in agent, all of whose abilities this one has, under another command or account.
	Like Kind `toml:"like,omitempty"`
	// Env is set for this CLI alone. A value may begin with "~/".
	Env map[string]string `toml:"env,omitempty"`
	// Command is the program and the arguments that it always gets. With Like it may be empty.
	Command  []string `toml:"command,omitempty"`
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

func (c Custom) check(taken, builtIn Catalog) error {
	_, unknown := taken.Lookup(c.Kind)
	switch {
	case !IsBareWord(string(c.Kind)):
		return fmt.Errorf("a CLI's kind must be one word of lower-case letters, digits and hyphens, not %q", c.Kind)
	case unknown == nil || c.Kind == "browser":
		return fmt.Errorf("the kind %q is taken; give this CLI another", c.Kind)
	case CheckVariables(c.Env) != nil:
		return fmt.Errorf("in the env of the CLI %q, %w", c.Kind, CheckVariables(c.Env))
	case c.Program() == "" && (c.Like == "" || len(c.Command) > 0):
		return fmt.Errorf("the CLI %q needs a command, such as command = [%q]", c.Kind, c.Kind)
	case c.Like != "":
		return c.checkLike(builtIn)
	case c.Prompt != "" && c.Prompt != "positional" && !strings.HasPrefix(c.Prompt, "-"):
		return fmt.Errorf(`the prompt of the CLI %q must be "positional" or a flag such as "--prompt", not %q`, c.Kind, c.Prompt)
	}
	return c.checkResume()
}

// Program is the first word of Command, or "".
func (c Custom) Program() string {
	if len(c.Command) == 0 {
		return ""
	}
	return c.Command[0]
}

func (c Custom) checkLike(builtIn Catalog) error {
	if _, err := slices.DeleteFunc(slices.Clone(builtIn), func(cli CLI) bool { return !cli.IsAgent() }).Lookup(c.Like); err != nil {
		return fmt.Errorf("the CLI %q can be like a built-in agent only: %w", c.Kind, err)
	}
	if len(c.SkipFlag)+len(c.Prompt)+len(c.Resume)+len(c.NewSession)+len(c.Transcripts) > 0 {
		return fmt.Errorf("the CLI %q has its skip_flag, prompt and way to resume from %q; leave them out", c.Kind, c.Like)
	}
	return nil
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

func (c Custom) describe(builtIn Catalog) CLI {
	const install = "Install it, or correct its command in Quay's settings."
	cli, err := builtIn.Lookup(c.Like)
	switch {
	case err != nil: // It is like none.
		cli = CLI{Level: Listener, SkipFlag: c.SkipFlag, Install: install, Program: c.Command[0], Subcommand: c.Command[1:], Resume: c.Resumption()}
	case len(c.Command) > 0:
		cli.likeProgram, cli.Program, cli.leading, cli.Install = cli.Program, c.Command[0], c.Command[1:], install
		if cli.Program != cli.likeProgram {
			cli.Locate, cli.ThroughCmd = nil, false
		}
	}
	cli.Kind, cli.Title, cli.Variables = c.Kind, cmp.Or(c.Title, string(c.Kind)), c.Env
	if len(c.Models) > 0 {
		cli.Models = nil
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
