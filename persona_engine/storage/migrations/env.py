"""Alembic's entry point: it uses the connection and transaction that `migrate_database` passes in."""

from alembic import context

from persona_engine.storage.migrations import VERSION_TABLE

# Tools that import every module of a package load this one outside a migration.
if hasattr(context, "config"):
    context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
    context.run_migrations()
