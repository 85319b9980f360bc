# shellcheck shell=bash
# Debian roots for the scripts beside this file. They are kept in $WORK, and DEBIAN_MIRROR names another mirror.
set -euo pipefail
PROJECT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
WORK=${WORK:-$PROJECT/build/appliance}
mkdir -p "$WORK"

# inside ROOT COMMAND...
inside() {
    env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 HOME=/root SYSTEMD_OFFLINE=1 DEBIAN_FRONTEND=noninteractive \
        PIP_CERT=/etc/host-certificates.crt unshare --mount-proc --pid --fork --root "$@"
}

# connect ROOT: lets it reach the package servers as this machine does.
connect() {
    cp /etc/resolv.conf "$1/etc"
    cp /etc/ssl/certs/ca-certificates.crt "$1/etc/host-certificates.crt"
}

# copy_project FOLDER: the working tree, without what git ignores.
copy_project() {
    rm -rf "$1"
    mkdir -p "$1"
    git -C "$PROJECT" ls-files -z --cached --others --exclude-standard |
        tar -C "$PROJECT" --null -T - -c | tar -C "$1" -x
}
