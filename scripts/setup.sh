#!/bin/sh
# Gets what a fresh machine lacks: uv, the locked Python environment, and Chromium.
set -eu

if ! command -v uv >/dev/null; then
  echo "Installing uv in .tools/"
  python3 -m pip install --quiet --target .tools uv || {
    echo "Install uv, then try again: curl -LsSf https://astral.sh/uv/install.sh | sh" >&2
    exit 1
  }
fi
uv sync --frozen
.venv/bin/python -m compileall -q platform apps

.venv/bin/python -c "import os, remit.agent.browser.process as p; p.find(os.getenv('REMIT_CHROMIUM'))" 2>/dev/null && exit 0

if command -v apt-get >/dev/null; then
  install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-noto-cjk"
elif command -v dnf >/dev/null; then
  install="dnf install -y chromium google-noto-sans-cjk-fonts"
elif command -v brew >/dev/null; then
  exec brew install --cask google-chrome
else
  echo "Install Chromium or Google Chrome, or set REMIT_CHROMIUM to its path." >&2
  exit 1
fi

if [ "$(id -u)" = 0 ]; then
  sh -c "$install"
elif sudo -n true 2>/dev/null; then
  sudo sh -c "$install"
else
  echo "Remit needs Chromium. Install it, then try again: sudo sh -c '$install'" >&2
  exit 1
fi
