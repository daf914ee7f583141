# One server, two workers and PostgreSQL. docs/scaling.md explains it.
x-reins: &reins
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  # The sandbox makes namespaces and mounts its own /proc, which Docker's default profiles forbid.
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

x-shared: &shared
  REINS_DATABASE_URL: postgresql://reins:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}@database/reins
  REINS_KEYS_DIR: /keys

services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: reins
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reins]
      interval: 2s
      retries: 30

  server:
    <<: *reins
    environment:
      <<: *shared
      REINS_MAX_RUNS: "0"
      REINS_PUBLIC_URL: ${REINS_PUBLIC_URL:-}
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["backups:/backups", "data:/data", "keys:/keys"]
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      retries: 12

  worker:
    <<: *reins
    command: [worker]
    environment:
      <<: *shared
      REINS_URL: http://server:3000
    volumes: ["keys:/keys:ro"]
    deploy: { replicas: 2 }
    depends_on:
      server: { condition: service_healthy }

volumes:
  backups:
  database:
  data:
  keys:
