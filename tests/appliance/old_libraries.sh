#!/usr/bin/env bash
# Runs the tests on Bookworm's NumPy and the last OpenCV that suits it. Arguments go to pytest. It needs Python 3.11.
# `make test` runs them on the newest of both.
# shellcheck source=tests/appliance/roots.sh
. "$(dirname "$0")/roots.sh"
cd "$PROJECT"

python3.11 -m venv "$WORK/old"
"$WORK/old/bin/pip" install -q -e '.[test]' numpy==1.24.2 opencv-python-headless==4.11.0.86
"$WORK/old/bin/python" -c 'import cv2, numpy; print("NumPy", numpy.__version__, "and OpenCV", cv2.__version__)'
"$WORK/old/bin/python" -m pytest -q "$@"
