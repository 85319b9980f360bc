#!/usr/bin/env bash
# Boots Trixie under qemu, runs the installer there, and then the checks in guest/. It needs root and the network.
# Needs: debootstrap e2fsprogs qemu-system-x86
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"

[ -f "$WORK/trixie.img" ] || "$PROJECT/tests/appliance/trixie.sh"
copy_project "$WORK/project"
cp --sparse=always "$WORK/trixie.img" "$WORK/disk.img"
for boot in first second; do
    # With icount the guest's clock goes by instructions, 500 million a second, however slow or busy this machine is.
    qemu-system-x86_64 -icount shift=1 -cpu Nehalem -m 2048 -nodefaults -display none -serial stdio \
        -kernel "$WORK/trixie/vmlinuz" -initrd "$WORK/trixie/initrd.img" \
        -append 'root=/dev/vda rw console=ttyS0 quiet mitigations=off' \
        -drive "file=$WORK/disk.img,format=raw,if=virtio,cache=unsafe" -nic user,model=virtio-net-pci \
        -virtfs "local,path=$WORK/project,mount_tag=project,security_model=none" </dev/null
    test -f "$WORK/project/$boot-boot-passed"
done
echo "All passed."
