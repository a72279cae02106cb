FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[postgres]" \
    && rm -rf /src \
    && useradd --create-home qtutor \
    && install -d -o qtutor -g qtutor -m 700 /data

USER qtutor
ENV QTUTOR_DATA=/data QTUTOR_HOST=0.0.0.0 NUMBA_CACHE_DIR=/home/qtutor/compiled
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["qtutor"]
CMD ["serve"]
