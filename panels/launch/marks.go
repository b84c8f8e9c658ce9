package launch

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/agents"
	"quay/panels/settings"
)

// Only a shell knows how its commands end, so the common ones are told to say so with OSC 133.
// Each first reads the user's own files, which Quay does not edit.
const (
	// The hook names no function, as users export PROMPT_COMMAND, and it leaves $? for the hooks after it.
	bashMarks = `[ -r ~/.bashrc ] && . ~/.bashrc
PROMPT_COMMAND='__quay_status=$?; printf "\033]133;D;%s\007" $__quay_status; [ $__quay_status = 0 ] || (exit $__quay_status)'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
`
	zshMarks = `if [[ -n ${QUAY_ZDOTDIR+set} ]]; then ZDOTDIR=$QUAY_ZDOTDIR; else unset ZDOTDIR; fi
unset QUAY_ZDOTDIR
__quay_begin() { typeset -g __quay_ran=1 }
__quay_end() { local code=$?; [[ -z ${__quay_ran-} ]] || printf '\033]133;D;%s\007' $code; typeset -g __quay_ran= }
preexec_functions+=(__quay_begin) precmd_functions+=(__quay_end)
[[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
`
	fishMarks = `function __quay_end --on-event fish_postexec; printf '\033]133;D;%s\007' $status; end`
)

// addMarks has the user's shell report how each command ends. The files for that go in dir.
func addMarks(command *agents.Command, dir string) {
	written := func(name, text string) bool {
		path := filepath.Join(dir, name)
		if present, _ := os.ReadFile(path); bytes.Equal(present, []byte(text)) {
			return true
		}
		err := settings.WritePrivate(path, []byte(text))
		if err != nil {
			slog.Warn("a shell's failed commands will not be marked", "error", err)
		}
		return err == nil
	}
	switch shell := filepath.Base(command.Path); {
	case shell == "bash" && len(command.Args) == 1 && written("bashrc", bashMarks): // A login shell takes no such file.
		command.Args = append(command.Args, "--rcfile", filepath.Join(dir, "bashrc"))
	case shell == "zsh" && written(".zshenv", zshMarks):
		if own := slices.IndexFunc(command.Env, func(entry string) bool { return strings.HasPrefix(entry, "ZDOTDIR=") }); own >= 0 {
			command.Env[own] = "QUAY_" + command.Env[own]
		}
		command.Env = append(command.Env, "ZDOTDIR="+dir)
	case shell == "fish":
		command.Args = append(command.Args, "--init-command", fishMarks)
	}
}
