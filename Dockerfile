FROM node:26-bookworm AS build
WORKDIR /source
COPY . .
RUN npm run build && npm pack --pack-destination /tmp
WORKDIR /opt/reins
RUN npm init --yes && npm install --ignore-scripts /tmp/reins-*.tgz

FROM node:26-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node --mode 700 /backups /data /keys
COPY --from=build /opt/reins /opt/reins
ENV PATH=/opt/reins/node_modules/.bin:$PATH REINS_DATA_DIR=/data REINS_HOST=0.0.0.0
USER node
EXPOSE 3000
ENTRYPOINT ["reins"]
CMD ["start"]
