"""The Flask application."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from curveproof.service.web import api, pages
from curveproof.service.web.guards import install_guards
from curveproof.service.web.monitoring import install_monitoring
from curveproof.service.web.problems import install_problems
from curveproof.service.web.repeats import Repeats
from curveproof.service.web.state import Service
from curveproof.vectors.discovery import import_all


def create_app(service: Service) -> Flask:
    app = Flask(pages.__name__)  # the templates and static files are in that package
    app.extensions["curveproof"] = service
    app.config["MAX_CONTENT_LENGTH"] = service.settings.max_upload_mb << 20
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    record = install_monitoring(app)
    install_guards(app)
    install_problems(app)
    for package in (api, pages):
        import_all(package.__name__)  # each module adds its routes to the package's blueprint
        app.register_blueprint(package.blueprint)
    # X-Forwarded-Proto and -Prefix change only the reply's links, so any client may send them.
    behind_proxy = ProxyFix(app.wsgi_app, x_for=0, x_proto=1, x_prefix=1)
    app.wsgi_app = Repeats(behind_proxy, record)  # type: ignore[method-assign]
    return app
