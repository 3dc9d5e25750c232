from django.urls import include, path

from calculator.ledgers.views import entries, exports, ledgers, listing, reports, split, take_back

of_one_ledger = [
    path("", ledgers.show, name="ledger"),
    path("history/", ledgers.history, name="history"),
    path("history/<int:number>/take-back/", take_back.take_back, name="take-back-import"),
    path("details/", ledgers.details, name="ledger-details"),
    path("help/", ledgers.explain, name="ledger-help"),
    path("edit/", ledgers.edit, name="edit-ledger"),
    path("budget/", ledgers.change_budget, name="change-budget"),
    path("close/", ledgers.close, name="close-period"),
    path("other-periods/", ledgers.correct_other_periods, name="correct-other-periods"),
    path("delete/", ledgers.delete, name="delete-ledger"),
    path("entries/<int:number>/edit/", entries.edit, name="edit-entry"),
    path("entries/<int:number>/remove/", entries.remove, name="remove-entry"),
    path("entries/<int:number>/release/", entries.release, name="release-entry"),
    path("entries/<int:number>/void/", entries.void, name="void-entry"),
    path("split/", split.preview, name="split"),
    path("split/rows/", split.more_rows, name="split-rows"),
    path("split/add/", split.add, name="add-split"),
    path("export.csv", exports.export, {"extension": "csv"}, name="export-csv"),
    path("export.xlsx", exports.export, {"extension": "xlsx"}, name="export-xlsx"),
    path("report/", reports.report, name="report"),
]

urlpatterns = [
    path("ledgers/", listing.index, name="ledgers"),
    path("ledgers/list.csv", listing.export, {"extension": "csv"}, name="list-csv"),
    path("ledgers/list.xlsx", listing.export, {"extension": "xlsx"}, name="list-xlsx"),
    path("ledgers/new/", ledgers.new, name="new-ledger"),
    path("ledgers/add-plan/", entries.add_plan, name="add-plan"),
    path("ledgers/template.csv", exports.template, {"extension": "csv"}, name="template-csv"),
    path("ledgers/template.xlsx", exports.template, {"extension": "xlsx"}, name="template-xlsx"),
    path("report/", reports.shared_report, name="shared-report"),
    path("ledgers/<uuid:pk>/", include(of_one_ledger)),
]
