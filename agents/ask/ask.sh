# Quay has the user's interactive shell run this. It prints sections, each ended by the mark:
# what the start-up files said, what the hooks complained of, the aliases, whether there are hooks,
# the functions, and the environment. ask.bash and ask.zsh replace these three functions.
__quay_prompt() { :; }
__quay_has_hooks() { false; }
__quay_definitions() { :; }
__quay_mark() { command printf '\000%s\000' "$QUAY_ASK_MARK"; }
[ -z "${BASH_VERSION-}" ] || eval "$QUAY_ASK_BASH"
[ -z "${ZSH_VERSION-}" ] || eval "$QUAY_ASK_ZSH"
exec 2>/dev/null

if [ -n "$QUAY_ASK_PIPE" ]; then
	__quay_prompt >/dev/null 2>&1
	IFS= read -r -d '' __quay_folder <"$QUAY_ASK_PIPE" || exit
	__quay_mark
	{ cd "$__quay_folder"; __quay_prompt; } 2>&1 >/dev/null </dev/null
else
	__quay_mark
fi
__quay_mark
\alias
__quay_mark
__quay_has_hooks && echo hooks
__quay_mark
__quay_definitions
__quay_mark
/usr/bin/env -0
__quay_mark
exit
