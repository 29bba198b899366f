# Sourced by the scripts that drive the real window. It builds carom, starts a display of their own,
# and gives them a folder, $work. All of it goes when they end.

. .ci/needs.sh

# Waits up to a minute for a command to succeed. The first argument says what that means.
await() {
    what=$1
    shift
    give_up=$(($(date +%s) + 60))
    until "$@"; do
        [ "$(date +%s)" -lt $give_up ] || fail "gave up waiting until $what"
        sleep 0.2
    done
}

# The first argument is the size, and the rest go to Xvfb.
start_display() {
    stop_display
    size=$1
    shift
    rm -f "$work/display"
    Xvfb -displayfd 3 -screen 0 "${size}x24" -nolisten tcp -noreset "$@" 3>"$work/display" 2>"$work/xvfb.log" &
    server=$!
    await "Xvfb has started" test -s "$work/display"
    DISPLAY=:$(cat "$work/display")
    export DISPLAY
}

stop_display() {
    for process in $app $server; do
        kill "$process" 2>/dev/null && wait "$process" 2>/dev/null || true
    done
    app='' server=''
}

find_window() {
    kill -0 "$app" 2>/dev/null || fail "carom has ended"
    window=$(xdotool search --onlyvisible --name ' - Carom$')
}

# Runs carom in $work with these arguments, and gives its window the keyboard.
launch() {
    (cd "$work" && exec "$CAROM" "$@") &
    app=$!
    await "the window has opened" find_window
    xdotool windowmove "$window" 0 0 windowfocus --sync "$window"
}

# Prints a checksum of the screen.
screen() {
    xwd -root -silent | tee "$work/screen.xwd" | cksum
}

is_still() {
    first=$(screen)
    sleep 0.6
    [ "$(screen)" = "$first" ]
}

settle() {
    await "the screen is still" is_still
}

need xvfb xdotool x11-apps libgl1 libglx-mesa0 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET
export WINIT_X11_SCALE_FACTOR=1
work=$(mktemp -d) app='' server=''
trap 'stop_display; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
