"""Environment variables for a process that does numerical work beside others."""

from autograder.limits import MB

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}

# A short-lived fork spends much of its time faulting in the pages of NumPy's temporaries.
FEW_PAGE_FAULTS = {
    "MALLOC_MMAP_THRESHOLD_": str(32 * MB),
    "MALLOC_TRIM_THRESHOLD_": str(64 * MB),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
