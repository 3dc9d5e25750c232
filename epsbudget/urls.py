from django.conf.urls.i18n import i18n_patterns
from django.urls import path

from calculator.views import api, calculator, errors, site

urlpatterns = [
    *i18n_patterns(
        path("", calculator.show, name="calculator"),
        path("recent/clear/", calculator.clear_recent, name="clear-recent"),
        path("display/", site.display, name="display"),
    ),
    path("", site.choose_language),
    path("healthz", site.health),
    path("api/v1/plan", api.plan),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
