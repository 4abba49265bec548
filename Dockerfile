# The web app is already built, so the image needs no Node.
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tieout \
    && /opt/tieout/bin/pip install --no-cache-dir -c requirements/constraints.txt ".[postgres,redis]"

FROM python:3.11-slim
COPY --from=build /opt/tieout /opt/tieout
RUN useradd --uid 1000 --create-home tieout && install -d -o tieout /data
USER tieout
ENV PATH=/opt/tieout/bin:$PATH TIEOUT_LIBRARY=/data/library HF_HOME=/data/models
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["tieout"]
# This address needs TIEOUT_TOKEN, and the server refuses to start without it.
CMD ["serve", "--host", "0.0.0.0"]
