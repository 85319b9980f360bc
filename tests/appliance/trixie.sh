#!/usr/bin/env bash
# Builds the root that qemu.sh boots: Debian Trixie, with as much of a Raspberry Pi as a PC can have.
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"
root=$WORK/trixie

put() {
    install -D -m 644 /dev/stdin "$root/$1"
}

[ -d "$root" ] || debootstrap --variant=minbase trixie "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
connect "$root"
inside "$root" apt-get update -qq
inside "$root" apt-get install -y -qq --no-install-recommends \
    systemd-sysv udev kmod dbus initramfs-tools ca-certificates gcc libc6-dev libarchive13t64 libcamera-ipa \
    python3-dev python3-libcamera python3-numpy python3-pil python3-pip python3-prctl python3-pytest python3-setuptools
put etc/initramfs-tools/conf.d/small <<<MODULES=list
printf '%s\n' virtio_blk virtio_pci ext4 crc32c_generic | put etc/initramfs-tools/modules
inside "$root" apt-get install -y -qq --no-install-recommends linux-image-amd64
inside "$root" pip install -q --break-system-packages picamera2 numpy==2.2.4

mkdir -p "$root/boot/firmware"
put etc/hostname <<<raspberrypi
put etc/fstab <<<'project /project 9p trans=virtio,msize=512000'
printf '%s\n' snd-dummy i2c-dev i2c-piix4 i2c-stub | put etc/modules-load.d/virtual-pi.conf
put etc/modprobe.d/virtual-pi.conf <<<$'options i2c-stub chip_addr=0x3c\nsoftdep i2c-stub pre: i2c-piix4'
put etc/tmpfiles.d/virtual-pi.conf <<<'p /run/virtual-pi-buttons 0666'
put etc/udev/rules.d/99-virtual-pi.rules <<'END'
SUBSYSTEM=="i2c-dev", GROUP="i2c", MODE="0660"
SUBSYSTEM=="dma_heap", GROUP="video", MODE="0660"
END
put usr/share/libcamera/pipeline/virtual/virtual.yaml <<'END'
"Virtual0":
  supported_formats:
  - {width: 320, height: 240, frame_rates: [10]}
  - {width: 1280, height: 960, frame_rates: [10]}
  frames: {path: "/usr/share/board.jpg"}
END
put etc/systemd/system/checks.service <<'END'
[Unit]
After=basic.target
[Service]
ExecStart=/project/tests/appliance/guest/main.sh
Environment=HOME=/root PIP_NO_INDEX=1 PIP_NO_BUILD_ISOLATION=0
StandardOutput=file:/dev/ttyS0
[Install]
WantedBy=multi-user.target
END
inside "$root" systemctl enable checks
inside "$root" systemctl mask serial-getty@ttyS0 getty@tty1 systemd-hwdb-update ldconfig \
    e2scrub_reap apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer
touch "$root/prepared"
