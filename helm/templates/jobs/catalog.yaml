{{- define "bowlsight.catalog.init" -}}
{{ include "bowlsight.createDatabase" (list . .Values.jobs "catalog") }}
{{- if .Values.trial.enabled }}
- name: create-bucket
  {{- include "bowlsight.container" (list . "serving" .Values.jobs) | nindent 2 }}
  command: [bowlsight, setup, bucket]
  env: {{- include "bowlsight.env.fleet" . | nindent 4 }}
{{- end }}
{{- end }}
{{- /* On an install there is no Secret before the release. On an upgrade the tables change before the code does. */}}
{{- include "bowlsight.job" (dict
  "root" . "name" "catalog" "hook" "post-install,pre-upgrade" "account" "flows"
  "init" (include "bowlsight.catalog.init" .)
  "command" (list "bowlsight" "setup" "catalog")
  "env" (include "bowlsight.env.fleet" .)) }}
