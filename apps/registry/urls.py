from django.urls import path

from apps.registry.pages import choices, connecting, connection, files, operations

urlpatterns = [
    path("admin/connect/", connecting.start, name="connect"),
    path("admin/connect/<str:key>/", connecting.guide, name="connect-guide"),
    path("admin/config/", files.files, name="config-files"),
    path("admin/config/<int:number>.yaml", files.download, name="config-download"),
    path("admin/config/operations/", operations.import_controllers, name="import-controllers"),
    path("admin/config/choices/<str:source>/", choices.choices, name="config-choices"),
    path("admin/config/models/<str:key>/test/", connection.check_model, name="check-model"),
]
