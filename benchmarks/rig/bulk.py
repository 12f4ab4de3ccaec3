"""Fills an SQLite table without making a model instance for each row, which would take longer than the benchmark."""

from django.db import connection


def fill(template, count, **expressions):
    """Adds `count` copies of an instance. The named columns get an SQL expression in `n`, which counts from 1."""
    fields = [f for f in template._meta.concrete_fields if f.column in expressions or f is not f.model._meta.auto_field]
    copied = [field for field in fields if field.column not in expressions]
    columns = ", ".join(f'"{column}"' for column in (*(field.column for field in copied), *expressions))
    values = ", ".join(["%s"] * len(copied) + [sql.replace("%", "%%") for sql in expressions.values()])
    with connection.cursor() as cursor:
        cursor.execute(
            f"""WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < {count})
                INSERT INTO {template._meta.db_table} ({columns}) SELECT {values} FROM series""",
            [field.get_db_prep_save(field.pre_save(template, True), connection) for field in copied],
        )


def over_a_year(count):
    """SQL for the time of row `n` of `count`, the last being now."""
    return f"datetime('now', '-' || (({count} - n) * 31536000 / {count}) || ' seconds')"
