# After another shell's `exec zsh`, this is read from a pipe, and .zshrc has not been.
[[ -o interactive ]] || exec zsh -i -c 'eval "$QUAY_ASK_SH"'
# This shell has read no history, so a hook that runs `fc -W` would empty the user's file.
# No other file stands in: zsh saves by renaming over it, which for root would replace even /dev/null.
__quay_prompt() {
	local HISTFILE
	unset HISTFILE
	for __quay_hook in precmd ${precmd_functions-}; do
		(( ! $+functions[$__quay_hook] )) || eval '$__quay_hook'
	done
}
__quay_has_hooks() {
	[[ -n ${precmd_functions-}${chpwd_functions-} ]] || (( $+functions[precmd] + $+functions[chpwd] + $+functions[cd] + $+aliases[cd] ))
}
__quay_definitions() {
	local __quay_name __quay_found=
	for __quay_name in ${=QUAY_ASK_NAMES}; do
		(( $+functions[$__quay_name] )) || continue
		__quay_found=yes
		autoload +X $__quay_name 2>/dev/null
	done
	[[ -n $__quay_found ]] || return
	builtin printf '%s\0' zsh "fpath=(${(j: :)${(@q)fpath}}); options[extendedglob]=$options[extendedglob]; options[shwordsplit]=$options[shwordsplit]"
	for __quay_name in ${(k)functions}; do
		builtin printf '%s\0' $__quay_name
		functions -- $__quay_name
		builtin printf '\0'
	done
	for __quay_name in ${(k)parameters}; do
		[[ $parameters[$__quay_name] != (*special*|*hide*|undefined) ]] || continue
		builtin printf '$%s\0(( $+%s )) || ' $__quay_name $__quay_name
		typeset -p -- $__quay_name || echo :
		builtin printf '\0'
	done
}
