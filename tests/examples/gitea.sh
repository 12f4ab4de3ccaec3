#!/usr/bin/env bash
# Serves Gitea (MIT) on 127.0.0.1 with fresh sample data, installing it into DIR first. Needs micromamba and curl.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 DIR PORT" >&2; exit 2; }
mkdir -p "$1"; dir=$(cd "$1" && pwd); port=$2; url=http://127.0.0.1:$port
[ -x "$dir/env/bin/gitea" ] || micromamba create -q -y -p "$dir/env" -c conda-forge gitea=1.25.5

run=$(mktemp -d); pid=
trap '[ -z "$pid" ] || { kill "$pid"; wait "$pid"; } || true; rm -rf "$run"' EXIT
trap 'exit 0' INT TERM
cat >"$run/app.ini" <<INI
APP_NAME = Harbor IT
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = $url/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[repository]
DISABLE_MIGRATIONS = true
[openid]
ENABLE_OPENID_SIGNIN = false
[mailer]
ENABLED = false
[mirror]
ENABLED = false
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
INI
gitea=(env HOME="$run" PATH="$dir/env/bin:$PATH" gitea --work-path "$run" --config "$run/app.ini")
if [ "$(id -u)" = 0 ]; then  # Gitea must not run as root; DIR has to be readable by nobody.
  chown -R nobody "$run"
  gitea=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups env USER=nobody "${gitea[@]}")
fi
cd "$run"; "${gitea[@]}" migrate >/dev/null
user() { "${gitea[@]}" admin user create --username "$1" --password "$2" --fullname "$3" \
  --email "$1@example.test" --must-change-password=false "${@:4}" >/dev/null; }
user lena sample-pass-1 "Lena Lead" --admin
user jun sample-pass-2 "Jun Junior"
"${gitea[@]}" web & pid=$!
curl -fs --noproxy '*' --retry 40 --retry-delay 1 --retry-connrefused -o /dev/null "$url/api/healthz"
api() { curl -fsS --noproxy '*' -o /dev/null -u lena:sample-pass-1 -H 'Content-Type: application/json' -X "$1" "$url/api/v1/$2" -d "$3"; }
repo=repos/harbor/changes
api POST orgs '{"username":"harbor"}'
api POST orgs/harbor/repos '{"name":"changes","private":true,"auto_init":true}'
api POST orgs/harbor/repos '{"name":"payroll","private":true,"auto_init":true}'
api PUT $repo/collaborators/jun '{"permission":"write"}'
api POST $repo/labels '{"name":"urgent","color":"#cc0000"}'
api POST $repo/labels '{"name":"approved","color":"#00aa00"}'
api POST $repo/milestones '{"title":"March window"}'
api POST $repo/issues '{"title":"Upgrade VPN gateway","body":"Fixes help desk issue 3. Downtime: 25 minutes.","labels":[1],"milestone":1,"assignees":["jun"]}'
api POST $repo/issues '{"title":"Rotate ERP backup disks","body":"Rack 4.","milestone":1,"assignees":["lena"]}'
api POST $repo/issues '{"title":"更换三楼交换机","body":"预算 4800 元。","labels":[1]}'
api POST $repo/issues '{"title":"Retire the fax server","closed":true}'
api POST $repo/contents/limits.txt "{\"new_branch\":\"raise-limit\",\"content\":\"$(echo refund_limit=5000 | base64)\"}"
api POST $repo/pulls '{"title":"Raise the refund limit","head":"raise-limit","base":"main"}'
echo "REMIT_TEST_GITEA=$url"
wait "$pid"
