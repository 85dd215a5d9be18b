FROM python:3.13-slim

COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]" \
    && install -m 755 /src/deploy/backoff /usr/local/bin/backoff \
    && useradd --uid 10001 --no-create-home dicejack \
    && install -d -o dicejack -m 700 /data

# The SQLite file is then /data/dicejack/dicejack.db. Mount a volume at /data; Railway refuses a file that declares one.
ENV XDG_DATA_HOME=/data DICEJACK_IMAGE=1
USER dicejack
WORKDIR /data
CMD ["backoff", "dicejack", "run"]
