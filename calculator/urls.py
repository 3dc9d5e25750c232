from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from calculator.forms.data import JoinForm, LeaveAsideForm
from calculator.forms.sharing import InvitationForm, LinkForm, TokenForm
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
    recovery,
    reports,
    scenarios,
    sharing,
    site,
)

ledger_pages = [
    path("", ledgers.show, name="ledger"),
    path("history/", ledgers.history, name="history"),
    path("edit/", ledgers.edit, name="edit-ledger"),
    path("budget/", ledgers.change_budget, name="change-budget"),
    path("delete/", ledgers.delete, name="delete-ledger"),
    path("entries/<int:number>/edit/", entries.edit, name="edit-entry"),
    path("entries/<int:number>/remove/", entries.remove, name="remove-entry"),
    path("entries/<int:number>/release/", entries.release, name="release-entry"),
    path("entries/<int:number>/void/", entries.void, name="void-entry"),
    path("split/", planning.split, name="split"),
    path("split/rows/", planning.split, {"step": "more rows"}, name="split-rows"),
    path("split/add/", planning.split, {"step": "add"}, name="add-split"),
    path("import/", imports.upload, name="import"),
    path("import/<uuid:upload>/", imports.preview, name="import-preview"),
    path("export.csv", exports.export, {"extension": "csv"}, name="export-csv"),
    path("export.xlsx", exports.export, {"extension": "xlsx"}, name="export-xlsx"),
    path("report/", reports.report, name="report"),
    path("link/", sharing.new_secret, {"form_class": LinkForm}, name="new-share-link"),
    path("token/", sharing.new_secret, {"form_class": TokenForm}, name="new-api-token"),
    path("invitation/", sharing.new_secret, {"form_class": InvitationForm}, name="new-invitation"),
    path("access/<int:number>/end/", sharing.revoke, name="revoke"),
    path("access/<int:number>/offer/", sharing.offer, name="offer-ledger"),
    path("handover/", sharing.take_over, name="take-over"),
    path("handover/end/", sharing.end_offer, name="end-offer"),
    path("leave/", sharing.leave, name="leave-ledger"),
]

urlpatterns = [
    *i18n_patterns(
        path("", calculator.show, name="calculator"),
        path("answer/", calculator.answer, name="answer"),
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
        path("report/", reports.shared_report, name="shared-report"),
        path("invitation/", sharing.accept_invitation, name="accept-invitation"),
        path("data/", data.index, name="data"),
        path("data/sign-out/", data.sign_out, name="sign-out"),
        path("data/browsers/<uuid:browser>/disconnect/", data.disconnect, name="disconnect"),
        path("data/delete/", data.delete_everything, name="delete-everything"),
        path("data/key/", recovery.new_key, name="new-recovery-key"),
        path("data/key/download/", recovery.download_key, name="download-key"),
        path("data/recover/", recovery.recover, name="recover"),
        path("data/recover/aside/", recovery.recover, {"form_class": LeaveAsideForm}, name="leave-aside"),
        path("data/recover/join/", recovery.recover, {"form_class": JoinForm}, name="confirm-join"),
    ),
    path("", site.choose_language, name="root"),
    path("healthz", site.health, name="health"),
    path("api/v1/plan", api.plan, name="api-plan"),
    path("api/v1/ledger", api.figures, name="api-ledger"),
    path("api/v1/ledger/entries", api.entries, name="api-entries"),
    path("api/v1/ledger/entries/<int:number>/release", api.release, name="api-release"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
