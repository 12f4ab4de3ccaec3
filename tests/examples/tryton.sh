#!/usr/bin/env bash
# Serves Tryton (GPL-3.0-or-later) on 127.0.0.1 with fresh sample data. Needs uv and npm.
# The first run installs it into DIR and builds the sample database, which takes a few minutes. Later runs copy that.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 DIR PORT" >&2; exit 2; }
mkdir -p "$1"; dir=$(cd "$1" && pwd); bin=$dir/venv/bin; run=$dir/run-$2
export TRYTOND_DATABASE__URI=sqlite:// TRYTOND_DATABASE__PATH=$run TRYTOND_EMAIL__URI=smtp://  # no mail host
rm -rf "$run"; mkdir "$run"

if [ ! -f "$dir/sample.sqlite" ]; then
  uv venv -q --allow-existing --python 3.11 "$dir/venv"
  uv pip install -q -p "$dir/venv" trytond==8.0.12 proteus==8.0.0 trytond-sale==8.0.5 \
    trytond-stock==8.0.5 trytond-party==8.0.4 trytond-product==8.0.2 trytond-company==8.0.1 \
    trytond-country==8.0.0 trytond-currency==8.0.0 trytond-account==8.0.4 \
    trytond-account-invoice==8.0.2 trytond-account-invoice-stock==8.0.0 trytond-account-product==8.0.1
  npm install --prefix "$dir/web" --ignore-scripts --no-audit --no-fund --silent tryton-sao@8.0.11
  # index.html loads its libraries from node_modules/ beside itself.
  cp -r "$dir"/web/node_modules/tryton-sao/{index.html,dist,images,locale,sounds} "$dir/web/"
  touch "$dir"/web/custom.{js,css}
  touch "$run/erp.sqlite"
  TRYTONPASSFILE=<(echo sample-pass-0) "$bin/trytond-admin" -d erp --email admin@example.com -u sale --activate-dependencies
  "$bin/python" "$(dirname "$0")/tryton_data.py"
  mv "$run/erp.sqlite" "$dir/sample.sqlite"
fi

cp "$dir/sample.sqlite" "$run/erp.sqlite"
echo "REMIT_TEST_TRYTON=http://127.0.0.1:$2"
TRYTOND_WEB__ROOT=$dir/web TRYTOND_WEB__LISTEN=127.0.0.1:$2 exec "$bin/trytond" -d erp
