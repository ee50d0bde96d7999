# shellcheck shell=bash
# Set-up that the scripts share. Source it; it moves to the root of the project.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
export CCACHE_BASEDIR=$root

build_packages=(g++ cmake ninja-build ccache pkg-config libarchive-dev libcli11-dev libexpat1-dev
  libfmt-dev libhwy-dev libicu-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev libopenmpi-dev
  openmpi-bin libxml2-dev libre2-dev libcpp-httplib-dev libssl-dev libbrotli-dev libserd-dev
  libxlsxwriter-dev libminizip-dev)
test_packages=(libgtest-dev librapidcheck-dev libboost-context-dev poppler-utils curl iproute2)
server_packages=(openssh-server libwrap0 libnss-wrapper munge libmunge2 slurmctld slurmd slurm-client
  slurm-wlm-basic-plugins slurm-wlm-torque libslurm38 libslurm-perl libslurmdb-perl libswitch-perl)

say() { printf '==> %s\n' "$*" >&2; }
die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "ask an administrator to run: $*"
    sudo "$@"
  fi
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt here; if a step fails, install what Debian calls: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  as_root apt-get update -qq || say "the package lists could not be refreshed"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install ${missing[*]}"
}

# unpack_packages FOLDER PACKAGE... unpacks into build/packages/FOLDER, for those whose
# installation would start a service.
unpack_packages() {
  local folder=$1
  shift
  [[ $(cat "build/packages/$folder/contents" 2>/dev/null) == "$*" ]] && return
  command -v apt-get >/dev/null || die "there is no apt here to download Debian's $*"
  say "unpacking into build/packages/$folder: $*"
  rm -rf build/packages/partial "build/packages/$folder"
  mkdir -p build/packages/partial
  (
    cd build/packages/partial
    apt-get download -qq "$@" 2>/dev/null || { as_root apt-get update -qq && apt-get download -qq "$@"; }
    for package in ./*.deb; do dpkg-deb --extract "$package" files; done
    echo "$*" >files/contents
    mv files "../$folder"
  )
  rm -r build/packages/partial
}

# Installs scripts/requirements/NAME.txt into build/venv, for each NAME.
need_python() {
  need_packages python3 python3-venv ca-certificates
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  local name
  for name; do
    cmp -s "scripts/requirements/$name.txt" "build/venv/$name.txt" && continue
    say "installing into build/venv: $(xargs <"scripts/requirements/$name.txt")"
    build/venv/bin/pip install -q --disable-pip-version-check -r "scripts/requirements/$name.txt"
    cp "scripts/requirements/$name.txt" build/venv/
  done
}

with_python=(-DWORDWARP_PYTHON=ON -DPython_EXECUTABLE="$root/build/venv/bin/python")

has_nvcc() { command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]; }

has_card() { nvidia-smi --list-gpus 2>/dev/null | grep -q GPU; }

# The first card's architecture, such as 86; an H100's where there is no card.
one_architecture() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1) || true
  if [[ $found =~ ^[0-9]+\.[0-9]$ && ${found/./} -ge 75 ]]; then echo "${found/./}"; else echo 90; fi
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  local folder=$1 options=(-DWORDWARP_CUDA=ON -DWORDWARP_UNITY=OFF "${@:2}")
  if ! has_nvcc && command -v nvidia-smi >/dev/null; then
    say "this machine has an NVIDIA driver but no nvcc, so the build is for the CPU alone. For the" \
      "GPU, install CUDA 12 or later from https://developer.nvidia.com/cuda-downloads and run this again"
  fi
  if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then options+=(-G Ninja); fi
  if command -v ccache >/dev/null; then
    options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache)
  fi
  cmake -S . -B "$folder" --no-warn-unused-cli "${options[@]}" | grep '^-- wordwarp'
}

# compile FOLDER [TARGET...]
compile() { cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}; }
