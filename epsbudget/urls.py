from django.conf.urls.i18n import i18n_patterns
from django.urls import path

from calculator.views import api, calculator, data, errors, scenarios, site

urlpatterns = [
    *i18n_patterns(
        path("", calculator.show, name="calculator"),
        path("recent/clear/", calculator.clear_recent, name="clear-recent"),
        path("display/", site.display, name="display"),
        path("scenarios/", scenarios.index, name="scenarios"),
        path("scenarios/new/", scenarios.new, name="new-scenario"),
        path("scenarios/compare/", scenarios.compare, name="compare-scenarios"),
        path("scenarios/<uuid:pk>/edit/", scenarios.edit, name="edit-scenario"),
        path("scenarios/<uuid:pk>/delete/", scenarios.delete, name="delete-scenario"),
        path("data/", data.index, name="data"),
        path("data/key/", data.new_key, name="new-recovery-key"),
        path("data/key/download/", data.download_key, name="download-key"),
        path("data/recover/", data.recover, name="recover"),
        path("data/delete/", data.delete_everything, name="delete-everything"),
    ),
    path("", site.choose_language),
    path("healthz", site.health),
    path("api/v1/plan", api.plan),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
