#!/usr/bin/env bash
# Runs in the guest, once it has booted.
cd "$(dirname "$0")" || exit
python=/opt/pi-companion/bin/python

if $python -m pytest --noconftest -c /dev/null -p no:cacheprovider --assert=plain -v -s \
    service_checks.py camera_checks.py sandbox_checks.py upgrade_checks.py; then
    touch /project/passed
    # The referee's shutdown ends this script during the sleep.
    $python -c 'from machine import choose; choose("sammuta")' && sleep 120
    rm /project/passed
fi
journalctl --no-pager --lines=60 --unit=pi-companion
systemctl poweroff
