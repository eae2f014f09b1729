"""The pages for people: rendered on the server, with no outside assets."""

from flask import Blueprint

from curveproof.vectors.release import RELEASE

blueprint = Blueprint("pages", __name__)
blueprint.add_app_template_global(lambda: RELEASE, "release")
