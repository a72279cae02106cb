# DOMAIN=rl.example.edu docker compose -f deploy/compose.yaml up -d
name: qtutor

services:
  qtutor:
    build: ..
    restart: unless-stopped
    init: true
    stop_grace_period: 40s
    environment:
      QTUTOR_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the name of this server}
      # Docker's own networks. The port is not published, so only Caddy can reach it.
      QTUTOR_TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
    volumes:
      - course:/data

  caddy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to qtutor:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

volumes:
  course:
  certificates:
