"""The ways in which a project may wrap one of the apps."""

import apps
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route


class Chat:
    def __init__(self, name):
        self.name, self.answers = name, []

    def ask(self):
        self.answers.append(getattr(apps, self.name)())
        return self.answers[-1]


def answer(request):
    return JSONResponse({"answer": getattr(apps, request.path_params["name"])()})


web = Starlette(routes=[Route("/{name}", answer)])
