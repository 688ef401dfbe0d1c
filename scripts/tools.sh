# Sourced from the checkout's root. Puts pi, Biome, tsc and a Node that runs pi on PATH.

node_runs_pi() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number)
           process.exit(a > 22 || (a === 22 && b >= 19) ? 0 : 1)' 2>/dev/null
}

tools=$PWD/target/tools
export PATH=$PWD/node_modules/.bin:$tools/node/bin:$tools/node_modules/.bin:$PATH

if ! node_runs_pi; then
  echo "pi needs Node 22.19 or newer; installing one in $tools" >&2
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$tools/node" --channel conda-forge 'nodejs>=22.19,<23'
  else
    npm install --prefix "$tools" --no-audit --no-fund node@22
  fi
  hash -r
  node_runs_pi
fi

for folder in . crates/web; do
  if ! cmp -s $folder/package-lock.json $folder/node_modules/.installed-lock.json; then
    npm ci --prefix $folder --ignore-scripts --no-audit --no-fund
    cp $folder/package-lock.json $folder/node_modules/.installed-lock.json
  fi
done

# Puts MCP's Python client in target/tools/python, with a Python from conda-forge if the system's
# is too old or, as on Debian without python3-venv, cannot make a virtual environment.
install_python_client() {
  local place=$tools/python wanted=tests/clients/requirements.txt conda
  ! cmp -s $wanted "$place/installed.txt" || return 0
  rm -rf "$place"
  if python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
    python3 -m venv "$place"
  elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$place" --channel conda-forge python=3.12 pip
  else
    echo "The MCP tests need Python 3.10 or newer with venv (Debian: python3-venv), or conda." >&2
    return 1
  fi
  "$place/bin/python" -m pip install --quiet --disable-pip-version-check --requirement $wanted
  cp $wanted "$place/installed.txt"
}

# Debian's packages are all that is installed outside the checkout. Several scripts may be at it.
apt_install() {
  local as_root=sudo
  [ "$(id -u)" != 0 ] || as_root=
  echo "Installing $* with apt." >&2
  mkdir -p "$tools"
  (
    flock 9
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends "$@" >/dev/null
  ) 9>"$tools/apt.lock"
}

# Sets CHROMIUM, unless it is set.
find_chromium() {
  local name
  for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome \
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
    CHROMIUM=$(command -v "$name") && export CHROMIUM && return
  done
  echo "The browser tests need Chromium. Set CHROMIUM to use one that is not on PATH." >&2
  apt_install chromium chromium-headless-shell fonts-liberation
  CHROMIUM=$(command -v chromium) && export CHROMIUM
}
