# The server, with PostgreSQL as its library and Redis as its cache. See docs/operations.md.
services:
  tieout:
    build: .
    environment:
      TIEOUT_LIBRARY: postgresql://tieout@postgres/tieout
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      TIEOUT_REDIS_URL: redis://redis:6379/0
      TIEOUT_TOKEN: ${TIEOUT_TOKEN:?choose a secret of at least 16 characters for users to give}
      # Passed on where they are set.
      TIEOUT_EDGAR_IDENTITY:
      TIEOUT_LLM_URL:
      TIEOUT_LLM_MODEL:
      TIEOUT_LLM_KEY:
      TIEOUT_LLM_TIMEOUT:
      TIEOUT_LLM_CONTEXT:
      TIEOUT_PLANNER:
      TIEOUT_JUDGE_MODEL:
      TIEOUT_JUDGE_URL:
      TIEOUT_JUDGE_KEY:
      FINNHUB_API_KEY:
      FMP_API_KEY:
    ports:
      - 127.0.0.1:8000:8000 # for other machines, put a proxy with TLS in front
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: tieout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - library:/var/lib/postgresql/data
    shm_size: 256m
    healthcheck:
      # Over TCP, which it refuses until its first-run set-up is done.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tieout]
      interval: 5s
      retries: 20
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped

volumes:
  library:
