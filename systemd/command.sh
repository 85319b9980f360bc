#!/bin/sh
# The installed `pi-companion`. Under sudo it works as the service's user, on the service's matches and settings.
program=/opt/pi-companion/bin/pi-companion
state=/var/lib/pi-companion

as_service() {
    setpriv --reuid pi-companion --regid pi-companion --init-groups "$@"
}

if [ "$(id -u)" != 0 ]; then
    case $* in doctor*://* | calibrate*://*)
        echo "Choose a network camera on the page, and leave out --camera: sudo would log its password." >&2
        exit 2
        ;;
    esac
    case $1 in doctor | calibrate | matches | pair) exec sudo "$0" "$@" ;; esac
    exec "$program" "$@"
fi
case $1 in doctor | calibrate | run)
    # These need the camera or the pins. The match is resumed afterwards.
    if systemctl is-active --quiet pi-companion; then
        trap 'systemctl start --no-block pi-companion' EXIT
        trap 'exit 130' HUP INT TERM
        systemctl stop pi-companion
    fi
    # Stay if possible, for relative paths. lgpio must write in the working folder, but calibrate uses no pins.
    if [ "$1" = calibrate ]; then right=-x; else right=-w; fi
    as_service test "$right" . || cd "$state" || exit
    ;;
esac
# The service's page is on port 80.
if [ "$1" = pair ]; then shift && set -- pair --port 80 "$@"; fi
as_service env HOME="$state" PI_COMPANION_HOME="$state" "$program" "$@"
