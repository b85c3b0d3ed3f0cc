{{- include "bowlsight.job" (dict
  "root" . "name" "registry" "hook" "post-install,post-upgrade" "account" "plain"
  "command" (list "bowlsight" "setup" "registry")
  "env" (list (include "bowlsight.env.basics" .) (include "bowlsight.env.mlflow" .) | join "\n")) }}
