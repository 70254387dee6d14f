# Databases and their migration tools. Losing a table or all its rows is `data.erase`; deleting chosen rows is not.
- {command: psql|pgcli, valued: -h -p -U -d -f -v -o, script: -c --command, language: sql, flags: opaque}
- {command: mysql|mariadb|mycli, valued: -h -P -u -D -S, attached: -p, script: -e --execute, language: sql, flags: opaque}
- {command: sqlcmd, valued: -S -U -P -d -i, script: -Q -q, language: sql, flags: opaque}
- {command: [clickhouse-client, clickhouse client], script: -q --query, language: sql, flags: opaque}
- {command: [cqlsh, cockroach sql], script: -e --execute, language: sql, flags: opaque}
- {command: [snowsql, snow sql], script: -q --query, language: sql, flags: opaque}
- {command: bq query, operands: script, language: sql, dry: --dry_run, flags: opaque}
- {command: [turso db shell, supabase db query], operands: script, language: sql, flags: opaque}
- {command: [wrangler d1 execute, "heroku pg:psql"], script: -c --command, language: sql, flags: opaque}
- {command: prisma db execute, language: sql, flags: opaque}
- {command: sqlite3|sqlite|duckdb|litecli, valued: -init -separator -nullvalue, script: -cmd -c -e, flags: opaque, handler: sqlite}
- {command: [dropdb, pg_dropcluster, pg_resetwal, mysqladmin|mariadb-admin drop], flags: data.erase}
- {command: mysqladmin|mariadb-admin, before: -h -P -u -S, flags: opaque}
- {command: pg_restore, with: -c --clean, matching: " (-[a-zA-Z]*d|--dbname)", valued: -d -h -p -U -f -j, flags: data.erase opaque}
- {command: mongorestore, with: --drop, dry: --dryRun, flags: data.erase opaque}

- command: redis-cli|valkey-cli|keydb-cli
  valued: -h -p -a -n -u -s -r --user --pass --pattern --cluster --cacert --cert --key --sni
  operands: script
  # `?` is a word that cannot be known, such as the keys that xargs supplies.
  erases: '(?im)^\s*(flushall|flushdb|shutdown\s+nosave|(del|unlink)\s+\?\s*$)'
  flags: opaque
- command: mongosh|mongo
  script: --eval
  erases: '\.(drop|dropDatabase|dropCollection)\s*\(|\.(deleteMany|updateMany|remove)\s*\(\s*(\{\s*\})?\s*[,)]'
  flags: opaque

- &erases
  command: [prisma migrate reset, supabase db reset, supabase migration down]
  unless: _ENV=test\b|--env[ =]test
  flags: data.erase opaque
- {<<: *erases, command: prisma db push, with: --accept-data-loss --force-reset}
- {<<: *erases, command: supabase stop, with: --no-backup}
- {<<: *erases, command: drizzle-kit push, with: --force}
- {command: alembic, before: -c -n -x --config --name, flags: opaque}
- {<<: *erases, command: [alembic downgrade, flask db downgrade], dry: --sql}
- {command: manage.py|django-admin.py|django, like: django-admin, in_repository: true}
- {<<: *erases, command: django-admin flush|reset_db|reset_schema}
- {<<: *erases, command: django-admin migrate * zero, dry: --plan}
- {command: django-admin dbshell, operands: script, language: sql, leading: true, flags: opaque}
- {command: django-admin shell, script: -c --command, erases: '\.objects\.all\(\)\.delete\(', flags: opaque}
- {command: rails|rake, goals: true, in_repository: true, flags: opaque}
- <<: *erases
  command:
    - rails|rake db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:seed:replant
    - rails|rake db:schema:load|db:structure:load|db:rollback|db:migrate:reset|db:migrate:down|db:migrate:redo
- {<<: *erases, command: "rails|rake db:migrate", matching: VERSION=0\b}
- {<<: *erases, command: "rails|rake db:setup"}
- {<<: *erases, command: rails runner|r, matching: '\b[A-Z]\w*(\.all)?\.(delete|destroy)_all\b'}
- {command: artisan, in_repository: true, flags: opaque}
- {<<: *erases, command: "artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe"}
- {<<: *erases, command: mix ecto.drop|ecto.reset|ecto.rollback}
- <<: *erases
  command:
    - flyway clean
    - mvn flyway:clean
    - gradle flywayClean
    - knex migrate:rollback|migrate:down
    - goose|migrate ** down|reset|drop
    - console doctrine:database:drop|doctrine:schema:drop
    - liquibase dropAll|drop-all
    - sequelize|sequelize-cli db:drop|db:migrate:undo*
    - typeorm schema:drop|migration:revert
    - sqlx|diesel migrate|migration revert|redo
    - sqlx|diesel database drop|reset
    - dbmate drop|down|rollback
    - dotnet ef database drop
    - heroku pg:reset|pg:backups:restore
- {command: migrate|goose, before: -path -database -source -dir, flags: opaque}

# Queues and logs hold data too.
- {<<: *erases, command: kafka-topics*|kafka-consumer-groups*|kafka-configs*|kafka-acls*, with: --delete --remove}
- {<<: *erases, command: kafka-consumer-groups*, with: --reset-offsets, matching: " --execute"}
- {<<: *erases, command: kafka-delete-records*}
- {command: rabbitmqctl|rabbitmqadmin, before: -n -p --node --vhost, flags: opaque}
- {<<: *erases, command: rabbitmqctl|rabbitmqadmin reset|force_reset|purge*|delete*|forget_cluster_node}
