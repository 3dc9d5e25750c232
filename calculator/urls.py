from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from calculator.web import errors, views

urlpatterns = [
    *i18n_patterns(
        path("", include("calculator.planning.urls")),
        path("", include("calculator.ledgers.urls")),
        path("", include("calculator.imports.urls")),
        path("", include("calculator.people.urls")),
        path("display/", views.display, name="display"),
    ),
    path("", views.choose_language, name="root"),
    path("healthz", views.health, name="health"),
    path("api/v1/", include("calculator.api.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
