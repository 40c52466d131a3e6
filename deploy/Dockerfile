# From the top of the checkout: docker build -f deploy/Dockerfile -t jianbao .
FROM python:3.13-slim

COPY . /src
# The second file pins the cluster extra. As constraints, neither installs anything.
RUN pip install --no-cache-dir -c /src/requirements.txt -c /src/requirements-dev.txt "/src[cluster]" \
    && useradd --uid 1000 --create-home jianbao \
    && install -d -o jianbao -g jianbao -m 700 /data

USER jianbao
ENV JIANBAO_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["jianbao"]
CMD ["serve", "--host", "0.0.0.0"]
