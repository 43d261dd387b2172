# shellcheck shell=bash
# Configuring and building. The caller sets `root` to the source tree.

build_folder=${TUTTI_BUILD_FOLDER:-${root:?}/build}

# One job a core, as long as each has the 1.5 GiB that the largest source files take to compile.
parallel_jobs() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local cores kib limit jobs
  cores=$(nproc)
  kib=$(awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo)
  # In a container, /proc/meminfo describes the whole machine.
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || true
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then kib=$((limit / 1024)); fi
  jobs=$((kib / (1536 * 1024)))
  echo $((jobs < 1 ? 1 : jobs < cores ? jobs : cores))
}

is_configured() {
  [[ -f $build_folder/build.ninja || -f $build_folder/Makefile ]]
}

# Arguments go to CMake. A folder that exists keeps its generator and its other settings.
configure() {
  local options=(-S "$root" -B "$build_folder" --log-level=WARNING)
  if [[ ! -f $build_folder/CMakeCache.txt ]]; then options+=(-G Ninja); fi
  cmake "${options[@]}" "$@"
}

# Arguments go to CMake too.
# shellcheck disable=SC2120
configure_everything() {
  local options=(-DTUTTI_RTL=ON -DTUTTI_TESTS=ON)
  if [[ -n ${TUTTI_WERROR:-} ]]; then options+=("-DTUTTI_WERROR=$TUTTI_WERROR"); fi
  configure "${options[@]}" "$@"
}

build() {
  cmake --build "$build_folder" --parallel "$(parallel_jobs)" --target "$@"
}
