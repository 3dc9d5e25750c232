from django.urls import path

from calculator.planning.views import calculator, compare, scenarios

urlpatterns = [
    path("", calculator.show, name="calculator"),
    path("answer/", calculator.answer, name="answer"),
    path("recent/clear/", calculator.clear_recent, name="clear-recent"),
    path("scenarios/", scenarios.index, name="scenarios"),
    path("scenarios/new/", scenarios.new, name="new-scenario"),
    path("scenarios/compare/", compare.show, name="compare-scenarios"),
    path("scenarios/<uuid:pk>/edit/", scenarios.edit, name="edit-scenario"),
    path("scenarios/<uuid:pk>/delete/", scenarios.delete, name="delete-scenario"),
]
