# The server and its workers. The build context is a folder with the wheels for Linux.
FROM python:3.13-slim

RUN --mount=type=bind,target=/wheels pip install --no-cache-dir --root-user-action=ignore /wheels/*.whl \
    && useradd --create-home fuelgauge \
    && install --directory --owner=fuelgauge /data
USER fuelgauge

# With the languages in the image, a worker needs no network.
ARG LANGUAGES="c cpp python pytest numpy javascript"
RUN fuelgauge setup $LANGUAGES

ENV FUELGAUGE_DATABASE=sqlite:///data/server.db
VOLUME /data
EXPOSE 2358
ENTRYPOINT ["fuelgauge"]
CMD ["serve", "--listen", "0.0.0.0:2358"]
