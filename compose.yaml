# See "Containers" in docs/operations.md.
services:
  gatehouse:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    environment:
      GATEHOUSE_DATABASE_URL: postgres://gatehouse@postgres/gatehouse
      GATEHOUSE_PUBLIC_URL: ${GATEHOUSE_PUBLIC_URL:-http://127.0.0.1:8080}
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password, and put it in .env}
    volumes: ["data:/var/lib/gatehouse"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: gatehouse
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gatehouse]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
