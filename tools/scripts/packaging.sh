# shellcheck shell=bash
# What the scripts package and test-packages share.

# shellcheck source=tools/scripts/common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/common.sh"

# Builds what is installed, with the given CMake options. Makes the folder $work, which goes when the script
# ends, and in it settings.cmake, from which another build can take the settings of build/.
prepare_packaging() {
  local shared='CMAKE_(BUILD_TYPE|UNITY_BUILD|(C|CXX|CUDA)_(COMPILER|COMPILER_LAUNCHER|FLAGS\w*|ARCHITECTURES))'
  install_missing ccache:ccache git:git dpkg-dev:dpkg-shlibdeps file:file
  configure --log-level=WARNING "${with_ccache[@]}" "$@"
  build --target muslin_installed
  work=$(realpath "$(mktemp -d)")
  trap 'rm -rf "$work"' EXIT
  grep -E "^($shared|MUSLIN_\w+):(BOOL|STRING|FILEPATH|UNINITIALIZED)=" build/CMakeCache.txt |
    grep -vE '^MUSLIN_(IO|TOOLS|TESTS|BENCHMARKS|INSTALL|BUNDLE):' |
    sed -E 's/^(\w+):\w+=(.*)/set(\1 [==[\2]==] CACHE STRING "" FORCE)/' >"$work/settings.cmake"
}

# Copies the working tree, without what git ignores, into a new folder.
copy_sources() {
  mkdir "$1"
  comm -23 <(git ls-files --cached --others --exclude-standard | sort) <(git ls-files --deleted | sort) |
    tar --create --verbatim-files-from --files-from - | tar --extract --directory "$1"
}

# Runs a command that builds a copy of the sources under $work, such that ccache has the objects from build/.
like_the_checkout() {
  mkdir -p "$work/temporary"
  TMPDIR=$work/temporary CCACHE_BASEDIR=$work SKBUILD_BUILD_DIR=build SKBUILD_CMAKE_ARGS=-C$work/settings.cmake "$@"
}
