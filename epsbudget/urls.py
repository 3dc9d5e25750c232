from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from calculator.views import (
    api,
    calculator,
    data,
    entries,
    errors,
    exports,
    imports,
    ledgers,
    planning,
    scenarios,
    sharing,
    site,
)

ledger_pages = [
    path("", ledgers.show, name="ledger"),
    path("edit/", ledgers.edit, name="edit-ledger"),
    path("budget/", ledgers.change_budget, name="change-budget"),
    path("delete/", ledgers.delete, name="delete-ledger"),
    path("entries/<int:number>/edit/", entries.edit),
    path("entries/<int:number>/remove/", entries.remove),
    path("entries/<int:number>/release/", entries.release),
    path("entries/<int:number>/void/", entries.void),
    path("split/", planning.split_budget, name="split"),
    path("import/", imports.upload, name="import"),
    path("import/<uuid:upload>/", imports.preview, name="import-preview"),
    path("export.csv", exports.export, {"extension": "csv"}, name="export-csv"),
    path("export.xlsx", exports.export, {"extension": "xlsx"}, name="export-xlsx"),
    path("report/", sharing.report, name="report"),
    path("link/", sharing.new_secret, {"kind": "link"}, name="new-link"),
    path("link/revoke/", sharing.revoke_secret, {"kind": "link"}, name="revoke-link"),
    path("token/", sharing.new_secret, {"kind": "token"}, name="new-token"),
    path("token/revoke/", sharing.revoke_secret, {"kind": "token"}, name="revoke-token"),
]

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
        path("ledgers/", ledgers.index, name="ledgers"),
        path("ledgers/new/", ledgers.new, name="new-ledger"),
        path("ledgers/add-plan/", planning.add_plan, name="add-plan"),
        path("ledgers/template.csv", exports.template, {"extension": "csv"}, name="template-csv"),
        path("ledgers/template.xlsx", exports.template, {"extension": "xlsx"}, name="template-xlsx"),
        path("ledgers/<uuid:pk>/", include(ledger_pages)),
        path("report/", sharing.shared_report, name="shared-report"),
        path("data/", data.index, name="data"),
        path("data/key/", data.new_key, name="new-recovery-key"),
        path("data/key/download/", data.download_key, name="download-key"),
        path("data/recover/", data.recover, name="recover"),
        path("data/delete/", data.delete_everything, name="delete-everything"),
    ),
    path("", site.choose_language),
    path("healthz", site.health),
    path("api/v1/plan", api.plan),
    path("api/v1/ledger", api.figures),
    path("api/v1/ledger/entries", api.entries),
    path("api/v1/ledger/entries/<int:number>/release", api.release),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
