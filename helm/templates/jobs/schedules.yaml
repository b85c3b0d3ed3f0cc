{{- /* Hooks run in the order of their names, so no flow starts before the catalog and the registry are there. */}}
{{- include "bowlsight.job" (dict
  "root" . "name" "schedules" "hook" "post-install,post-upgrade,post-rollback" "account" "plain"
  "command" (list "python" "-m" "flows" "bowlsight")
  "env" (list (include "bowlsight.env.settings" .) (include "bowlsight.env.prefect" .) | join "\n")) }}
