# Hookwright on PostgreSQL. In this folder, make the secrets once and keep a copy of .env:
# without the encryption key, the database's signing keys cannot be read.
#
#   (umask 077; set -C; cat > .env) <<END
#   POSTGRES_PASSWORD=$(openssl rand -hex 24)
#   HOOKWRIGHT_TOKEN=$(openssl rand -hex 24)
#   HOOKWRIGHT_ENCRYPTION_KEY=$(openssl rand -base64 32)
#   END
#   docker compose up --detach
name: hookwright

services:
  hookwright:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HOOKWRIGHT_DATABASE: postgres://hookwright@postgres/hookwright
      PGPASSWORD: ${POSTGRES_PASSWORD:?see the top of compose.yaml}
      HOOKWRIGHT_TOKEN: ${HOOKWRIGHT_TOKEN:?see the top of compose.yaml}
      HOOKWRIGHT_ENCRYPTION_KEY: ${HOOKWRIGHT_ENCRYPTION_KEY:?see the top of compose.yaml}
      HOOKWRIGHT_PUBLIC_URL: ${HOOKWRIGHT_PUBLIC_URL:-http://localhost:8071}
    # Plain HTTP, so for this machine only. nginx.conf puts TLS in front.
    ports:
      - 127.0.0.1:8071:8071
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    # Attempts in flight may finish.
    stop_grace_period: 60s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: hookwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see the top of compose.yaml}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first-run server listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hookwright]
      interval: 2s
      retries: 30
    restart: unless-stopped
    shm_size: 256mb

volumes:
  postgres:
