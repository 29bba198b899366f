# Sourced by the scripts that drive the program from outside. It builds that, unless CAROM names it.

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# Installs those of these Debian packages that are missing.
need() {
    missing=
    for package; do
        dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

if [ -z "${CAROM:-}" ]; then
    # Asking for the examples too gives the dependencies the features that tests do, so nothing is built twice.
    cargo build --quiet --locked --bins --examples
    CAROM=$(realpath "${CARGO_TARGET_DIR:-target}/debug/carom")
fi
