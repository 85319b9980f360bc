#!/usr/bin/env bash
# Runs in the guest at each boot.
set -e
trap 'journalctl --no-pager --lines=60 --unit=pi-companion; systemctl poweroff' ERR
cd "$(dirname "$0")"
python=/opt/pi-companion/bin/python
check() { $python -m pytest --noconftest -c /dev/null -p no:cacheprovider --assert=plain -x -v -s "$@" || return; }

# What Raspberry Pi OS or the hardware would provide.
cp /project/tests/appliance/guest/sitecustomize.py /etc/python3.13/sitecustomize.py
mkfifo -m 666 /run/virtual-pi-buttons
groupadd --force --system i2c
modprobe snd-dummy
modprobe i2c-dev
modprobe i2c-stub chip_addr=0x3c
udevadm settle
chgrp i2c /dev/i2c-1
chgrp video /dev/dma_heap/system
chmod 660 /dev/i2c-1 /dev/dma_heap/system

if [ -f /project/first-boot-passed ]; then
    check power_on_checks.py camera_checks.py removal_checks.py
    touch /project/second-boot-passed
    exec systemctl poweroff
fi
/project/systemd/install.sh
check service_checks.py
touch /project/first-boot-passed
$python -c 'from machine import choose; choose("sammuta")'
# The shutdown ends this script first.
sleep 120
rm /project/first-boot-passed
false
