FROM node:22-bookworm-slim AS console
WORKDIR /src/web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY schema /src/schema
COPY web ./
RUN npm run build

FROM golang:1.26-bookworm AS binary
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=console /src/web/dist web/dist
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /gatehouse ./cmd/gatehouse

# There is no Postgres in the image: set GATEHOUSE_DATABASE_URL.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/gatehouse gatehouse \
    && install -d -m 700 -o gatehouse -g gatehouse /var/lib/gatehouse
COPY --from=binary /gatehouse /usr/local/bin/gatehouse
USER 10001:10001
ENV GATEHOUSE_DATA_DIR=/var/lib/gatehouse GATEHOUSE_LISTEN=:8080 GATEHOUSE_LOG_FORMAT=json
VOLUME /var/lib/gatehouse
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["gatehouse"]
CMD ["serve"]
