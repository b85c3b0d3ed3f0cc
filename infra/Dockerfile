# From the repository's root: docker build -f infra/Dockerfile --target serving .
FROM python:3.11-slim-bookworm AS wheel
WORKDIR /source
COPY pyproject.toml README.md ./
COPY src src
COPY flows flows
COPY ray_jobs ray_jobs
COPY serving serving
RUN pip wheel --no-deps --wheel-dir /wheel .

# Into the system's Python: KubeRay starts Ray from a login shell, which would drop a virtual environment from PATH.
FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/constraints.txt PIP_ROOT_USER_ACTION=ignore
COPY constraints.txt /constraints.txt
RUN useradd --uid 1000 --home-dir /tmp bowlsight
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install /wheel/*.whl
WORKDIR /tmp
CMD ["bowlsight", "--help"]

# torch brings CUDA's libraries. The node supplies the driver.
FROM base AS training
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[train]"
USER 1000

FROM base AS serving
USER 1000
