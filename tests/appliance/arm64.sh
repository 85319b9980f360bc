#!/usr/bin/env bash
# Installs the wheel beside arm64 Bookworm's NumPy under qemu-user, and has it referee a whole game from pictures.
# Needs: root, Linux 6.7, debootstrap, qemu-user-static, and a PYTHON that has the project installed
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"
root=$WORK/arm64
PYTHON=${PYTHON:-$PROJECT/.venv/bin/python}

if [ "${1:-}" = --emulated ]; then
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
    # shellcheck disable=SC2016
    inside "$root" sh -ec '
        uname -m
        python3 -m venv --system-site-packages --without-pip /venv
        PYTHONPATH=$(ls /usr/share/python-wheels/pip-*.whl) /venv/bin/python -m pip \
            install -q --no-compile --no-index --find-links /wheels /dist/*.whl numpy==1.24.2
        /venv/bin/python -c "import pi_companion.appliance.doctor, pi_companion.session.live"
        /venv/bin/pi-companion replay /game/events.jsonl >/verdicts.jsonl'
    exit
fi

if [ ! -d "$root" ]; then
    debootstrap --variant=minbase --arch=arm64 --foreign --include=python3-numpy,python3-venv bookworm "$root" \
        ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
fi
# Unpacking is enough, but for the links that the packages' scripts would make, and a /proc to mount on.
if [ ! -e "$root/usr/bin/python3" ]; then
    for package in "$root"/var/cache/apt/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -C "$root" --keep-directory-symlink -x
    done
    ln -s blas/libblas.so.3 lapack/liblapack.so.3 "$root/usr/lib/aarch64-linux-gnu"
    rm -d "$root/proc" && mkdir "$root/proc"
fi
rm -rf "$root"/{dist,game,venv}
copy_project "$WORK/source"
"$PYTHON" -m pip wheel -q --no-deps -w "$root/dist" "$WORK/source"
"$PYTHON" -m pip download -q --only-binary :all: --python-version 3.11 --platform manylinux2014_aarch64 \
    --platform manylinux_2_28_aarch64 -d "$root/wheels" "$root"/dist/*.whl numpy==1.24.2
cd "$WORK/source"
"$PYTHON" -m tests.appliance.arm64_game record "$root/game"
# In a user namespace, the emulator is registered for this run alone.
unshare --map-root-user --mount "$PROJECT/tests/appliance/arm64.sh" --emulated
"$PYTHON" -m tests.appliance.arm64_game compare "$root/game" "$root/verdicts.jsonl"
