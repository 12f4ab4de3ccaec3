# Production. Write .env first (docs/operations.md), and put a TLS proxy in front of port 8000.
name: remit

x-remit: &remit
  build: .
  image: remit
  restart: unless-stopped
  env_file: [{path: .env, required: false}]
  environment:
    REMIT_URL: ${REMIT_URL:?the address that people open, such as https://remit.example.com}
    REMIT_SECRET_KEY: ${REMIT_SECRET_KEY:?generate one with openssl rand -hex 32}
    REMIT_ENCRYPTION_KEYS: ${REMIT_ENCRYPTION_KEYS:?generate one with openssl rand -hex 32}
    REMIT_DATABASE_URL: postgres://remit:${POSTGRES_PASSWORD:?}@postgres/remit
    REMIT_BROKER_URL: redis://:${REDIS_PASSWORD:?}@redis/0
    REMIT_SEARCH_URL: http://elastic:${ELASTIC_PASSWORD:?}@elasticsearch:9200
    REMIT_MODELS_URL: http://models:8100
    REMIT_MODELS_BIND: 0.0.0.0:8100
    REMIT_MODELS_TOKEN: ${REMIT_MODELS_TOKEN:?}
  volumes: [files:/files]
  depends_on:
    init: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-often: &often {interval: 15s, timeout: 5s, retries: 8, start_period: 60s}
x-alive: &alive
  <<: *often
  test: [CMD-SHELL, 'test -n "$$(find /data/alive-* -mmin -1)"']

services:
  init:
    <<: *remit
    command: [init]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *remit
    command: [serve, web, --bind, "0.0.0.0:8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: {<<: *often, test: [CMD, curl, -fsS, "http://127.0.0.1:8000/healthz"]}

  sessions:
    <<: *remit
    command: [serve, sessions]
    healthcheck: *alive
    shm_size: 1gb
    stop_grace_period: 2m
    cap_add: [SYS_ADMIN]  # Chromium's sandbox makes namespaces, which Docker's default profile forbids

  background:
    <<: *remit
    command: [serve, background]
    healthcheck: *alive

  scheduler:
    <<: *remit
    command: [serve, scheduler]
    healthcheck: *alive

  models:
    <<: *remit
    command: [serve, models]
    volumes: [models:/home/remit/.cache]
    healthcheck: {<<: *often, test: [CMD, curl, -fsS, "http://127.0.0.1:8100/healthz"]}

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment: {POSTGRES_USER: remit, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}"}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {<<: *often, test: [CMD, pg_isready, -h, 127.0.0.1, -U, remit]}

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]  # it holds only wake-ups
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD:?}"}
    healthcheck: {<<: *often, test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]}

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.5
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: [elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      <<: *often
      test: [CMD-SHELL, 'curl -fsS -u "elastic:$$ELASTIC_PASSWORD" http://127.0.0.1:9200/_cluster/health']

volumes: {files: , models: , postgres: , elasticsearch: }
