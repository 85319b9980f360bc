#!/usr/bin/env bash
# Installs the service in Debian Trixie, boots that under qemu, and runs the checks in guest/.
# Needs: root, debootstrap, e2fsprogs and qemu-system-x86
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"
root=$WORK/trixie

[ -f "$root/prepared" ] || "$PROJECT/tests/appliance/trixie.sh"
connect "$root"
copy_project "$root/project"
# The first install is made outside qemu, where it is twenty times as fast. The guest runs the installer again.
inside "$root" /project/systemd/install.sh
inside "$root" /opt/pi-companion/bin/python -c '
import cv2
from pi_companion.storage.layouts import load_layout
from pi_companion.simulator.table import SimulatedTable
cv2.imwrite("/usr/share/board.jpg", cv2.resize(SimulatedTable(load_layout("classic"), 11).photograph(), (1280, 960)))'
cp "$root/project/tests/appliance/guest/sitecustomize.py" "$root/etc/python3.13"
# The guest has no network, and is spared reading the list of packages.
rm -rf "$root"/var/lib/apt/lists/* "$root"/var/cache/apt/*.bin
mv "$root"/etc/apt/sources.list{,.off}
mke2fs -q -F -t ext4 -d "$root" "$WORK/trixie.img" 4G
mv "$root"/etc/apt/sources.list{.off,}

mkdir -p "$root/var/lib/pi-companion"
inside "$root" /project/systemd/install.sh --uninstall
inside "$root" /project/systemd/install.sh --uninstall
left=$(inside "$root" find /boot /etc /opt /usr/local/bin /var/lib -name '*pi-companion*' | xargs)
test "$left" = '/boot/firmware/pi-companion.toml /var/lib/pi-companion'

copy_project "$WORK/project"
# With icount the guest's clock goes by instructions, 500 million a second, however slow or busy this machine is.
qemu-system-x86_64 -icount shift=1 -cpu Nehalem -m 2048 -nodefaults -display none -serial stdio \
    -kernel "$root/vmlinuz" -initrd "$root/initrd.img" -append 'root=/dev/vda rw console=ttyS0 quiet mitigations=off' \
    -drive "file=$WORK/trixie.img,format=raw,if=virtio,cache=unsafe" \
    -virtfs "local,path=$WORK/project,mount_tag=project,security_model=none" </dev/null
test -f "$WORK/project/passed"
echo "All passed, and the referee shut the machine down."
