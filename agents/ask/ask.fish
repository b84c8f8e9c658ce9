# This is ask.sh for fish.
# After another shell's `exec fish`, this is read from a pipe, and the interactive set-up has been skipped.
set -l __quay_fish (status fish-path)
status is-interactive; or exec $__quay_fish -i -c 'eval "$QUAY_ASK_FISH"'

function __quay_mark
    printf '\000%s\000' $QUAY_ASK_MARK
end

function __quay_definitions
    set -l found
    for name in (string split ' ' -- $QUAY_ASK_NAMES)
        functions --query -- $name; and set found yes
    end
    test -n "$found"; or return
    printf '%s\000' fish "set fish_function_path "(string escape -- $fish_function_path | string join ' ')
    for name in (functions --all --names)
        test -e $__fish_data_dir/functions/$name.fish; and continue
        printf '%s\000' $name
        functions --no-details -- $name
        printf '\000'
    end
    for __quay_name in (set --global --names) (set --universal --names)
        contains -- $__quay_name history status; and continue
        printf '$%s\000set -q %s; or set -g %s' $__quay_name $__quay_name $__quay_name
        printf ' %s' (string escape -- $$__quay_name)
        printf '\000'
    end
end

if test -n "$QUAY_ASK_PIPE"
    emit fish_prompt
    read --null __quay_folder <$QUAY_ASK_PIPE; or exit
    __quay_mark
    cd $__quay_folder >/dev/null
    emit fish_prompt
else
    __quay_mark
end
__quay_mark
alias 2>/dev/null
__quay_mark
echo hooks
__quay_mark
__quay_definitions 2>/dev/null
__quay_mark
/usr/bin/env -0
__quay_mark
exit
