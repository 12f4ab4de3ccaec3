#!/usr/bin/env bash
# A throwaway OpenSearch on loopback, for the search engines' contract tests. Needs micromamba.
#   REMIT_TEST_OPENSEARCH_URL=$(.ci/opensearch.sh start); ...; .ci/opensearch.sh stop
set -euo pipefail

root=${OPENSEARCH_DIR:-${TMPDIR:-/tmp}/remit-opensearch}
home=$root/env/libexec/opensearch
run=$root/run

start() {
  [ -d "$home" ] || micromamba create -q -y -p "$root/env" -c conda-forge "opensearch>=3,<4" >&2
  stop
  mkdir -p "$run/tmp" "$home/plugins"
  cp -r "$home/config" "$run/config"
  # The stock options log to a folder of the installation, which the server may not write to.
  printf '%s\n' -Xms512m -Xmx512m -XX:TieredStopAtLevel=1 >"$run/config/jvm.options"
  grep -E '^[0-9-]*:?(-javaagent|--add-|-Djava.io.tmpdir)' "$home/config/jvm.options" >>"$run/config/jvm.options"
  cat >"$run/config/opensearch.yml" <<YAML
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
path.data: $run/data
path.logs: $run/logs
cluster.routing.allocation.disk.threshold_enabled: false
YAML
  local as=()
  if [ "$(id -u)" = 0 ]; then  # it refuses to run as root
    chown -R nobody "$run"
    as=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  fi
  OPENSEARCH_PATH_CONF=$run/config OPENSEARCH_JAVA_HOME=$root/env/lib/jvm OPENSEARCH_TMPDIR=$run/tmp \
    nohup ${as[@]+"${as[@]}"} "$home/bin/opensearch" >"$run/output.log" 2>&1 &
  echo $! >"$run/pid"
  for _ in $(seq 300); do
    if grep -q '\] started' "$run/output.log"; then
      echo "http://$(head -1 "$run/logs/http.ports")"
      return
    fi
    kill -0 "$(cat "$run/pid")" 2>/dev/null || break
    sleep 1
  done
  tail -30 "$run/output.log" >&2
  stop
  exit 1
}

stop() {
  if [ -f "$run/pid" ] && grep -qs "$run" "/proc/$(cat "$run/pid")/cmdline"; then
    kill -9 "$(cat "$run/pid")"
  fi
  rm -rf "$run"
}

case ${1:-} in
  start | stop) "$1" ;;
  *) echo "usage: $0 start | stop" >&2; exit 2 ;;
esac
