"""Assemble the ASGI application from its routers, error handler and middleware."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

import grader
from grader.server import (
    api,
    class_pages,
    export_pages,
    grade_forms,
    health,
    import_pages,
    lti_pages,
    roster_pages,
    sign_in,
    status_pages,
    student_pages,
    term_pages,
)
from grader.server.authorization import STATIC_PATH, validate_access_rules
from grader.server.context import AppContext
from grader.server.http_errors import HANDLED_EXCEPTIONS, handle_error
from grader.server.kit_downloads import create_kit_router
from grader.server.middleware import AccessLogMiddleware, SecurityHeadersMiddleware
lazy from grader.server.classic_api import create_classic_router


def create_app(context: AppContext, *, enable_classic_api: bool) -> ASGIApp:
    return AccessLogMiddleware(
        SecurityHeadersMiddleware(create_routed_app(context, enable_classic_api=enable_classic_api))
    )


def create_routed_app(context: AppContext, *, enable_classic_api: bool) -> FastAPI:
    # FastAPI's documentation pages are disabled because they load third-party scripts.
    app = FastAPI(title="Grader", version=grader.__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.context = context
    for router in (
        api.router,
        sign_in.router,
        student_pages.router,
        class_pages.router,
        export_pages.router,
        grade_forms.router,
        import_pages.router,
        lti_pages.router,
        roster_pages.router,
        status_pages.router,
        term_pages.router,
        health.router,
    ):
        app.include_router(router)
    app.include_router(create_kit_router())
    if enable_classic_api:
        app.include_router(create_classic_router())
    app.mount(STATIC_PATH, StaticFiles(directory=Path(__file__).with_name("static")))
    validate_access_rules(app)
    for exception_type in HANDLED_EXCEPTIONS:
        app.add_exception_handler(exception_type, handle_error)
    return app
