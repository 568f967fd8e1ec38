#!/bin/sh
# Puts msim, where it stands, in this user's menu and has it open .msim files. --remove undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/msim.desktop
type=$share/mime/packages/msim.xml
icon=$share/icons/hicolor/scalable/apps/msim.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
else
    install -D -m 644 "$here/msim.xml" "$type"
    install -D -m 644 "$here/msim.svg" "$icon"
    mkdir -p "$share/applications"
    # A desktop entry's command is unescaped twice, and takes % for a field.
    program=$(printf '%s' "$here/msim" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/msim.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
