from django.urls import path

from calculator.imports import views

urlpatterns = [
    path("ledgers/<uuid:pk>/import/", views.upload, name="import"),
    path("ledgers/<uuid:pk>/import/<uuid:upload>/", views.preview, name="import-preview"),
]
