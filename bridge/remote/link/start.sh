# The start-up script, which a host's sh reads from standard input. handshake.go is its other half, and
# sets marker, mode, folder, amd64 and arm64. It wraps this in braces, so sh has read it all before it
# says anything, and whatever comes later is for `read` and `head`. Comment lines are not sent.
say() { printf '\n%s %s\n' "$marker" "$*"; }
fail() { say "$@"; exit 1; }
data=${QUAY_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/quay}
programs=$data/programs

if [ "$mode" = remove ]; then
	own=$programs/on-$(uname -n)
	[ ! -x "$own/quay" ] || "$own/quay" quay-link idle - </dev/null || fail busy
	rm -rf "$own" "$programs"/quay-linux-* "$programs"/upload.* || fail unwritable "$programs"
	# Another machine that shares this home may still have its program here.
	if real=$(cd "$programs" 2>/dev/null && pwd -P) && rmdir "$real" 2>/dev/null; then rm -f "$programs"; fi
	say removed "$data"
	exit
fi

system=$(uname -sm)
case $system in
'Linux x86_64') platform=linux-amd64 hash=$amd64 ;;
'Linux aarch64' | 'Linux arm64') platform=linux-arm64 hash=$arm64 ;;
*) fail unsupported "$system" ;;
esac

if [ -n "$folder" ]; then
	case $folder in /*) ;; *) folder=$HOME/${folder#\~/} ;; esac
	folder=$folder/quay-programs-$(id -u)
	(umask 077 && mkdir -p "$data" "$folder") || fail unwritable "$folder"
	[ -O "$folder" ] && [ ! -L "$folder" ] || fail foreign "$folder"
	[ -L "$programs" ] || rmdir "$programs" 2>/dev/null || [ ! -e "$programs" ] || fail installed "$programs"
	rm -f "$programs" && ln -s "$folder" "$programs" || fail unwritable "$programs"
fi
# The chosen folder may be in /tmp, where it can vanish and anyone can take its name.
if [ -L "$programs" ]; then
	[ -e "$programs" ] || mkdir -p -m 700 "$(readlink "$programs")"
	[ -O "$programs" ] || fail foreign "$programs"
fi

if [ ! -x "$programs/quay-$platform-$hash" ]; then
	say which "$platform"
	read -r hash || exit
fi
program=$programs/quay-$platform-$hash
if [ ! -x "$program" ]; then
	packing=plain history=first
	! command -v gzip >/dev/null 2>&1 || packing=gzip
	for earlier in "$programs"/quay-linux-*; do [ ! -e "$earlier" ] || history=again; done
	say missing "$packing" "$history" "$programs"
	read -r _ || exit
	upload=$programs/upload.$marker
	trap 'rm -f "$upload"' EXIT
	trap exit HUP PIPE TERM
	(umask 077 && mkdir -p "$programs" && : >"$upload" && chmod 700 "$upload") || fail unwritable "$programs"
	[ -x "$upload" ] || fail noexec "$programs"
	say send
	read -r size || exit
	if [ $packing = gzip ]; then head -c "$size" | gzip -dc; else head -c "$size"; fi >"$upload" || fail unsaved "$programs"
	"$upload" quay-link verify "$hash" </dev/null
	case $? in
	0) mv -f "$upload" "$program" || fail unwritable "$programs" ;;
	126) fail noexec "$programs" ;;
	*) fail damaged ;;
	esac
fi
exec "$program" quay-link "$mode" "$marker"
