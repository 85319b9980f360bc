import os

# As the `pi-companion` command does, before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
