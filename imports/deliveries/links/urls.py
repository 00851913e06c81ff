"""The addresses under /link/."""

from django.urls import path

from imports.deliveries.links import delivery_views, views

app_name = "links"
urlpatterns = [
    path("<str:token>/", views.home, name="home"),
    path("<str:token>/template.xlsx", views.template, name="template"),
    path("<str:token>/<int:job_id>/", delivery_views.delivery, name="delivery"),
    path("<str:token>/<int:job_id>/progress", delivery_views.progress, name="progress"),
    path("<str:token>/<int:job_id>/rows.xlsx", delivery_views.workbook, name="workbook"),
]
