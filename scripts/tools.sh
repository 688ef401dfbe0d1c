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

if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  npm ci --ignore-scripts --no-audit --no-fund
  cp package-lock.json node_modules/.installed-lock.json
fi
