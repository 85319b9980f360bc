#!/usr/bin/env bash
# Builds the disk that qemu.sh boots: Debian Trixie, with as much of Raspberry Pi OS as a PC can have.
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"
root=$WORK/trixie

[ -d "$root" ] || debootstrap --variant=minbase trixie "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
connect "$root"
mkdir -p "$root/etc/initramfs-tools/conf.d" "$root/boot/firmware" "$root/project"
echo MODULES=list >"$root/etc/initramfs-tools/conf.d/small"
inside "$root" apt-get update -qq
inside "$root" debconf-set-selections <<<'gnubg gnubg/build-bearoffs boolean false'
# What the installer fetches is here already, because unpacking is slow under emulation.
inside "$root" apt-get install -y -qq --no-install-recommends \
    systemd-sysv udev kmod dbus initramfs-tools python3-libcamera libcamera-ipa python3-prctl python3-pip python3-dev \
    gcc libc6-dev libarchive13t64 python3-pytest python3-setuptools python3-venv python3-numpy python3-pil \
    alsa-utils avahi-daemon espeak-ng gnubg polkitd
printf '%s\n' virtio_blk virtio_pci ext4 crc32c_generic >"$root/etc/initramfs-tools/modules"
inside "$root" apt-get install -y -qq --no-install-recommends linux-image-amd64
inside "$root" pip install -q --break-system-packages picamera2 'numpy==2.2.4'
copy_project "$root/root/project"
inside "$root" python3 -m venv --system-site-packages /opt/pi-companion
inside "$root" /opt/pi-companion/bin/pip install -q --no-cache-dir /root/project 'numpy==2.2.4'
inside "$root" /opt/pi-companion/bin/pip uninstall -q -y pi-companion
inside "$root" apt-get clean

echo raspberrypi >"$root/etc/hostname"
printf '[Match]\nName=en*\n[Network]\nDHCP=ipv4\n' >"$root/etc/systemd/network/qemu.network"
inside "$root" systemctl enable systemd-networkd
echo 'project /project 9p trans=virtio,msize=512000' >"$root/etc/fstab"
cat >"$root/etc/systemd/system/checks.service" <<'END'
[Unit]
After=multi-user.target
[Service]
ExecStart=/project/tests/appliance/guest/main.sh
Environment=PIP_CERT=/etc/host-certificates.crt HOME=/root
StandardOutput=file:/dev/ttyS0
[Install]
WantedBy=graphical.target
END
inside "$root" systemctl enable checks
inside "$root" systemctl mask serial-getty@ttyS0 ldconfig e2scrub_reap dpkg-db-backup.timer systemd-hwdb-update \
    systemd-networkd-wait-online apt-daily.timer apt-daily-upgrade.timer
echo 'nameserver 10.0.2.3' >"$root/etc/resolv.conf"
mke2fs -q -F -t ext4 -d "$root" "$WORK/trixie.img" 4G
