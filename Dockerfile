FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/ ./cmd/jackfield

# Debian rather than an empty image, so that one made from this can add what stdio servers need.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -r /var/lib/apt/lists/* \
    && useradd --system --uid 740 --create-home jackfield \
    && install -d -o jackfield -m 0700 /data
COPY --from=build /out/jackfield /usr/local/bin/
USER 740
ENV JACKFIELD_DATA=/data JACKFIELD_LISTEN=0.0.0.0:7400
VOLUME /data
EXPOSE 7400
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7400/readyz"]
ENTRYPOINT ["jackfield"]
CMD ["serve"]
