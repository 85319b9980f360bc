#!/usr/bin/env bash
# Installs or upgrades pi-companion as a service on Raspberry Pi OS. Stored matches and settings are never touched.
set -euo pipefail
cd "$(dirname "$0")"
umask 022

PROGRAM=/opt/pi-companion
STATE=/var/lib/pi-companion
SETTINGS=/boot/firmware/pi-companion.toml
UNIT=/etc/systemd/system/pi-companion.service
RULES=/etc/polkit-1/rules.d/50-pi-companion.rules
LOGGING=/etc/systemd/journald.conf.d/80-pi-companion.conf
COMMAND=/usr/local/bin/pi-companion

refuse() {
    echo "$1" >&2
    exit 2
}

install_packages() {
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    # Building that database takes many minutes on a Pi, and gnubg does well without it.
    dpkg -s gnubg &>/dev/null || debconf-set-selections <<<'gnubg gnubg/build-bearoffs boolean false'
    apt-get install -y -qq --no-install-recommends \
        alsa-utils avahi-daemon espeak-ng gnubg polkitd python3-numpy python3-venv
    # Plain Debian has none of these.
    if command -v raspi-config >/dev/null; then
        apt-get install -y -qq --no-install-recommends python3-lgpio python3-picamera2
        raspi-config nonint do_i2c 0
    fi
}

install_program() {
    # Building in a copy leaves no files of root's in the source. /tmp is in memory, of which a Zero has little.
    TMPDIR=$(mktemp -d -p /var/tmp)
    export TMPDIR
    trap 'rm -rf "$TMPDIR"' EXIT
    mkdir "$TMPDIR/source"
    cp -r ../{pyproject.toml,README.md,LICENSE,pi_companion,calibration} "$TMPDIR/source"
    /usr/bin/python3 -m venv --system-site-packages "$PROGRAM"
    # picamera2 works only with the NumPy that it was built for.
    "$PROGRAM/bin/pip" install --no-cache-dir --quiet "$TMPDIR/source" 'gpiozero>=2.0.1.post3' \
        "numpy==$(/usr/bin/python3 -c 'import numpy; print(numpy.__version__)')"
}

keep_the_log() {
    install -D -m 644 pi-companion.journald.conf "$LOGGING"
    # In an image that is being built, no systemd runs, and the first boot does this.
    if [ -d /run/systemd/system ]; then
        systemctl restart systemd-journald
        journalctl --flush
    fi
}

install_service() {
    id pi-companion &>/dev/null || useradd --system --user-group --home-dir "$STATE" --shell /usr/sbin/nologin pi-companion
    for group in video gpio i2c audio; do
        groupadd --force --system "$group"
        usermod --append --groups "$group" pi-companion
    done
    [ -e "$SETTINGS" ] || cp pi-companion.toml "$SETTINGS"
    install -D -m 644 pi-companion.rules "$RULES"
    install -D -m 644 pi-companion.service "$UNIT"
    install -D -m 755 command.sh "$COMMAND"
    systemctl daemon-reload
    systemctl enable --quiet pi-companion
    systemctl restart pi-companion
}

uninstall() {
    if [ -e "$UNIT" ]; then
        systemctl stop pi-companion
        systemctl disable --quiet pi-companion
    fi
    rm -rf "$PROGRAM" "$UNIT" "$RULES" "$LOGGING" "$COMMAND"
    systemctl daemon-reload
    # The user's number may be given to another. systemd hands the folder back after a new install.
    [ ! -d "$STATE" ] || chown -R root:root "$STATE"
    ! id pi-companion &>/dev/null || userdel pi-companion
}

[[ $* == '' || $* == --uninstall ]] || refuse "Usage: sudo $0 [--uninstall]"
[ "$EUID" = 0 ] || refuse "This needs root. Run: sudo $0 $*"

if [ $# = 1 ]; then
    uninstall
    echo "pi-companion is removed. Its matches stay in $STATE, and its settings in $SETTINGS."
    exit
fi
[[ -d /boot/firmware && $(dpkg --print-architecture) == *64 ]] ||
    refuse "This needs the 64-bit Raspberry Pi OS, Bookworm or later."
install_packages
install_program
keep_the_log
install_service
echo "pi-companion is running, and starts at power-on. Its page is http://$(uname -n).local"
# The code holds the pairing token, which must stay out of logs.
if [ -t 1 ]; then
    "$COMMAND" pair
    echo "Scan this with your phone to pair it. The camera and all else are then chosen under Set-up, Device."
else
    echo "To pair a phone, run: pi-companion pair"
fi
