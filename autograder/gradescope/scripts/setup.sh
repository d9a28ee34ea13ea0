#!/usr/bin/env bash
# Usage: setup.sh [PREFIX [PIP_ARGUMENT...]]
# Installs Python and the grader on Ubuntu or Debian, where every user can read them. Gradescope
# runs it with no arguments, and it then installs the grader that lies beside it.
set -euo pipefail
umask 022
here=$(cd "$(dirname "$0")" && pwd)
prefix=${1:-/opt/grader}
version=3.15
if [[ -f $here/python-version ]]; then version=$(<"$here/python-version"); fi

missing=()
for package in ca-certificates libseccomp2 python3-venv; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>&1) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# Ubuntu 22.04 has Python 3.10. So Python comes from conda-forge, fetched by the conda project's own
# installer library.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
/usr/bin/python3 -m venv "$scratch/installer"
"$scratch/installer/bin/pip" install -q --no-cache-dir --only-binary :all: py-rattler==0.30.2
XDG_CACHE_HOME=$scratch/cache "$scratch/installer/bin/python" - "$prefix" "$version" <<'PYTHON'
import asyncio
import os
import sys

import rattler


async def install(prefix, version):
    machine = rattler.VirtualPackage.detect()
    wanted = [f"python {version}.*", "pip"]
    packages = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(packages, prefix, show_progress=False)


asyncio.run(install(*sys.argv[1:]))
os._exit(0)  # the threads of rattler can crash an interpreter that is shutting down
PYTHON

python=$prefix/bin/python
install=("$python" -I -m pip install -q --no-cache-dir --root-user-action ignore)
if (($# > 1)); then
  "${install[@]}" "${@:2}"
else
  "${install[@]}" -r "$here/requirements.txt"
  packages=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  cp -R "$here/autograder" "$packages/"
  "$python" -I -m compileall -q "$packages/autograder"
fi
chmod -R go+rX,go-w "$prefix"
chmod 0700 "$prefix/share" # a wheel may put a course's solutions there
"$python" -I -c 'import autograder.gradescope.running, autograder.sandbox.zygote'
