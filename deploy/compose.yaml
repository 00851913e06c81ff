# SDM on PostgreSQL, Redis and S3, behind TLS. See docs/operations.md.
name: sdm

x-sdm: &sdm
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    SDM_SECRET_KEY: ${SDM_SECRET_KEY:?fill in .env}
    SDM_ALLOWED_HOSTS: ${SDM_HOST:?fill in .env},localhost
    SDM_BEHIND_TLS_PROXY: "true"
    SDM_DATABASE_URL: postgres://sdm:${POSTGRES_PASSWORD:?fill in .env}@postgres/sdm
    SDM_BROKER_URL: redis://redis/0
    SDM_S3_BUCKET: sdm
    SDM_S3_ENDPOINT_URL: http://s3:8333
    SDM_SFTP_BIND: 0.0.0.0
    SDM_SFTP_PUBLIC_ADDRESS: ${SDM_HOST}:2222
    AWS_ACCESS_KEY_ID: sdm
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?fill in .env}
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}
    s3: {condition: service_started}

services:
  migrate:
    <<: *sdm
    command: migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
  web:
    <<: *sdm
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/readyz')"]
      start_period: 30s # so `up --wait` returns once a file can be processed
  worker:
    <<: *sdm
    command: worker
  quick-worker:
    <<: *sdm
    command: worker --queue quick
  remote-worker:
    <<: *sdm
    command: worker --queue remote
  scheduler:
    <<: *sdm
    command: scheduler
  sftp:
    <<: *sdm
    command: sftp
    ports: ["2222:2222"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${SDM_HOST} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sdm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sdm]
      interval: 3s
      retries: 20
  redis: # keeps nothing: the scheduler sends lost messages again
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -s3
    environment:
      AWS_ACCESS_KEY_ID: sdm
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET}
    volumes: [files:/data]

volumes:
  certificates:
  database:
  files:
