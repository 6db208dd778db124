# Jackfield on PostgreSQL, at http://127.0.0.1:7400. docs/install.md says how to make the two secrets.
services:
  jackfield:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 40s
    ports: ["127.0.0.1:7400:7400"]
    environment:
      JACKFIELD_PUBLIC_URL: ${JACKFIELD_PUBLIC_URL:-http://127.0.0.1:7400}
      JACKFIELD_MASTER_KEY: ${JACKFIELD_MASTER_KEY:?put it in .env}
      JACKFIELD_DATABASE_URL: postgres://jackfield:${POSTGRES_PASSWORD:?put it in .env}@postgres/jackfield
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: jackfield
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the server that runs during the first set-up listens only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "jackfield"]
      interval: 2s
      retries: 30

volumes:
  postgres:
