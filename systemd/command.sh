#!/bin/sh
# The installed `pi-companion`. Under sudo it works as the service's user, on the service's matches and settings.
program=/opt/pi-companion/bin/pi-companion
state=/var/lib/pi-companion

if [ "$(id -u)" != 0 ]; then
    [ "$1" = doctor ] && exec sudo "$0" "$@"
    exec "$program" "$@"
fi
case $1 in doctor | calibrate | run)
    # These need the camera or the pins. The match is resumed afterwards.
    if systemctl is-active --quiet pi-companion; then
        trap 'systemctl start --no-block pi-companion' EXIT
        trap 'exit 130' HUP INT TERM
        systemctl stop pi-companion
    fi
    cd "$state" || exit
    ;;
esac
setpriv --reuid pi-companion --regid pi-companion --init-groups \
    env HOME="$state" PI_COMPANION_HOME="$state" "$program" "$@"
