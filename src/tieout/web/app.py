"""The FastAPI application: the routes, behind the guard, and the built app."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from tieout import __version__
from tieout.web.errors import handle_errors
from tieout.web.guard import Guard
from tieout.web.openapi import describe_public
from tieout.web.routes import asking, changes, checking, documents, earnings, ledger, showing, status, tables, viewing
from tieout.web.shapes import Problem
from tieout.web.workbench import Workbench

STATIC = Path(__file__).with_name("static")


def create_app(location: str | None = None, token: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Workbench(location) as app.state.workbench:
            threading.Thread(target=app.state.workbench.warm, daemon=True).start()
            yield

    app = FastAPI(
        title="tieout",
        version=__version__,
        summary="Exact, cited answers from company filings.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's pages load their scripts from other hosts
        redoc_url=None,
        responses={
            "4XX": {"model": Problem, "description": "The request cannot be served as it stands."},
            "5XX": {"model": Problem, "description": "The database, a model, an outside service or tieout failed."},
        },
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.token = token
    app.openapi = partial(describe_public, app)  # type: ignore[method-assign]
    app.add_middleware(Guard, token=token)
    handle_errors(app)
    for routes in (asking, checking, tables, changes, documents, earnings, ledger, showing, viewing, status):
        app.include_router(routes.router)

    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    app.get("/favicon.svg", include_in_schema=False)(lambda: FileResponse(STATIC / "favicon.svg"))
    app.get("/docs", include_in_schema=False)(lambda: RedirectResponse("/#/api"))
    app.mount("/assets", StaticFiles(directory=STATIC / "assets", check_dir=False))
    return app
