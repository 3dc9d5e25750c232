from django.urls import path

from calculator.api import views

urlpatterns = [
    path("plan", views.plan, name="api-plan"),
    path("ledger", views.figures, name="api-ledger"),
    path("ledger/entries", views.entries, name="api-entries"),
    path("ledger/entries/<int:number>/release", views.release, name="api-release"),
]
