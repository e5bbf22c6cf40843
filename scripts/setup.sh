# The set-up that the scripts share. Sourcing it moves to the top of the repository.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian's names. environment.yml has conda-forge's.
build_packages=(g++ cmake ninja-build libboost-dev libeigen3-dev libtbb-dev libfmt-dev
  libhwy-dev libnauty2-dev libyaml-cpp-dev nlohmann-json3-dev libcli11-dev)
test_packages=(libgtest-dev libgmock-dev)
# The tests open the HTML report in it.
browser_packages=(chromium)

# Ninja's default of two jobs more than the cores only costs memory.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  local conda_route="To build without apt or root, see \"conda-forge\" in docs/building.md."
  command -v apt-get >/dev/null || fail "This system has no apt." "$conda_route"

  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "Installing these packages needs root, and there is no sudo: ${missing[*]}" "$conda_route"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, although the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" ||
    fail "Could not install: ${missing[*]}" "$conda_route"
}

# Whether a conda environment is active and has everything in environment.yml.
in_complete_conda_environment() {
  [[ -n ${CONDA_PREFIX:-} ]] || return 1
  local package
  for package in $(sed -nE '/^dependencies:/,$ s/^ *- ([a-z0-9_-]+).*/\1/p' environment.yml); do
    compgen -G "$CONDA_PREFIX/conda-meta/$package-[0-9]*.json" >/dev/null || return 1
  done
}

# Makes the compiler and the libraries available. Without conda, the arguments are further packages.
prepare_build() {
  if in_complete_conda_environment; then
    export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  else
    install_packages "${build_packages[@]}" "$@"
    # CMake also searches beside PATH, where Anaconda has its own fmt, TBB and yaml-cpp.
    export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}/usr
  fi
}
