# This shell has read no history, so a hook that runs `history -w` would empty the user's file.
__quay_prompt() {
	for __quay_hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do HISTFILE= eval "$__quay_hook"; done
}
__quay_has_hooks() { [[ -n ${PROMPT_COMMAND[*]-} || $(type -t cd) != builtin ]]; }
__quay_definitions() {
	local IFS=$' \n' __quay_name
	[[ -n $(declare -F -- __quay_none $QUAY_ASK_NAMES) ]] || return
	builtin printf '%s\0' bash 'shopt -s extglob'
	for __quay_name in $(compgen -A function); do
		builtin printf '%s\0' "$__quay_name"
		declare -f -- "$__quay_name"
		builtin printf '\0'
	done
	for __quay_name in $(compgen -v); do
		builtin printf '$%s\0[[ -n ${%s+set} ]] || ' "$__quay_name" "$__quay_name"
		declare -p -- "$__quay_name" || echo :
		builtin printf '\0'
	done
}
