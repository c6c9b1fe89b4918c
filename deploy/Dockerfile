# From the repository's root: docker build -f deploy/Dockerfile -t hookwright .

# The full image has the compiler that better-sqlite3 needs where it has no ready binary.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/hookwright \
  && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production \
  HOOKWRIGHT_HOST=0.0.0.0 \
  HOOKWRIGHT_PORT=8071 \
  HOOKWRIGHT_DATABASE=/data/hookwright.db
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
# Holds the SQLite database and its key file.
VOLUME /data
EXPOSE 8071
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HOOKWRIGHT_PORT}/api/v1/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["hookwright"]
CMD ["serve"]
