from typing import Any

from django.db import migrations, models

from apps.audit import triggers


def seal(apps: Any, schema_editor: Any) -> None:
    if last := apps.get_model("audit", "Entry").objects.order_by("number").last():
        apps.get_model("audit", "Head").objects.create(pk=1, number=last.number, seal=last.seal)
    triggers.install(schema_editor.connection)


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Head",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveBigIntegerField()),
                ("seal", models.CharField(max_length=64)),
            ],
        ),
        migrations.RunPython(seal, migrations.RunPython.noop),
    ]
