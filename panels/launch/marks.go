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

// Only a shell knows where its prompts start and how its commands end, so the common ones are told to say so
// with OSC 133. Each first reads the user's own files, which Quay does not edit.
//
// In bash and zsh the prompt's mark is part of the prompt, so that it comes back when Ctrl+L redraws that. The last
// hook puts it there, since the user's hooks may set the prompt anew each time. A prompt with its own mark gets none.
const (
	// The hooks name no function, as users export PROMPT_COMMAND, and the first leaves $? for those after it. The
	// mark has bytes in place of \[ and \], which another shell would print if PS1 is exported.
	bashMarks = `[ -r ~/.bashrc ] && . ~/.bashrc
PROMPT_COMMAND='__quay_status=$?; printf "\033]133;D;%s\007" $__quay_status; [ $__quay_status = 0 ] || (exit $__quay_status)'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
__quay_mark='case ${PS1-} in *"]133;A"*) ;; *) PS1=$'\''\001\033]133;A\007\002'\''${PS1-} ;; esac'
if [[ ${!PROMPT_COMMAND[*]} != 0 ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
	PROMPT_COMMAND+=("$__quay_mark")
else
	PROMPT_COMMAND+=$'\n'$__quay_mark
fi
unset __quay_mark
`
	// sched runs just before the first prompt, so the hooks outlast a .zshrc that assigns to their lists.
	zshMarks = `if [[ -n ${QUAY_ZDOTDIR+set} ]]; then ZDOTDIR=$QUAY_ZDOTDIR; else unset ZDOTDIR; fi
unset QUAY_ZDOTDIR
__quay_begin() { typeset -g __quay_ran=1 }
__quay_end() { local code=$?; [[ -z ${__quay_ran-} ]] || printf '\033]133;D;%s\007' $code; typeset -g __quay_ran= }
__quay_mark() {
	[[ ! -o prompt_percent || $PS1 == *']133;A'* ]] || PS1=$'%{\e]133;A\a%}'$PS1
	emulate -L zsh
	precmd_functions=(${precmd_functions:#__quay_mark} __quay_mark)
}
__quay_hook() { preexec_functions+=(__quay_begin) precmd_functions+=(__quay_end); __quay_mark }
zmodload zsh/sched && sched +0 __quay_hook
[[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
`
	fishMarks = `function __quay_end --on-event fish_postexec; printf '\033]133;D;%s\007' $status; end
function __quay_mark --on-event fish_prompt --on-event fish_cancel; printf '\033]133;A\007'; end`
)

// addMarks has the user's shell mark its prompts and report how each command ends. The files for that go in dir.
func addMarks(command *agents.Command, dir string) {
	written := func(name, text string) bool {
		path := filepath.Join(dir, name)
		if present, _ := os.ReadFile(path); bytes.Equal(present, []byte(text)) {
			return true
		}
		err := settings.WritePrivate(path, []byte(text))
		if err != nil {
			slog.Warn("a shell's prompts and failed commands will not be marked", "error", err)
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
