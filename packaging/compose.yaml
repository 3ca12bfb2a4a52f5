# A server that only takes submissions, its workers, and PostgreSQL. docs/server.md says how to start it.
name: fuelgauge

x-fuelgauge: &fuelgauge
  image: fuelgauge:${FUELGAUGE_VERSION:-latest}
  # The image is loaded from a release or built here. One of the same name elsewhere is not ours.
  pull_policy: never
  restart: unless-stopped
  # This is longer than the 30 s for which a stop waits for running jobs.
  stop_grace_period: 40s
  cap_drop: [ALL]
  depends_on:
    database:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:2358/ready')"]

x-database: &database
  FUELGAUGE_DATABASE: postgres://fuelgauge@database/fuelgauge
  # Apart from the address, a password may have any characters.
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}

services:
  server:
    <<: *fuelgauge
    command: [serve, --listen, "0.0.0.0:2358", --jobs, "0"]
    environment:
      <<: *database
      FUELGAUGE_TOKEN: ${FUELGAUGE_TOKEN:?choose a token for clients}
      FUELGAUGE_ADMIN_TOKEN: ${FUELGAUGE_ADMIN_TOKEN:?choose a token for the teacher}
    ports: ["127.0.0.1:2358:2358"]

  worker:
    <<: *fuelgauge
    command: [worker, --listen, "127.0.0.1:2358", --jobs, "${JOBS_PER_WORKER:-2}"]
    environment: *database
    deploy:
      replicas: ${WORKERS:-2}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: fuelgauge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # While it first sets itself up, PostgreSQL listens on its socket but not yet on the network.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fuelgauge]
      interval: 2s
      retries: 30

volumes:
  database:
