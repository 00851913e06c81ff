# Build from the checkout's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/sdm && /opt/sdm/bin/pip install --no-cache-dir "/source[postgres,s3]"

FROM python:3.11-slim-bookworm
RUN useradd --system --create-home sdm && install --directory --owner sdm --mode 700 /data
COPY --from=build /opt/sdm /opt/sdm
ENV PATH=/opt/sdm/bin:$PATH SDM_DATA_DIR=/data PYTHONUNBUFFERED=1
USER sdm
EXPOSE 8000 2222
ENTRYPOINT ["sdm"]
CMD ["web", "--bind", "0.0.0.0:8000"]
