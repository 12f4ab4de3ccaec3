FROM python:3.11-slim-bookworm

RUN apt-get update \
 && apt-get install -y --no-install-recommends chromium chromium-sandbox fonts-noto-cjk git openssh-client curl tini \
 && rm -rf /var/lib/apt/lists/* \
 && pip install --no-cache-dir uv

WORKDIR /src
COPY pyproject.toml uv.lock ./
# The locked versions, with PyTorch's CPU build in place of the 3 GB CUDA one.
RUN uv export --frozen --no-dev --no-emit-project --no-hashes --no-annotate | grep -Ev '^(nvidia-|cuda-|triton)' > locked.txt \
 && uv pip install --system --no-cache --compile-bytecode --torch-backend cpu -r locked.txt
COPY . .
RUN uv pip install --system --no-cache --compile-bytecode --no-deps .

RUN useradd --create-home --uid 10001 remit \
 && install -d -o remit /data /files /home/remit/.cache
USER remit
WORKDIR /data
ENV REMIT_HOME=/data REMIT_FILES=/files REMIT_LOG_FORMAT=json
ENTRYPOINT ["tini", "--", "remit"]
CMD ["--help"]
